// This device's copies of drafts. One is `edited` if the server has yet to get it.

import { sceneUrl } from "./requests.js";

const prefix = `draft ${document.body.dataset.user} ${sceneUrl} `;
const page = document.querySelector("[data-drafts-at]") ? location.pathname + location.search : undefined;

// Storage can be full or forbidden, and the server's copy then has to do.
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function stored(name) {
  const copy = storage((local) => JSON.parse(local.getItem(prefix + name)));
  // A browser may still hold a copy from when they were bare lists of fields.
  return Array.isArray(copy) ? { fields: copy, edited: true } : copy;
}

export const store = (name, fields, edited) =>
  storage((local) => local.setItem(prefix + name, JSON.stringify({ fields: [...fields], edited, page })));

export const unstore = (name) => storage((local) => local.removeItem(prefix + name));

export const storedNames = () =>
  (storage(Object.keys) ?? []).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
