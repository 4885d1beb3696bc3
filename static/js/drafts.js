// Text is kept on this device at every key, and on the server a moment later.
//
// Each save is a new revision, and names those that its form has held. The server replaces only these,
// so what another device wrote meanwhile stays, and is offered as another version.

import { copies, drop, store, take, unstore, upload as uploadCopy } from "./draft-store.js";
import { parse, refill, touch } from "./morph.js";
import { ask, randomName, sceneUrl, send } from "./requests.js";

const PAUSE = 700;
const TEXTS = "textarea, input:is([name=title], [name=name], [name=roll], [name=roll_label]):not([type=hidden])";
const states = new WeakMap();

function stateOf(form) {
  if (!states.has(form)) states.set(form, { edits: 0, saved: 0, queue: Promise.resolve() });
  return states.get(form);
}

const isEdited = (form) => stateOf(form).edits > stateOf(form).saved;
const revisions = (form) => form.elements.draft_revisions.value.split(" ").filter(Boolean);
const hold = (form, names) => (form.elements.draft_revisions.value = names.slice(-100).join(" "));
// A draft holds no file.
const typedIn = (form) => [...new FormData(form)].map(([name, value]) => [name, value instanceof File ? "" : value]);
const labelsOf = (form) => texts(form).map((field) => [field.name, labelOf(field)]);
const copyHere = (form) => store(form.dataset.draft, typedIn(form), labelsOf(form), isEdited(form));
const draftForms = () => [...document.querySelectorAll("form[data-draft]:has(textarea)")];

export const texts = (form) => [...form.querySelectorAll(TEXTS)];
export const hasWords = (form) => texts(form).some((field) => field.value.trim());
export const holdsDraft = (form) => Boolean(form.dataset.draft) && revisions(form).length > 0 && hasWords(form);
export const renewKey = (form) => (form.elements.key.value = randomName(16));
export const takeOver = (form, revision) => hold(form, [revision, ...revisions(form)]);

export const fieldsOf = (version) =>
  new URLSearchParams(Object.entries(version.fields).flatMap(([name, all]) => all.map((value) => [name, value])));

export function labelOf(field) {
  const label = field.closest("fieldset.field")?.querySelector("legend") ?? field.labels[0];
  const words = [...(label?.childNodes ?? [])].filter((node) => node.nodeType === Node.TEXT_NODE);
  const text = field.getAttribute("aria-label") ?? words.map((node) => node.data).join("");
  return text.replace(/\s+/g, " ").trim();
}

function report(form, state) {
  const label = form.querySelector(".draft-state");
  if (label) label.textContent = label.dataset[state] ?? "";
}

const showVersions = (form, html) => refill(form.querySelector(".versions"), parse(html));

// A box that starts ticked stays so, unless the draft had it and left it unticked.
const isTicked = ({ name, value, dataset }, fields) =>
  fields.getAll(name).includes(value) ||
  ("startsTicked" in dataset && !fields.getAll("offered").includes(`${name}:${value}`));

// The choices of a draft that was made for an earlier step are left out.
export function fill(form, fields) {
  const whole = fields.get("moment") === (form.elements.moment?.value ?? null);
  const controls = whole ? "textarea, select, input:not([type=hidden], [type=file], [type=search])" : "textarea";
  for (const field of form.querySelectorAll(controls)) {
    if (field.matches("[type=checkbox], [type=radio]")) field.checked = isTicked(field, fields);
    else if (whole || fields.get(field.name)) field.value = fields.get(field.name) ?? field.value;
    touch(field);
  }
  // A whisper to someone who has gone must be refused, and never be published.
  for (const reader of fields.getAll("whisper_to")) {
    if (!form.querySelector(`[name=whisper_to][value="${Number(reader)}"]`)) form.elements.mode.value = "whisper";
  }
  if (whole && fields.get("version")) form.elements.version.value = fields.get("version");
  // These say which boxes were ticked at first, by which the server tells the writer's changes from others'.
  for (const field of form.querySelectorAll("[name^=was_ticked-]")) field.remove();
  for (const [name, value] of [...fields].filter(([each]) => each.startsWith("was_ticked-"))) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  for (const part of [form, ...form.querySelectorAll(".plan")]) part.dispatchEvent(new Event("refreshed"));
}

export function keep(form) {
  const state = stateOf(form);
  state.edits += 1;
  copyHere(form);
  report(form, "");
  clearTimeout(state.timer);
  state.timer = setTimeout(() => sync(form), PAUSE);
}

// The form has been sent, or given up.
export function forget(form) {
  const state = stateOf(form);
  clearTimeout(state.timer);
  Object.assign(state, { saved: state.edits, spent: null });
  unstore(form.dataset.draft);
  hold(form, []);
  report(form, "");
}

// It waits for a save that is under way, which would otherwise bring the draft back.
export function discard(form) {
  const held = revisions(form).join(" ");
  forget(form);
  const fields = { draft: form.dataset.draft, key: renewKey(form), revision: randomName(8), draft_revisions: held };
  const state = stateOf(form);
  state.queue = state.queue.then(() => held && send("draft/", fields, { keepalive: true }));
  return state.queue;
}

function sentElsewhere(form) {
  forget(form);
  renewKey(form);
  form.dispatchEvent(new Event("sent", { bubbles: true }));
}

