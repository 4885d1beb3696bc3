// This device's copies of drafts. One is `edited` if the server has yet to get it.

import { randomName, sceneUrl, send } from "./requests.js";

const owner = `draft ${document.body.dataset.user} `;
const keyOf = (name) => `${owner}${sceneUrl} ${name}`;
const tab = randomName(4);

// Storage can be full or forbidden, and the server's copy then has to do.
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// A draft that a browser stored before an upgrade may have these older names for its form's fields.
const RENAMED = new Map([
  ["at", "moment"],
  ["ref", "target_id"],
  ["mark", "step_id"],
  ["initial-cast", "was_ticked-cast"],
  ["initial-came_true", "was_ticked-came_true"],
]);

function read(key) {
  const stored = storage((local) => JSON.parse(local.getItem(key)));
  // A browser may still hold a copy from when they were bare lists of fields.
  const copy = Array.isArray(stored) ? { fields: stored, edited: true } : stored;
  if (!Array.isArray(copy?.fields)) return null;
  return { ...copy, fields: copy.fields.map(([name, value]) => [RENAMED.get(name) ?? name, value]) };
}

const write = (key, copy) => storage((local) => local.setItem(key, JSON.stringify(copy)) ?? true);
const remove = (key) => storage((local) => local.removeItem(key));

// Tabs share a form's key. Words that another tab has not uploaded move to a key of that tab's own.
function makeWay(key) {
  const copy = read(key);
  remove(`${key} ${tab}`);
  return !copy?.edited || copy.tab === tab || write(`${key} ${copy.tab ?? randomName(4)}`, copy);
}

// The form now holds this copy, so this tab may replace it.
export function take(name) {
  const copy = read(keyOf(name));
  if (copy?.edited) write(keyOf(name), { ...copy, tab });
  return copy;
}

export function store(name, fields, labels, edited) {
  const page = document.querySelector("[data-drafts-at]") ? location.pathname + location.search : undefined;
  const siteName = document.querySelector("meta[name=application-name]").content;
  const title = document.title.replace(/^\(\d+\) /, "").replace(` · ${siteName}`, "");
  if (makeWay(keyOf(name))) write(keyOf(name), { fields, labels, edited, page, title, tab });
}

export const unstore = (name) => makeWay(keyOf(name)) && remove(keyOf(name));

// All of this user's. `home` is the address under which the server keeps one.
export const copies = () =>
  (storage(Object.keys) ?? [])
    .filter((key) => key.startsWith(owner) && read(key))
    .map((key) => {
      const [home, name, setAside] = key.slice(owner.length).split(" ");
      return { ...read(key), key, home, name, setAside };
    });

// It stays if it has been written in since it was listed.
export function drop({ key, fields }) {
  if (JSON.stringify(read(key)?.fields) === JSON.stringify(fields)) remove(key);
}

// For a copy that no form on this page holds. Gives the status: 410 says that it was sent.
export async function upload(copy) {
  const labels = JSON.stringify(copy.labels ?? []);
  const about = { draft: copy.name, revision: randomName(8), after_send: "1", draft_labels: labels };
  const response = await send(`${copy.home}draft/`, [...copy.fields, ...Object.entries(about)]);
  if ([200, 410].includes(response?.status)) drop(copy);
  return response?.status;
}
