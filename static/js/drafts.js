// Text is kept on this device at every key, and on the server a moment later.

import { touch } from "./morph.js";

const sceneUrl = document.getElementById("entries").dataset.url;
const timers = new WeakMap();
const TYPED = "textarea, input:not([type=hidden]), select";

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
const slot = (form) => `draft ${document.body.dataset.user} ${sceneUrl} ${form.dataset.draft}`;

// Storage can be full or forbidden, and the server's copy then has to do.
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function send(path, fields, options = {}) {
  const body = new URLSearchParams(fields);
  body.set("csrfmiddlewaretoken", csrfToken());
  return fetch(sceneUrl + path, { method: "POST", body, headers: { "HX-Request": "true" }, ...options }).catch(
    () => null,
  );
}

function report(form, state) {
  const label = form.querySelector(".draft-state");
  if (label) label.textContent = label.dataset[state] ?? "";
}

// Resolves to false if the server says that this form has already been sent.
async function upload(form, stored) {
  const response = await send("draft/", [...JSON.parse(stored), ["draft", form.dataset.draft]]);
  const settled = response?.ok || response?.status === 410;
  if (settled) storage((local) => local.getItem(slot(form)) === stored && local.removeItem(slot(form)));
  if (timers.has(form)) report(form, response?.ok ? "saved" : settled ? "" : "local");
  return response?.status !== 410;
}

function keep({ target }) {
  const form = target.form;
  if (!form?.dataset.draft || !form.querySelector("textarea")) return;
  const stored = JSON.stringify([...new FormData(form)]);
  storage((local) => local.setItem(slot(form), stored));
  report(form, "");
  clearTimeout(timers.get(form));
  timers.set(
    form,
    setTimeout(async () => {
      // A send went through but its answer was lost: what is being typed now is a new draft.
      if (!(await upload(form, stored)) && timers.has(form) && !("sending" in form.dataset)) {
        renewKey(form);
        keep({ target });
      }
    }, 700),
  );
}

export function renewKey(form) {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  form.elements.key.value = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function forget(form) {
  clearTimeout(timers.get(form));
  timers.delete(form);
  storage((local) => local.removeItem(slot(form)));
  report(form, "");
}

// Or its words would fill the next form of the same kind.
export function discard(form) {
  forget(form);
  renewKey(form);
  send("draft/", { draft: form.dataset.draft, key: form.elements.key.value });
}

// A copy is still on this device only if the server never got it, so it is the newer one.
export async function recover(form) {
  const stored = storage((local) => local.getItem(slot(form)));
  if (!stored) return;
  const untouched = JSON.stringify([...new FormData(form)]);
  if (!(await upload(form, stored)) || JSON.stringify([...new FormData(form)]) !== untouched) return;
  const fields = new URLSearchParams(JSON.parse(stored));
  for (const field of form.querySelectorAll(form.matches("#composer") ? TYPED : "textarea")) {
    if (field.type === "checkbox") field.checked = fields.getAll(field.name).includes(field.value);
    else field.value = fields.get(field.name) ?? field.value;
    touch(field);
    if (field.type === "checkbox" ? field.checked : field.value) field.closest("details")?.setAttribute("open", "");
  }
  form.dispatchEvent(new Event("change"));
}

document.addEventListener("input", keep);