async function upload(form) {
  const state = stateOf(form);
  const [{ edits }, key, revision] = [state, form.elements.key.value, randomName(8)];
  // Noted first, as the save may arrive though its answer does not.
  hold(form, [...revisions(form), revision]);
  copyHere(form);
  const about = { draft: form.dataset.draft, revision, after_send: state.spent === key ? "1" : "" };
  about.draft_labels = JSON.stringify(labelsOf(form));
  const response = await send("draft/", [...typedIn(form), ...Object.entries(about)], { keepalive: document.hidden });
  const answer = [200, 410].includes(response?.status) && (await response.json().catch(() => null));
  if (form.elements.key.value !== key || "sending" in form.dataset) return;
  if (!answer) return report(form, "local");
  if (answer.sent_as_is && state.edits === edits) {
    sentElsewhere(form);
    return download(form);
  }
  if (response.status === 410) {
    state.spent = key;
    return upload(form);
  }
  state.saved = edits;
  hold(form, revisions(form).slice(-1));
  if (hasWords(form)) copyHere(form);
  else unstore(form.dataset.draft);
  report(form, isEdited(form) || !hasWords(form) ? "" : "saved");
  showVersions(form, answer.html);
}

// With `join`, the answer also has the form's saved texts joined with those of that revision.
export async function versionsOf(form, join = "") {
  const about = { draft: form.dataset.draft, revision: revisions(form).at(-1) ?? "", key: form.elements.key.value };
  const response = await ask(`drafts/?${new URLSearchParams({ ...about, join })}`);
  const answer = response?.ok ? await response.json().catch(() => null) : null;
  // Joining an earlier text would drop what has been typed since.
  return join && (isEdited(form) || about.revision !== revisions(form).at(-1)) ? null : answer;
}

// A form with nothing unsaved follows the other devices.
async function download(form) {
  const [key, held] = [form.elements.key.value, revisions(form).at(-1) ?? ""];
  const answer = await versionsOf(form);
  if (!answer || isEdited(form) || form.elements.key.value !== key || "sending" in form.dataset) return;
  if (answer.held !== held && answer.sent) sentElsewhere(form);
  const newer = answer.versions[answer.held];
  if (newer && !newer.has_text) {
    // It was discarded elsewhere. A card is left to the scene's next update.
    if (holdsDraft(form) && !form.matches(".card")) sentElsewhere(form);
  } else if (newer) {
    fill(form, fieldsOf(newer));
    hold(form, [answer.held]);
    if (newer.key) form.elements.key.value = newer.key;
    copyHere(form);
    report(form, "restored");
  } else if (!answer.held && holdsDraft(form)) keep(form);
  showVersions(form, answer.html);
}

// One request at a time for each form, so that its saves cannot overtake each other.
export function sync(form) {
  const state = stateOf(form);
  clearTimeout(state.timer);
  state.queue = state.queue.then(() => "sending" in form.dataset || (isEdited(form) ? upload : download)(form));
  return state.queue;
}

// A form can lose a field, as when another player narrates. Its words become a draft apart.
function keepLeftovers(form, { fields, labels = [["body", ""]] }) {
  const lost = labels.map(([name]) => name).filter((name) => !form.elements[name]);
  const words = fields.filter(([name, text]) => lost.includes(name) && text.trim());
  if (words.length) store(`leftover-${randomName(8)}`, [...words, ["key", randomName(16)]], labels, true);
}

// Words that the server never got come back, beside any version that it has.
export function recover(form) {
  if (!form.querySelector("textarea")) return;
  const copy = take(form.dataset.draft);
  // On a slow line, typing can begin before this script has come.
  const typed = [...form.querySelectorAll("textarea:focus")].find((field) => field.value !== field.defaultValue);
  const early = typed?.value.replace(typed.defaultValue, "");
  if (copy?.edited) {
    const fields = new URLSearchParams(copy.fields);
    keepLeftovers(form, copy);
    fill(form, fields);
    // A speaker or an audience comes back only with the words that it was chosen for.
    if (form.name === "post" && !hasWords(form)) form.dispatchEvent(new Event("sent"));
    form.elements.key.value = fields.get("key");
    hold(form, (fields.get("draft_revisions") ?? "").split(" "));
    if (typed && !typed.value.includes(early)) typed.value += early;
    keep(form);
  } else if (typed) typed.dispatchEvent(new Event("input", { bubbles: true }));
  else if (holdsDraft(form)) copyHere(form);
  else unstore(form.dataset.draft);
  if (holdsDraft(form)) report(form, "restored");
  if (copy?.edited || holdsDraft(form)) sync(form);
}

// Those of forms that this page does not show.
async function uploadTheRest() {
  const shown = draftForms().map((form) => form.dataset.draft);
  for (const copy of copies().filter(({ home }) => home === sceneUrl)) {
    if (shown.includes(copy.name) && !copy.setAside) continue;
    if (copy.edited) await uploadCopy(copy);
    else drop(copy);
  }
}

export function syncAll() {
  for (const form of draftForms()) {
    if (isEdited(form) || (!document.hidden && !form.matches(".later"))) sync(form);
  }
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!(form?.dataset.draft && form.querySelector("textarea"))) return;
  // On a page of its own, a form has no draft until its words change: a choice alone is not kept.
  const isBegun = revisions(form).length || texts(form).some((field) => field.value !== field.defaultValue);
  if (isBegun || isEdited(form) || !form.dataset.draftsAt) keep(form);
});
document.addEventListener("visibilitychange", syncAll);
for (const type of ["online", "focus"]) addEventListener(type, syncAll);
for (const type of ["online", "load"]) addEventListener(type, uploadTheRest);
// A network can come back without the browser saying so.
setInterval(() => draftForms().filter(isEdited).forEach(sync), 20_000);
