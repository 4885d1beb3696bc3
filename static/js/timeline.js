// The entries of a scene: placing new ones, and how far one has read.

import { send } from "./drafts.js";
import { panelIsBeside } from "./position.js";

export const entries = document.getElementById("entries");
export const story = new URLSearchParams(location.search).has("story");
export const watching = document.getElementById("main").matches(".watching");
const seqOf = (article) => Number(article.id.slice(1));

// A push is the same for every page of the scene, whichever part of it that page shows.
function belongsHere(article) {
  const first = Number(document.getElementById("earlier").dataset.first);
  const after = Number(entries.dataset.after ?? Infinity);
  return seqOf(article) >= first && seqOf(article) < after && (!story || "story" in article.dataset);
}

// A push and an answer may cross. The later change wins, and then the copy that has its secrets.
function supersedes(fresh, old) {
  const later = fresh.dataset.changed - old.dataset.changed;
  return later > 0 || (later === 0 && "private" in fresh.dataset && !("private" in old.dataset));
}

// Returns the entries that are new to the page.
export function place(articles) {
  const added = [];
  for (const article of articles) {
    const old = document.getElementById(article.id);
    if (old && !supersedes(article, old)) continue;
    if (!belongsHere(article)) old?.remove();
    else if (old) old.replaceWith(article);
    else {
      let earlier = entries.lastElementChild;
      while (earlier && seqOf(earlier) > seqOf(article)) earlier = earlier.previousElementSibling;
      if (earlier) earlier.after(article);
      else entries.prepend(article);
      added.push(article);
    }
  }
  return added;
}

export function announce(article) {
  const announcer = document.getElementById("announcer");
  // biome-ignore lint/performance/useDomNodeTextContent: only what is on show is read aloud.
  const line = Object.assign(document.createElement("p"), { textContent: article.innerText.slice(0, 400) });
  announcer.append(line);
  while (announcer.childElementCount > 8) announcer.firstElementChild.remove();
}

let saved = entries.lastElementChild?.id;
let seen = saved;
let timer;
let due = Infinity;

function saveReadMark() {
  clearTimeout(timer);
  due = Infinity;
  if (seen === saved || !document.body.dataset.user || entries.closest(".guest")) return;
  saved = seen;
  send("read/", { seq: seen.slice(1) }, { keepalive: true });
}

// A post counts as unread until this is saved. Dice can wait, and so can a crowd of watchers.
export function noteReading() {
  if (document.hidden || entries.lastElementChild?.id === seen) return;
  const hasPost = entries.querySelector(saved ? `#${saved} ~ .post` : ".post");
  seen = entries.lastElementChild?.id;
  const delay = watching ? 60_000 * (1 + 4 * Math.random()) : hasPost ? 1500 : 30_000;
  if (Date.now() + delay >= due) return;
  due = Date.now() + delay;
  clearTimeout(timer);
  timer = setTimeout(saveReadMark, delay);
}

document.addEventListener("visibilitychange", () => (document.hidden ? saveReadMark() : noteReading()));
addEventListener("pagehide", saveReadMark);

const unread = entries.dataset.unread && document.getElementById(`e${entries.dataset.unread}`);
if (unread) {
  unread.dataset.label = entries.dataset.unreadLabel;
  unread.classList.add("unread");
}
const arriving = performance.getEntriesByType("navigation")[0]?.type === "navigate";
if (arriving && !location.search.match(/from|before/)) {
  // Beside the timeline the panel is always in view, so a link to it means the story's end.
  if (!location.hash || (location.hash === "#now" && panelIsBeside())) {
    const target = unread || entries.lastElementChild;
    const show = () => target?.scrollIntoView({ block: unread ? "start" : "center" });
    show();
    addEventListener("load", () => location.hash && show());
  }
}
