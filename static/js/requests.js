// A scene's small requests, which go past htmx as they change nothing on the page.

// A form that is outside any scene names the one that keeps its draft.
export const sceneUrl =
  document.querySelector("[data-drafts-at]")?.dataset.draftsAt ?? location.pathname.match(/^\/s\/\d+\//)[0];
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

// Resolves to null if no answer came.
export function ask(path, options = {}) {
  const url = path.startsWith("/") ? path : sceneUrl + path;
  const signal = AbortSignal.timeout(20_000);
  return fetch(url, { headers: { "HX-Request": "true" }, signal, ...options }).catch(() => null);
}

export function send(path, fields, options = {}) {
  const body = new URLSearchParams(fields);
  body.set("csrfmiddlewaretoken", csrfToken());
  return ask(path, { method: "POST", body, ...options });
}

export function randomName(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return [...random].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
