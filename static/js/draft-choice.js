// What the writer decides when a draft has two versions, or when one of them has been sent.

import { discard, fieldsOf, fill, keep, renewKey, sync, takeOver, texts, versionsOf } from "./drafts.js";
import { randomName, send } from "./requests.js";

// The server joins the texts, and gives them by field.
function joined(form, other, words) {
  const fields = new URLSearchParams(new FormData(form));
  for (const { name, value, type } of texts(form)) {
    if (words[name] && (type === "textarea" || !value.trim())) fields.set(name, words[name]);
  }
  // The joined text has the narrower of the two audiences.
  if (other.get("audience") === "gms") fields.set("audience", "gms");
  for (const name of ["private", "hidden", "as_draft"]) if (other.has(name)) fields.set(name, other.get(name));
  for (const name of ["shared", "public"]) if (!other.has(name)) fields.delete(name);
  // A whisper stays one, and gains no reader.
  const whispers = [fields, other].map((each) => each.getAll("whisper_to")).filter((readers) => readers.length);
  fields.delete("whisper_to");
  for (const reader of whispers[0] ?? []) if (whispers.at(-1).includes(reader)) fields.append("whisper_to", reader);
  const isForGms = [fields, other].some((each) => each.get("mode") === "gm");
  if (whispers.length) fields.set("mode", "whisper");
  if (isForGms) fields.set("mode", "gm");
  return fields;
}

async function settle(form, choice, revision) {
  if (choice === "both") await sync(form);
  const answer = await versionsOf(form, choice === "both" ? revision : "");
  const other = answer?.versions[revision];
  if (other && (choice !== "both" || answer.joined)) {
    if (choice === "other") fill(form, fieldsOf(other));
    if (choice === "both") fill(form, joined(form, fieldsOf(other), answer.joined));
    // Under that key, the other device learns when this is sent.
    if (choice !== "mine" && other.key) form.elements.key.value = other.key;
    takeOver(form, revision);
  }
  keep(form);
}

async function giveUp(form) {
  const discarded = discard(form);
  form.dispatchEvent(new Event("sent", { bubbles: true }));
  await discarded;
}

async function correct(form, { url, version }) {
  // The offer is withdrawn if the draft has been given other readers.
  await sync(form);
  if (!form.querySelector("[data-choose=edit]")) return;
  const { body, ooc, gm_note } = Object.fromEntries(new FormData(form));
  const response = await send(url, { body, ooc, gm_note, version, key: randomName(16) }, { redirect: "manual" });
  if (response?.ok || response?.type === "opaqueredirect") return giveUp(form);
  form.querySelector("[role=alert]").textContent = form.querySelector("[data-sent]").dataset.failed;
}

document.addEventListener("click", async ({ target }) => {
  const { form, dataset } = target.closest("[data-choose]") ?? {};
  if (!form) return;
  form.querySelector("[role=alert]")?.replaceChildren();
  [...form.querySelectorAll("textarea")].find((field) => field.offsetParent)?.focus();
  if (dataset.choose === "edit") await correct(form, dataset);
  else if (dataset.choose === "discard") await giveUp(form);
  else if (dataset.choose === "anew") {
    renewKey(form);
    keep(form);
  } else await settle(form, dataset.choose, target.closest("[data-revision]").dataset.revision);
  sync(form);
});
