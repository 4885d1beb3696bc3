// What htmx leaves to us when a scene's form is sent: its keys, its typed text and its refusals.

import { clearComposer, composer } from "./composer.js";
import { dock, rest, showSheet } from "./dock.js";
import { discard, forget, holdsDraft, keep, renewKey, sync } from "./drafts.js";
import { untouch } from "./morph.js";
import { csrfToken } from "./requests.js";
import { entries, story } from "./timeline.js";

const typedWhileSending = new WeakSet();
const putAway = new WeakSet();
const say = (form, text) => (form.querySelector("[role=alert]").textContent = text);
const textareas = (form) => [...form.querySelectorAll("textarea")];

const isTyped = (field) => field.value.trim() && (field.value !== field.defaultValue || holdsDraft(field.form));
export const hasTyping = (within) => textareas(within).some(isTyped);

function letTextGo(form) {
  for (const field of textareas(form)) field.defaultValue = field.value;
  if (form.dataset.draft) forget(form);
}

function remove(card) {
  if (card.contains(document.activeElement)) rest(document.getElementById("now-title"));
  card.remove();
}

// It was sent from another device, or its answer was lost.
document.addEventListener("sent", ({ target: form }) => {
  if (form === composer) return;
  letTextGo(form);
  untouch(form);
  say(form, "");
  if (form.matches(".closed")) remove(form);
  else form.querySelector(".narration")?.remove();
});

// A form that is no longer offered stays for as long as it holds unsent words.
export function mustStay(node) {
  if (node === composer) return textareas(composer).some((field) => field.value);
  if (putAway.has(node)) return false;
  // Someone else has narrated, and these words can still be sent as a post.
  if (node.matches(".narration")) return hasTyping(node);
  if (!node.matches("form.card") || !hasTyping(node)) return false;
  if (!node.matches(".closed")) {
    node.classList.add("closed");
    say(node, entries.dataset.closed);
    const dismiss = Object.assign(document.createElement("button"), { type: "button", className: "dismiss" });
    dismiss.textContent = entries.dataset.dismiss;
    dismiss.onclick = () => {
      discard(node);
      remove(node);
    };
    node.append(dismiss);
    sync(node);
  }
  return true;
}

function sent(form) {
  renewKey(form);
  form.dispatchEvent(new Event("accepted"));
  if (form === composer) clearComposer();
  letTextGo(form);
  if (form.dataset.draft && dock.dataset.sheet === (form === composer ? "pen" : "move")) showSheet("");
  if (!typedWhileSending.has(form)) {
    untouch(form);
    // Such a form keeps its version until that is blank, and the answer brings the next.
    if ("decides" in form.dataset) form.elements.version.value = "";
  }
  // What was sent lands at the end of the story, which an earlier page does not show.
  if (entries.dataset.after && form.name !== "react")
    location.assign(`${entries.dataset.url}?newest${story ? "&story" : ""}#end`);
}

function refused(form, xhr) {
  const refusal = xhr.getResponseHeader("X-Refusal");
  const version = xhr.getResponseHeader("X-Version");
  if (version) form.elements.version.value = version;
  // The draft's answer tells whether it went through after all, and offers to correct what did.
  if (form.dataset.draft && textareas(form).length) keep(form);
  if (refusal === "spent" && form === composer) return say(form, form.dataset.spent);
  if (refusal === "spent") renewKey(form);
  say(form, refusal || xhr.status === 413 ? xhr.responseText : entries.dataset.failed);
  // The form's buttons stay at the foot of a phone's screen, and would cover the message.
  if (refusal && dock.contains(form)) form.querySelector("[role=alert]").scrollIntoView({ block: "center" });
  // The card may vanish with the next update, as when someone else has just won the step.
  if (refusal && !version && form !== composer) toast(xhr.responseText);
}

function toast(text) {
  const notice = Object.assign(document.createElement("p"), { className: "error toast", textContent: text });
  document.body.append(notice);
  setTimeout(() => notice.remove(), 8000);
}

// Before htmx hears of it, or a second tap would wait its turn and then be sent under a new key.
function sendOnce(event) {
  const form = event.target;
  if (!form.hasAttribute("hx-post")) return;
  if ("sending" in form.dataset) {
    event.preventDefault();
    event.stopPropagation();
  }
  form.dataset.sending = "";
}

document.addEventListener("submit", sendOnce, { capture: true });

document.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-sending]")) typedWhileSending.add(target.form);
  // Nobody is on both sides of a duel.
  if (!(target.form?.matches("[name=start]") && target.checked)) return;
  const otherSide = { heroes: "rivals", rivals: "heroes" }[target.name];
  const twin = target.form.querySelector(`[name=${otherSide}][value="${target.value}"]`);
  if (twin?.checked) twin.click();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // The cookie is newer than the page if the reader has signed in again since.
  if (detail.verb === "post" && csrfToken()) detail.parameters.csrfmiddlewaretoken = csrfToken();
});

// A form that waited its turn is checked again, and may have been made invalid meanwhile.
document.addEventListener("htmx:validation:halted", ({ target }) => delete target.dataset.sending);

document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (xhr.status >= 300) return;
  if (elt.matches("form")) sent(elt);
  if (!elt.matches("[data-close]")) return;
  // A card that is closed keeps its draft, down to the last key.
  const card = elt.closest("form");
  if (hasTyping(card)) sync(card);
  putAway.add(card);
  setTimeout(() => putAway.delete(card));
  showSheet("");
});

document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr, requestConfig } }) => {
  if (requestConfig.verb !== "post") return;
  const form = elt.closest("form");
  say(form, "");
  xhr.addEventListener("loadend", () => {
    if (xhr.status === 0 || xhr.status >= 300) refused(form, xhr);
    if (elt !== form) return;
    delete form.dataset.sending;
    typedWhileSending.delete(form);
  });
});
