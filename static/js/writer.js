// Every field that takes prose: it grows, has the toolbar, completes @names and [[links]], and keeps pasted emphasis.

import { choosePictures } from "./attach.js";
import { parse, refill } from "./morph.js";
import { withEmphasis } from "./paste.js";
import { ask } from "./requests.js";

const TYPING_PAUSE = 120;
const MOST_NAMES = 4;
const lastUsed = new WeakMap();

export function insert(field, text) {
  field.focus();
  // Unlike setting the value, this keeps the undo history.
  if (document.execCommand("insertText", false, text)) return;
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function wrap(field, before, after) {
  const { selectionStart: start, selectionEnd: end } = field;
  insert(field, before + field.value.slice(start, end) + after);
  field.setSelectionRange(start + before.length, end + before.length);
}

function beginLines(field, mark) {
  const [start, end] = [field.value.slice(0, field.selectionStart).lastIndexOf("\n") + 1, field.selectionEnd];
  field.setSelectionRange(start, end);
  insert(field, mark + field.value.slice(start, end).replaceAll("\n", `\n${mark}`));
}

// A toolbar under a field is that field's. Any other serves the one that was written in last.
function fieldOf(button) {
  const scope = button.closest(".field, form");
  const fields = [lastUsed.get(scope), ...scope.querySelectorAll("[data-prose]")];
  return fields.find((field) => field?.offsetParent);
}

function use(button) {
  const [field, { tag, line }] = [fieldOf(button), button.dataset];
  if (tag) wrap(field, `[${tag}]`, `[/${tag}]`);
  else if (line) beginLines(field, line);
  else if ("link" in button.dataset) {
    wrap(field, "[[", "]]");
    if (begunLink(field) === "" && field.selectionStart === field.selectionEnd) suggestLinks(field);
  } else if ("table" in button.dataset) wrap(field, "\n\n| ", " |  |\n| --- | --- |\n|  |  |\n");
  else if ("attach" in button.dataset) choosePictures(field);
  else complete(field, button.value);
}

export function grow(field) {
  if (CSS.supports("field-sizing", "content") || !field.offsetParent) return;
  const { scrollTop } = field;
  field.style.height = "";
  field.style.height = `${field.scrollHeight + 2}px`;
  field.scrollTop = scrollTop;
}

const folded = (text) => text.toLowerCase().replaceAll("ё", "е");
const begun = (field) => field.value.slice(0, field.selectionStart).match(/(?<![\p{L}\d_@])@([\p{L}\d_.+-]*)$/u)?.[1];
const begunLink = (field) => field.value.slice(0, field.selectionStart).match(/\[\[([^[\]|\n]{0,60})$/)?.[1];

// A character's name finds its player too.
function suggest(field, start) {
  const people = start === undefined ? [] : [...document.querySelectorAll("#mentionable option")];
  const matches = ({ value, label }) =>
    [value, ...label.split(" ")].some((word) => folded(word).startsWith(folded(start)));
  const found = people.filter(matches).slice(0, MOST_NAMES);
  const worded = ({ value, label }) => [value, label && label !== value ? `${label} · @${value}` : `@${value}`];
  offer(field, found.map(worded));
}

function offer(field, choices) {
  const buttons = choices.map(([value, textContent]) =>
    Object.assign(document.createElement("button"), { type: "button", value, textContent, tabIndex: -1 }),
  );
  buttons[0]?.setAttribute("aria-current", "true");
  field.form.querySelector(".names")?.replaceChildren(...buttons);
}

async function suggestLinks(field) {
  const [find, { names: address }] = [begunLink(field), document.body.dataset];
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
  if (begunLink(field) !== find) return;
  const response = address && (await ask(`${address}?${new URLSearchParams({ find })}`));
  const { names = [] } = response?.ok ? await response.json() : {};
  if (begunLink(field) !== find) return;
  offer(
    field,
    names.map((name) => [name, name]),
  );
}

// A large campaign's page holds only some of its names.
async function suggestOthers(field, start) {
  const list = document.getElementById("mentionable");
  if (!(list?.dataset.more && start?.length > 1)) return;
  const response = await ask(`${list.dataset.more}?${new URLSearchParams({ find: start })}`);
  if (!response?.ok || begun(field) !== start) return;
  refill(list, parse(await response.text()).firstElementChild);
  suggest(field, start);
}

function complete(field, name) {
  if (begunLink(field) !== undefined) {
    field.selectionStart -= begunLink(field).length;
    if (field.value.startsWith("]]", field.selectionEnd)) field.selectionEnd += 2;
    return insert(field, `${name}]]`);
  }
  field.selectionStart -= begun(field)?.length ?? 0;
  insert(field, `${name} `);
}

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("textarea")) grow(target);
  if (target.matches("[data-prose]")) lastUsed.set(target.form, target);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("textarea")) grow(target);
  if (!target.matches("[data-prose]")) return;
  if (begunLink(target) !== undefined) return suggestLinks(target);
  suggest(target, begun(target));
  suggestOthers(target, begun(target));
});

// The field keeps the focus, and so a phone keeps its keyboard.
document.addEventListener("mousedown", (event) => event.target.closest(".toolbar button") && event.preventDefault());

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".toolbar button");
  if (button) use(button);
  else if (target.matches("[data-prose]")) suggest(target);
});

// In the capture phase, so that Escape shuts the names before it shuts the sheet.
document.addEventListener(
  "keydown",
  (event) => {
    const { target: field, key } = event;
    const chosen = field.matches("[data-prose]") && field.form.querySelector(".names [aria-current]");
    if (!chosen || event.ctrlKey || event.metaKey || event.isComposing) return;
    if (key === "Tab" || key === "Enter") complete(field, chosen.value);
    else if (key === "ArrowDown" || key === "ArrowUp") {
      chosen.removeAttribute("aria-current");
      const next = key === "ArrowDown" ? chosen.nextSibling : chosen.previousSibling;
      (next ?? chosen).setAttribute("aria-current", "true");
    } else {
      if (["Escape", "ArrowLeft", "ArrowRight"].includes(key)) suggest(field);
      if (key !== "Escape") return;
    }
    event.preventDefault();
  },
  { capture: true },
);

document.addEventListener("paste", (event) => {
  if (event.defaultPrevented) return; // It was a picture.
  const text = event.target.matches("[data-prose]") && withEmphasis(event.clipboardData.getData("text/html"));
  if (!text) return;
  event.preventDefault();
  insert(event.target, text);
});
