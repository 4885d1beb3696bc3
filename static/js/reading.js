// How far one has read. An entry counts once its end has been on screen, and not before.

import { storyWindow } from "./dock.js";
import { say } from "./live.js";
import { send } from "./requests.js";
import { entries, items, seqOf, story, watching } from "./timeline.js";

const skipped = document.getElementById("skipped");
const read = Number(entries.dataset.read ?? Infinity);
const unreadPosts = new Set(entries.dataset.unreadPosts.split(" ").filter(Boolean).map(Number));
const seen = new Set();
const reported = new Map(); // For each stretch that was sent, whether the server answered.
let timer;
let due = Infinity;

// The stretches that no unseen post interrupts. The server knows if one lies before a stretch.
function runs() {
  const found = new Set();
  let run = null;
  for (const item of items().sort((a, b) => seqOf(a) - seqOf(b))) {
    const seq = seqOf(item);
    if (seen.has(seq)) {
      run ??= { from: seq };
      found.add(run);
      run.seq = seq;
    } else if (item.matches(".post")) run = null;
  }
  return [...found];
}

// A socket does not answer, and may not outlive its page, so HTTP saves it `surely`.
async function save({ surely = false } = {}) {
  clearTimeout(timer);
  due = Infinity;
  const all = runs();
  // One stretch may let the mark pass on to the next, so those after a new one are sent again.
  const isSaved = ({ from, seq }) => (surely ? reported.get(`${from} ${seq}`) : reported.has(`${from} ${seq}`));
  const first = all.findIndex((run) => !isSaved(run));
  for (const run of first < 0 ? [] : all.slice(first)) {
    const [name, fields] = [`${run.from} ${run.seq}`, { ...run, story: story ? "1" : "" }];
    if (!surely && say("read", fields)) reported.set(name, false);
    else if ((await send("read/", fields, { keepalive: true }))?.ok) reported.set(name, true);
  }
}

const saveSurely = () => save({ surely: true });

// A post counts as unread until this is saved. Dice can wait, and so can a crowd of watchers.
function saveSoon(hasPost) {
  const delay = watching ? 60_000 * (1 + 4 * Math.random()) : hasPost ? 1500 : 30_000;
  if (Date.now() + delay >= due) return;
  due = Date.now() + delay;
  clearTimeout(timer);
  timer = setTimeout(save, delay);
}

const firstSkipped = () => [...unreadPosts].map((seq) => document.getElementById(`e${seq}`)).find(Boolean);

export function noteReading() {
  if (document.hidden) return;
  const { top, bottom } = storyWindow();
  for (const item of items()) {
    const seq = seqOf(item);
    if (seq <= read || seen.has(seq)) continue;
    const end = item.getBoundingClientRect().bottom;
    if (end <= top || end > bottom + 1) continue;
    seen.add(seq);
    unreadPosts.delete(seq);
    saveSoon(item.matches(".post"));
  }
  if (!skipped || "earlier" in skipped.dataset) return;
  skipped.hidden = !(firstSkipped()?.getBoundingClientRect().bottom <= top);
}

skipped?.addEventListener("click", (event) => {
  if ("earlier" in skipped.dataset) return;
  event.preventDefault();
  firstSkipped().scrollIntoView({ block: "start" });
});

export function startReading() {
  addEventListener("scroll", noteReading, { passive: true });
  new ResizeObserver(noteReading).observe(document.getElementById("dock"));
  document.addEventListener("visibilitychange", () => (document.hidden ? saveSurely() : noteReading()));
  addEventListener("pagehide", saveSurely);
  addEventListener("online", saveSurely);
}
