// Sends a form that tests a channel without leaving the page, so that a failed test keeps the typed passwords.

import { parse } from "../morph.js";

async function send(form) {
  const body = new URLSearchParams(new FormData(form));
  const answer = await fetch(location.href, { method: "POST", body, headers: { Accept: "application/json" } });
  if (answer.redirected) return location.reload(); // The session has ended.
  if (answer.ok) return location.assign((await answer.json()).url);
  const page = parse(await answer.text());
  const refused = page.querySelector("form[data-failed]");
  if (!refused) return say(form, page.querySelector(".error")?.textContent);
  for (const typed of form.querySelectorAll("[type=password]")) refused.elements[typed.name].value = typed.value;
  form.replaceWith(refused);
  (refused.querySelector("[aria-invalid]") ?? refused.querySelector("button")).focus();
}

function say(form, fault = form.dataset.failed) {
  form.querySelector(".outcome").textContent = fault;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.failed) return;
  event.preventDefault();
  if (form.classList.contains("htmx-request")) return;
  form.classList.add("htmx-request"); // The look of any form that is being sent.
  say(form, "");
  await send(form).catch(() => say(form));
  form.classList.remove("htmx-request");
});
