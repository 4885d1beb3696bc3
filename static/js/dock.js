// The dock: which of its sheets is open, and how much of the screen it leaves to the story.

export const dock = document.getElementById("dock");
const panel = document.getElementById("now");
const root = document.documentElement;
let opener = null;

export const panelIsBeside = () => getComputedStyle(panel).position === "fixed";
export const currentCard = () => panel.querySelector(".card.current:not(.closed)");

// The part of the screen in which the story can be seen.
export function storyWindow() {
  const top = document.querySelector(".top").getBoundingClientRect().bottom;
  return { top, bottom: Math.min(innerHeight, dock.getBoundingClientRect().top) };
}

export const atTheEnd = () => root.scrollHeight - scrollY - innerHeight < 24;
export const toTheEnd = () => scrollTo(0, root.scrollHeight);

export function showSheet(name) {
  const following = atTheEnd();
  const heldFocus = dock.contains(document.activeElement);
  if (!dock.dataset.sheet) opener = document.activeElement;
  dock.dataset.sheet = name;
  if (following) toTheEnd();
  if (name || !heldFocus || panelIsBeside()) return;
  // Not on the next move: a second press of Enter must not make it.
  const stayed = opener?.isConnected && dock.contains(opener) && !opener.dataset.open && opener.offsetParent;
  rest(stayed ? opener : document.getElementById("next"));
}

export function rest(element) {
  if (!element.matches("a, button, input, select, textarea")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

// A form that is waiting for words opens with the caret in them, and any other at its heading.
export function showCard(card) {
  if (!panelIsBeside()) showSheet("move");
  panel.scrollTop = 0;
  const empty = [...card.querySelectorAll("textarea:is([required], [data-prose])")].find((field) => !field.value);
  if (empty) empty.focus();
  else rest(card.querySelector("h3"));
}

function showPrep() {
  const prep = panel.querySelector(".prep");
  showSheet("more");
  prep.open = true;
  panel.scrollTop += prep.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  prep.querySelector("summary").focus({ preventScroll: true });
}

export function showComposer() {
  showSheet("pen");
  const fields = [...document.querySelectorAll("#composer textarea")].filter((field) => field.offsetParent);
  (fields.find((field) => field.value) ?? fields[0])?.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const sheet = event.target.closest("[data-shows]")?.dataset.shows;
  if (sheet === undefined) return;
  event.preventDefault();
  if (sheet === "pen") showComposer();
  else if (sheet === "move" && currentCard()) showCard(currentCard());
  else if (!sheet) showSheet("");
  else if (sheet === "prep") showPrep();
  else {
    if (!panelIsBeside()) showSheet("more");
    panel.scrollTop = 0;
    rest(document.getElementById("now-title"));
  }
});

document.addEventListener("keydown", ({ key, defaultPrevented }) => {
  if (key === "Escape" && !defaultPrevented) showSheet("");
});

// On a wide screen the composer is one line until it is wanted, and again if it is left empty.
for (const type of ["focusin", "input"]) {
  dock.addEventListener(type, ({ target }) => {
    if (target.closest("#composer") && dock.dataset.sheet !== "pen") showSheet("pen");
  });
}

document.addEventListener("click", ({ target }) => {
  if (!panelIsBeside() || !target.isConnected || target.closest("#writing, [data-shows], [data-answer]")) return;
  if (!dock.querySelector("#composer :is(textarea:not(:placeholder-shown), .version)")) showSheet("");
});

new ResizeObserver(() => root.style.setProperty("--dock", `${dock.offsetHeight}px`)).observe(dock);

// Safari lays its keyboard over the page, where other browsers make the page shorter.
function avoidKeyboard() {
  const { height, offsetTop, scale } = visualViewport;
  const covered = scale > 1 ? 0 : Math.max(0, innerHeight - height - offsetTop);
  root.style.setProperty("--keyboard", `${covered}px`);
  root.style.setProperty("--visible", `${height * scale}px`);
}

visualViewport.addEventListener("resize", avoidKeyboard);
visualViewport.addEventListener("scroll", avoidKeyboard);
