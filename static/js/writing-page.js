// A page, a handout, a clue or a note keeps a draft while it is written, as a post does.

import "./draft-choice.js";
import "./writer.js";
import { keep, recover, sync } from "./drafts.js";

const form = document.querySelector("form[data-draft]");
const restored = document.getElementById("restored");
const shownVersion = form.elements.version.value;
const differs = (field) => field.value.trim() !== field.defaultValue.trim();

form.addEventListener("refreshed", () => (restored.hidden = ![...form.querySelectorAll("textarea")].some(differs)));
form.addEventListener("sent", () => {
  form.reset();
  form.elements.version.value = shownVersion;
  form.dispatchEvent(new Event("refreshed"));
});

// A save that began after this would outlive the form's sending.
form.addEventListener("submit", () => (form.dataset.sending = ""));
form.addEventListener("input", () => delete form.dataset.sending);
addEventListener("pageshow", () => delete form.dataset.sending);

// A form that has come back, previewed or refused, is newer than any copy of it.
if ("returned" in form.dataset) keep(form);
else {
  recover(form);
  sync(form);
}
