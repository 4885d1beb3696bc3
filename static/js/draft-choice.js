// What the writer decides when a draft has two versions, or when one of them has been sent.

import { discard, fieldsOf, fill, keep, renewKey, sync, takeOver, versionsOf } from "./drafts.js";
import { randomName, send } from "./requests.js";

function joined(form, other) {
  const fields = new URLSearchParams(new FormData(form));
  for (const { name, value } of form.querySelectorAll("textarea")) {
    const parts = new Set([value, other.get(name) ?? ""].map((text) => text.replaceAll("\r", "").trim()));
    fields.set(name, [...parts].filter(Boolean).join("\n\n"));
  }
  // A whisper stays one, and gains no reader.
  const whispers = [fields, other].map((each) => each.getAll("whisper_to")).filter((readers) => readers.length);
  fields.delete("whisper_to");
  for (const reader of whispers[0] ?? []) if (whispers.at(-1).includes(reader)) fields.append("whisper_to", reader);
  if (whispers.length) fields.set("mode", "whisper");
  return fields;
}

async function settle(form, choice, revision) {
  const other = (await versionsOf(form))?.versions[revision];
  if (other) {
    if (choice === "other") fill(form, fieldsOf(other));
    if (choice === "both") fill(form, joined(form, fieldsOf(other)));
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

async function correct(form, url) {
  // The offer is withdrawn if the draft has been given other readers.
  await sync(form);
  if (!form.querySelector("[data-choose=edit]")) return;
  const { body, ooc, gm_note } = Object.fromEntries(new FormData(form));
  const response = await send(url, { body, ooc, gm_note, key: randomName(16) }, { redirect: "manual" });
  if (response?.ok || response?.type === "opaqueredirect") return giveUp(form);
  form.querySelector("[role=alert]").textContent = form.querySelector("[data-sent]").dataset.failed;
}

document.addEventListener("click", async ({ target }) => {
  const { form, dataset } = target.closest("[data-choose]") ?? {};
  if (!form) return;
  form.querySelector("[role=alert]").textContent = "";
  [...form.querySelectorAll("textarea")].find((field) => field.offsetParent)?.focus();
  if (dataset.choose === "edit") await correct(form, dataset.url);
  else if (dataset.choose === "discard") await giveUp(form);
  else if (dataset.choose === "anew") {
    renewKey(form);
    keep(form);
  } else await settle(form, dataset.choose, target.closest("[data-revision]").dataset.revision);
  sync(form);
});
