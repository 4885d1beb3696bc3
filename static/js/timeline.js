// The entries of a scene: placing new ones, loading earlier ones, and how far one has read.

import { send } from "./drafts.js";
import { fetchText } from "./live.js";
import { parse, steadily } from "./morph.js";

export const entries = document.getElementById("entries");
export const story = new URLSearchParams(location.search).has("story");
const seqOf = (article) => Number(article.id.slice(1));
let readUpTo = entries.lastElementChild?.id;
let readTimer;

// An entry is replaced by its id, so one that arrives twice shows once.
export function place(articles, { announce }) {
  for (const article of articles) {
    const old = document.getElementById(article.id);
    if (old) {
      old.replaceWith(article);
      continue;
    }
    let earlier = entries.lastElementChild;
    while (earlier && seqOf(earlier) > seqOf(article)) earlier = earlier.previousElementSibling;
    if (earlier) earlier.after(article);
    else entries.prepend(article);
    if (announce) speak(article);
  }
}

function speak(article) {
  const announcer = document.getElementById("announcer");
  announcer.append(Object.assign(document.createElement("p"), { textContent: article.innerText.slice(0, 400) }));
  while (announcer.childElementCount > 8) announcer.firstElementChild.remove();
}

export function noteReading() {
  clearTimeout(readTimer);
  readTimer = setTimeout(() => {
    const last = entries.lastElementChild;
    if (document.hidden || !document.body.dataset.user || !last || last.id === readUpTo) return;
    readUpTo = last.id;
    send("read/", { seq: seqOf(last) });
  }, 1500);
}

async function loadEarlier(link) {
  const pager = link.closest("#earlier");
  const fresh = parse(await fetchText(`${entries.dataset.url}earlier/?before=${pager.dataset.first}${story ? "&story" : ""}`));
  steadily(() => {
    place([...fresh.getElementById("entries").children], { announce: false });
    pager.replaceWith(fresh.getElementById("earlier"));
  });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("#earlier a");
  if (!link) return;
  event.preventDefault();
  loadEarlier(link).catch(() => location.assign(link.href));
});

const unread = entries.dataset.unread && document.getElementById(`e${entries.dataset.unread}`);
if (unread) {
  unread.dataset.label = entries.dataset.unreadLabel;
  unread.classList.add("unread");
}
const arriving = performance.getEntriesByType("navigation")[0]?.type === "navigate";
if (arriving && !location.search.match(/from|before/)) {
  const beside = getComputedStyle(document.getElementById("now")).position === "sticky";
  // Beside the timeline the panel is always in view, so a link to it means the story's end.
  if (!location.hash || (location.hash === "#now" && beside)) {
    const target = unread || entries.lastElementChild;
    const show = () => target?.scrollIntoView({ block: unread ? "start" : "center" });
    show();
    addEventListener("load", () => location.hash && show());
  }
}
