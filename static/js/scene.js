// A scene's page: keeps it live, and sends its forms without leaving it.

import { clearComposer, composer } from "./composer.js";
import { csrfToken, forget, recover, renewKey } from "./drafts.js";
import { fetchText, goLive } from "./live.js";
import { morph, parse, steadily, untouch } from "./morph.js";
import { showCount } from "./site.js";
import { entries, noteReading, place, story } from "./timeline.js";

const REGIONS = ["scene-head", "now", "audience", "voices", "whisper_to", "awaits"];
const opened = new Set(new URLSearchParams(location.search).getAll("open"));
const seen = new WeakSet();
const typedWhileSending = new WeakSet();
let focusNext = null;
let showAfter = null;

const hasTyping = (form) => [...form.querySelectorAll("textarea")].some((field) => field.value !== field.defaultValue && field.value.trim());
const say = (form, text) => (form.querySelector("[role=alert]").textContent = text);

// A card whose move has closed stays for as long as it holds unsent words.
function spare(node) {
  if (!node.matches?.("form.card") || !hasTyping(node)) return false;
  if (!node.matches(".closed, [data-sending]")) {
    node.classList.add("closed");
    say(node, entries.dataset.closed);
    const dismiss = Object.assign(document.createElement("button"), { type: "button", className: "dismiss", textContent: entries.dataset.dismiss });
    dismiss.onclick = () => node.remove();
    node.append(dismiss);
  }
  return true;
}

function updateUrl() {
  const query = new URLSearchParams({ since: entries.dataset.cursor, first: document.getElementById("earlier").dataset.first });
  if (entries.dataset.after) query.set("after", entries.dataset.after);
  if (story) query.set("story", "");
  opened.forEach((id) => query.append("open", id));
  return `${entries.dataset.url}update/?${query}`;
}

async function load() {
  const fresh = parse(await fetchText(updateUrl()));
  const news = fresh.getElementById("entries");
  const hadFocus = document.activeElement.closest("#now");
  const following = atTheEnd();
  const firstCard = document.querySelector("#cards > form");
  steadily(() => {
    place([...news.children], { announce: true });
    for (const id of REGIONS) {
      const [region, update] = [document.getElementById(id), fresh.getElementById(id)];
      if (region && update) morph(region, update, spare);
    }
  });
  if (following) entries.lastElementChild?.scrollIntoView({ block: "nearest" });
  if (firstCard !== document.querySelector("#cards > form")) document.getElementById("now").scrollTop = 0;
  showResult();
  entries.dataset.cursor = news.dataset.cursor;
  showCount(fresh);
  adoptForms();
  moveFocus(hadFocus);
  noteReading();
  if ("mayPost" in news.dataset && !composer) location.reload();
  if (composer) composer.hidden = !("mayPost" in news.dataset) && !composer.elements.body.value;
  if ("incomplete" in news.dataset) await load();
}

// On a wide screen, one who is at the end of the story and playing in the panel stays at the end.
function atTheEnd() {
  const bottom = entries.getBoundingClientRect().bottom;
  return bottom > 0 && bottom <= innerHeight + 2 && getComputedStyle(document.getElementById("now")).position === "sticky" && !composer?.contains(document.activeElement);
}

// On a phone the panel is below the story, so what one's own move made would be off the screen.
function showResult() {
  const made = showAfter && [...entries.querySelectorAll(`#${showAfter} ~ :is(.roll, .clue)`)][0];
  if (!made) return;
  showAfter = null;
  if (made.getBoundingClientRect().top < 0) made.scrollIntoView({ block: "start" });
}

function adoptForms() {
  htmx.process(document.getElementById("now"));
  for (const form of document.querySelectorAll("form[data-draft]")) {
    if (seen.has(form)) form.querySelector(".plan")?.dispatchEvent(new Event("refreshed"));
    else recover(form);
    seen.add(form);
  }
}

function moveFocus(hadFocus) {
  const card = focusNext && document.querySelector(`[data-draft="${focusNext}"]`);
  if (card) {
    focusNext = null;
    card.querySelector("textarea, select, input:not([type=hidden]), button").focus();
  } else if (hadFocus && document.activeElement === document.body) {
    // Not on the next button: a second press of Enter must not make a second move.
    Object.assign(document.getElementById("now-title"), { tabIndex: -1 }).focus({ preventScroll: true });
  }
}

function sent(form) {
  renewKey(form);
  forget(form);
  opened.delete(form.dataset.draft);
  if (form === composer) clearComposer();
  else form.querySelectorAll("textarea").forEach((field) => (field.defaultValue = field.value));
  if (form !== composer && !typedWhileSending.has(form)) {
    untouch(form);
    form.elements.version?.setAttribute("value", "");
  }
  if (form.matches(".closed")) form.remove();
  // What was sent lands at the end of the story, which an earlier page does not show.
  if (entries.dataset.after) location.assign(`${entries.dataset.url}?newest${story ? "&story" : ""}`);
}

const refresh = goLive({
  socketPath: `/ws${entries.dataset.url}`,
  load,
  words: ["changed"],
  onGone() {
    if (![...document.forms].some(hasTyping)) location.reload();
  },
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-open], [data-close]");
  if (!link) return;
  event.preventDefault();
  if (link.dataset.open) opened.add((focusNext = link.dataset.open));
  else {
    opened.delete(link.closest("form").dataset.draft);
    link.closest("form").remove();
  }
  refresh();
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-sending]")) typedWhileSending.add(target.form);
  // Nobody is on both sides of a duel.
  const otherSide = target.form?.matches("[name=start]") && target.checked && { heroes: "rivals", rivals: "heroes" }[target.name];
  const twin = otherSide && target.form.querySelector(`[name=${otherSide}][value="${target.value}"]`);
  if (twin?.checked) twin.click();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // The cookie is newer than the page if the reader has signed in again since.
  if (detail.verb === "post" && csrfToken()) detail.parameters.csrfmiddlewaretoken = csrfToken();
});

document.addEventListener("htmx:confirm", (event) => {
  if (event.target.matches("form[data-sending]")) event.preventDefault();
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  const form = detail.elt.closest("form");
  if (detail.requestConfig.verb !== "post") return;
  say(form, "");
  if (detail.elt === form) form.dataset.sending = "";
  if (form.matches(".card")) showAfter = entries.lastElementChild?.id;
  // Listening here, as the form may have left the page by the time the answer comes.
  detail.xhr.addEventListener("loadend", () => answered(form, detail.xhr, detail.elt === form));
});

function answered(form, xhr, isSubmission) {
  delete form.dataset.sending;
  const refusal = xhr.getResponseHeader("X-Refusal");
  if (refusal === "spent") renewKey(form);
  const version = xhr.getResponseHeader("X-Version");
  if (version) form.elements.version.value = version;
  if (xhr.status === 204) sent(form);
  else if (xhr.status !== 200) say(form, refusal || xhr.status === 413 ? xhr.responseText : entries.dataset.failed);
  if (refusal && !version && form !== composer) tell(xhr.responseText);
  typedWhileSending.delete(form);
  if (isSubmission) refresh();
  setTimeout(() => (showAfter = null), 3000);
}

// The refused card may vanish with the next update, as when someone else has just won the step.
function tell(text) {
  const notice = Object.assign(document.createElement("p"), { className: "error toast", textContent: text });
  document.body.append(notice);
  setTimeout(() => notice.remove(), 8000);
}

adoptForms();
