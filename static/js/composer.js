// The post form: its audience, quoting, and starting afresh once a post is sent.

import { showSheet } from "./dock.js";
import { grow, insert } from "./writer.js";

export const composer = document.getElementById("composer");

function showAudience() {
  const chosen = composer.querySelectorAll("#whisper_to label:has(:checked)");
  const names = [...chosen].map((label) => label.textContent.trim()).join(", ");
  document.getElementById("whisper-names").textContent = names && `: ${names}`;
}

// The speaker and the readers belong to one post, so the next starts from the usual ones.
export function clearComposer() {
  for (const field of composer.querySelectorAll("textarea, [name=roll], [name=roll_label]")) field.value = "";
  for (const box of composer.querySelectorAll("[type=checkbox]")) box.checked = false;
  composer.elements.character.value = composer.querySelector("#voices").dataset.usual;
  for (const details of composer.querySelectorAll("details")) details.open = false;
  composer.querySelector("#mode-story input").checked = true;
  composer.querySelector("[role=alert]").textContent = "";
  composer.querySelector(".versions").replaceChildren();
  composer.querySelectorAll("textarea").forEach(grow);
  for (const id of ["preview", "readings"]) document.getElementById(id).replaceChildren();
  composer.dispatchEvent(new Event("refreshed"));
}

async function quote(link) {
  const { body, ooc } = composer.elements;
  const whisperingTo = (body.value + ooc.value).trim() ? new FormData(composer).getAll("whisper_to") : [];
  const query = new URLSearchParams(whisperingTo.map((reader) => ["whisper_to", reader]));
  const response = await fetch(`${link.pathname}?${query}`, { headers: { "HX-Request": "true" } });
  showSheet("pen");
  const alert = composer.querySelector("[role=alert]");
  alert.textContent = response.status === 422 ? await response.text() : "";
  if (!response.ok) return alert.scrollIntoView({ block: "center" });
  const readers = response.headers.get("X-Whisper-To").split(",").filter(Boolean);
  const boxes = [...composer.querySelectorAll("[name=whisper_to]")];
  // Only the server can offer a box for someone who has left.
  if (readers.some((reader) => !boxes.some((box) => box.value === reader))) return location.assign(link.href);
  if (readers.length) {
    for (const box of boxes) box.checked = readers.includes(box.value);
    showAudience();
  }
  composer.elements.mode.value = composer.querySelector("#whisper_to :checked") ? "whisper" : "";
  insert(body, await response.text());
}

if (composer) {
  for (const type of ["change", "refreshed"]) composer.addEventListener(type, showAudience);
  composer.addEventListener("sent", clearComposer);
  // The composer is about to be emptied, and would take these words with it.
  composer.addEventListener("beforeinput", (event) => "sending" in composer.dataset && event.preventDefault());
  showAudience();
  document.addEventListener("click", (event) => {
    const voice = event.target.closest("[data-speak-as]")?.dataset.speakAs;
    if (voice) composer.elements.character.value = voice;
    const link = event.target.closest("[data-quote]");
    if (!link) return;
    event.preventDefault();
    quote(link);
  });
}

// In the composer or a declaration, a named roll goes after those that are there already.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-named-roll]")) return;
  const field = target.form.elements.roll;
  field.value = [field.value.trim(), target.dataset.namedRoll].filter(Boolean).join("; ");
  field.dispatchEvent(new Event("input", { bubbles: true }));
});
