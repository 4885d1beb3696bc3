// The post form: its audience, quoting, and starting afresh once a post is sent.

import { insert } from "./site.js";

export const composer = document.getElementById("composer");

function showAudience() {
  const chosen = composer.querySelectorAll("#whisper_to label:has(:checked)");
  document.getElementById("whisper-names").textContent =
    `: ${[...chosen].map((label) => label.textContent.trim()).join(", ")}`;
}

// The voice and the whisper stay chosen: a reply must never go public by surprise.
export function clearComposer() {
  for (const field of composer.querySelectorAll("textarea, [name=roll], [name=roll_label]")) field.value = "";
  for (const box of composer.querySelectorAll("[name=awaits]")) box.checked = false;
  for (const details of composer.querySelectorAll("details:not(:has(:checked))")) details.open = false;
  document.getElementById("preview").replaceChildren();
}

async function quote(link) {
  const { body, ooc } = composer.elements;
  const whisperingTo = (body.value + ooc.value).trim() ? new FormData(composer).getAll("whisper_to") : [];
  const query = new URLSearchParams(whisperingTo.map((reader) => ["whisper_to", reader]));
  const response = await fetch(`${link.pathname}?${query}`, { headers: { "HX-Request": "true" } });
  const alert = composer.querySelector("[role=alert]");
  alert.textContent = response.status === 422 ? await response.text() : "";
  if (!response.ok) return alert.scrollIntoView({ block: "center" });
  const readers = response.headers.get("X-Whisper-To").split(",").filter(Boolean);
  const boxes = [...composer.querySelectorAll("[name=whisper_to]")];
  // Only the server can offer a box for someone who has left.
  if (readers.some((reader) => !boxes.some((box) => box.value === reader))) return location.assign(link.href);
  if (readers.length) {
    for (const box of boxes) box.checked = readers.includes(box.value);
    document.getElementById("whisper_to").closest("details").open = true;
    showAudience();
  }
  insert(body, await response.text());
}

if (composer) {
  composer.addEventListener("change", showAudience);
  showAudience();
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-quote]");
    if (!link) return;
    event.preventDefault();
    quote(link);
  });
}
