// A form that has a page to itself keeps a draft while it is written, as a post does.

import "./draft-choice.js";
import "./writer.js";
import { take } from "./draft-store.js";
import { discard, fill, holdsDraft, keep, labelOf, recover, sync } from "./drafts.js";

const form = document.querySelector("form[data-draft]");
const notice = document.getElementById("restored");
const address = form.getAttribute("action");
const asServed = new URLSearchParams(new FormData(form));
const isReturned = "returned" in form.dataset;

function differs(field) {
  if (field.matches("[type=checkbox], [type=radio]")) return field.checked !== field.defaultChecked;
  if (!field.matches("select")) return field.value.trim() !== field.defaultValue.trim();
  return field.value !== (field.querySelector("[selected]") ?? field.options[0])?.value;
}

// Whatever a draft or the browser has put back is named, as it may be far down the page.
function showRestored() {
  const controls = form.querySelectorAll("textarea, select, input:not([type=hidden], [type=file], [type=search])");
  const restored = [...controls].filter(differs);
  for (const field of restored) field.closest("details")?.setAttribute("open", "");
  const labels = new Set(restored.map(labelOf));
  notice.hidden = !labels.size;
  notice.querySelector("[data-fields]").textContent = [...labels].filter(Boolean).join(", ");
}

// The address of a form for something new names its draft, so that a reload finds that again.
function nameDraft() {
  const [now, named] = [location, new URL(address, location)].map((url) => url.pathname + url.search);
  if (now !== named) history.replaceState(null, "", address);
}

form.addEventListener("refreshed", showRestored);
form.addEventListener("sent", () => {
  // A form that has come back knows only the typed values, and not the saved ones.
  if (isReturned) return sync(form).then(() => location.replace(address));
  fill(form, asServed);
  form.reset();
  form.elements.version.value = asServed.get("version");
  showRestored();
});

// A save that began after this would outlive the form's sending.
form.addEventListener("submit", () => (form.dataset.sending = ""));
form.addEventListener("input", () => {
  delete form.dataset.sending;
  nameDraft();
});
addEventListener("pageshow", ({ persisted }) => {
  delete form.dataset.sending;
  const wentBack = persisted || performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  if (wentBack && (holdsDraft(form) || !form.contains(document.activeElement))) setTimeout(showRestored);
});

form.querySelector("[data-gives-up]")?.addEventListener("click", async (event) => {
  event.preventDefault();
  const { href } = event.currentTarget;
  await discard(form);
  location.assign(href);
});

// A form that has come back, previewed or refused, is newer than any copy of it.
if (isReturned) {
  const copy = take(form.dataset.draft);
  // A wider audience that has yet to be confirmed is no draft by itself.
  if (copy || holdsDraft(form) || form.getAttribute("name") !== "confirm") keep(form);
} else {
  recover(form);
  sync(form);
}
