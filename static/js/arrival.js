// Where a scene opens: at its top for a newcomer, at its recap, at the first thing unread, or at its end.

import { currentCard, dock, panelIsBeside, showSheet, storyWindow, toTheEnd } from "./dock.js";
import { startReading } from "./reading.js";
import { entries, items, seqOf } from "./timeline.js";

const LEAST_OF_A_POST = 140;
const { hash } = location;
const unreadLine = document.getElementById("unread");
const recap = document.getElementById("recap");
const latestPost = [...entries.querySelectorAll(".post:not(.ooc)")].at(-1);

const unread = unreadLine ? items().filter((item) => seqOf(item) >= entries.dataset.unread) : [];
// A new remark on an old post does not make the posts below it new.
const firstUnread = unread.find((item) => !item.matches(".under")) ?? unread[0];
if (firstUnread?.parentNode === entries) {
  firstUnread.before(unreadLine);
  unreadLine.hidden = false;
}

function scrollToStory() {
  if (hash !== "#end" && "new" in entries.dataset) return scrollTo(0, 0);
  const start = hash !== "#end" && (recap ?? (unreadLine?.hidden === false && unreadLine));
  if (start) return start.scrollIntoView({ block: "start" });
  toTheEnd();
  if (!latestPost) return;
  const { top, bottom } = latestPost.getBoundingClientRect();
  scrollBy(0, Math.min(0, Math.max(top, bottom - LEAST_OF_A_POST) - storyWindow().top));
}

function isReadable(post) {
  const [box, story] = [post.getBoundingClientRect(), storyWindow()];
  const shown = Math.min(box.bottom, story.bottom) - Math.max(box.top, story.top);
  return shown >= Math.min(box.height, LEAST_OF_A_POST) - 1;
}

function arrive() {
  scrollToStory();
  // The bar offers this same move, and what has yet to be read comes first.
  const isNext = document.getElementById("next-move")?.dataset.open === currentCard()?.dataset.draft;
  const crowded = recap || (latestPost && !isReadable(latestPost));
  if (dock.dataset.sheet !== "move" || !isNext || !crowded || panelIsBeside()) return;
  showSheet("");
  scrollToStory();
}

if (!dock.dataset.sheet && hash === "#now" && currentCard()) dock.dataset.sheet = "move";
if (hash === "#composer" || document.activeElement.closest("#composer")) dock.dataset.sheet = "pen";
if (dock.dataset.sheet === "move" && !currentCard()) dock.dataset.sheet = "";

const returning = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
const linked = /^#e\d/.test(hash) || /from|before/.test(location.search);
if (!returning && !linked) {
  // Or the browser would scroll to the dock, or to where a page of other entries was left.
  history.scrollRestoration = "manual";
  arrive();
  if (hash) history.replaceState(null, "", location.pathname + location.search);
  addEventListener("pagehide", () => (history.scrollRestoration = "auto"));
}

// What passes by before the browser has settled on a place was not read.
addEventListener("load", () => {
  if (!returning && !linked && !dock.contains(document.activeElement)) arrive();
  requestAnimationFrame(startReading);
});
