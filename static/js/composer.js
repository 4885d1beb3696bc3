// The post form: quoting, remarks, and starting afresh once a post is sent.
import { showAddress } from "./address.js";
import { currentCard, showSheet } from "./dock.js";
import { entries, seqOf } from "./timeline.js";
import { grow, insert } from "./writer.js";

export const composer = document.getElementById("composer");

function showAnswered() {
  const post = document.getElementById(`e${composer.elements.answers.value}`);
  const name = post?.querySelector(".speaker, .said > b")?.textContent;
  document.getElementById("answering").textContent = name ? `↳ ${name}` : "";
}

// The speaker and the readers belong to one post, so the next starts from the usual ones.
export function clearComposer() {
  const typed = "textarea, [name=roll], [name=roll_label], [name=new_npc], [name=answers], [name=mode]";
  for (const field of composer.querySelectorAll(typed)) field.value = "";
  for (const box of composer.querySelectorAll("[type=checkbox]")) box.checked = "startsTicked" in box.dataset;
  composer.elements.character.value = composer.querySelector("#voices").dataset.usual;
  for (const details of composer.querySelectorAll("details")) details.open = false;
  composer.querySelector("[role=alert]").textContent = "";
  composer.querySelector(".versions").replaceChildren();
  composer.querySelectorAll("textarea").forEach(grow);
  for (const id of ["preview", "readings"]) document.getElementById(id).replaceChildren();
  composer.dispatchEvent(new Event("refreshed"));
}

// Begins a quote or a remark. The server gives the text to quote, if any, and who may read the answer.
async function answer(link) {
  const { body, ooc, answers } = composer.elements;
  const post = link.closest(".post");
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
  if (readers.length) for (const box of boxes) box.checked = readers.includes(box.value);
  const quoted = await response.text();
  link.parentElement.replaceChildren();
  composer.querySelector("#shows-remark input").checked = !quoted;
  if (!quoted) answers.value = seqOf(post);
  composer.dispatchEvent(new Event("refreshed"));
  if (quoted) insert(body, quoted);
  else ooc.focus();
}

// A remark answers the post that was last when it was begun, even if others come while it is written.
function noteAnswered({ target }) {
  const { ooc, answers } = composer.elements;
  if (target.closest("#shows-remark") && !ooc.value) answers.value = "";
  if (target === ooc && !answers.value && !entries.dataset.after && !document.querySelector("#live > .step")) {
    const last = [...entries.querySelectorAll(":scope > [data-changed]:not(.secret, .ooc, [hidden])")].at(-1);
    answers.value = last ? seqOf(last) : "";
  }
  showAnswered();
}

const isBegun = () => [...composer.querySelectorAll("textarea, [name=roll]")].some(({ value }) => value.trim());

function put(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// What was written before choosing one of the game's checks becomes its intention, and leaves once that is sent.
function carryIntoCheck({ detail: { elt } }) {
  const { body, mode } = composer.elements;
  const [words, field] = [body.value, elt.matches(".by-rules") && currentCard()?.elements.text];
  if (!field || field.value || mode.value || !words.trim()) return;
  put(field, words);
  field.form.addEventListener("accepted", () => body.value === words && put(body, ""), { once: true });
}

if (composer) {
  composer.addEventListener("htmx:afterRequest", carryIntoCheck);
  composer.addEventListener("refreshed", showAnswered);
  composer.addEventListener("input", noteAnswered);
  composer.addEventListener("sent", clearComposer);
  // The composer is about to be emptied, and would take these words with it.
  composer.addEventListener("beforeinput", (event) => "sending" in composer.dataset && event.preventDefault());
  composer.addEventListener("change", ({ target }) => {
    if (target.closest("#shows-remark")) composer.elements[target.checked ? "ooc" : "body"].focus();
  });
  showAnswered();
  document.addEventListener("click", (event) => {
    const voice = event.target.closest("[data-speak-as]")?.dataset.speakAs;
    if (voice) {
      composer.elements.character.value = voice;
      showAddress(composer);
    }
    const link = event.target.closest("[data-answer]");
    // A remark must not send an unfinished post along with it, so it then goes to its own page.
    if (!link || (link.pathname.endsWith("/remark/") && isBegun())) return;
    event.preventDefault();
    answer(link);
  });
}

// In the composer or a declaration, a named roll goes after those that are there already.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-named-roll]")) return;
  const field = target.form.elements.roll;
  field.value = [field.value.trim(), target.dataset.namedRoll].filter(Boolean).join("; ");
  field.dispatchEvent(new Event("input", { bubbles: true }));
});
