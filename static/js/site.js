// What every signed-in page does: the time zone, the inbox count, pictures, copying and Ctrl+Enter.

import "./lightbox.js";

export { showTime } from "./times.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs https.
document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;

export function showCount(fragment) {
  const fresh = fragment.querySelector("#inbox-count");
  const badge = document.getElementById("inbox-count");
  if (!fresh || !badge) return;
  badge.replaceWith(fresh);
  document.title = (fresh.hidden ? "" : `(${fresh.textContent}) `) + document.title.replace(/^\(\d+\) /, "");
}

export async function copy(button, text) {
  // The clipboard API needs https, which a site on a home network does not have.
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    const scratch = Object.assign(document.createElement("textarea"), { value: text });
    button.after(scratch);
    scratch.select();
    document.execCommand("copy");
    scratch.remove();
  }
  button.textContent = button.dataset.done;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.copy) copy(button, button.dataset.copy);
});

// A browser cannot point at a wrong field that is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

document.addEventListener("keydown", (event) => {
  const form = event.target.form;
  if (!form || event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  // A button with a name is one verdict among several, and no shortcut chooses between those.
  const send = form.querySelector("button:not([type=button], [name], :disabled)");
  if (send) form.requestSubmit(send);
});
