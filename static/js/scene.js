// A scene's page: shows what is pushed, and catches up over HTTP when it has no socket.

import "./arrival.js";
import "./draft-choice.js";
import "./orders.js";
import { currentCard, panelIsBeside, rest, showCard, toTheEnd } from "./dock.js";
import { sync } from "./drafts.js";
import { hasTyping } from "./forms.js";
import { failure, goLive } from "./live.js";
import { morph, parse } from "./morph.js";
import { ask } from "./requests.js";
import { copy } from "./site.js";
import { entries, story, watching } from "./timeline.js";
import { holds, main } from "./updates.js";

// A crowd that is told to fetch, or whose server has restarted, does not all come at once.
const spread = watching ? 10_000 : 0;
const underWay = new Set(); // For each request, a promise of its end.
let crossed = []; // Frames that came during a request, whose answer may be older than they are.
let expected = []; // The digests that the socket last said that the page should hold.
let outOfStep = false;
let heardUpTo = 0;

const cursor = () => Number(entries.dataset.cursor);

// A reader's own frame was made for what the server last heard that the page holds.
const fits = (frame) =>
  frame.follows <= cursor() && cursor() <= frame.cursor && frame.open.join() === holds().getAll("open").join();

function take(frame) {
  const isOwn = "open" in frame;
  // A shared frame holds the mechanics too, so a page of the story alone asks for its own part.
  if (isOwn ? !fits(frame) : story) {
    outOfStep = true;
    return;
  }
  if (frame.follows > Math.max(heardUpTo, cursor())) outOfStep = true;
  heardUpTo = frame.cursor;
  expected = frame.digests;
  htmx.swap(main, frame.html, { swapStyle: "update" }, { contextElement: main });
}

function onFrame(frame) {
  if (underWay.size) crossed.push(frame);
  // A form that is being sent must be dealt with by its own answer.
  if (!("open" in frame && main.querySelector("[data-sending]") && underWay.size)) take(frame);
  review();
}

function review() {
  if (underWay.size) return;
  const held = holds().getAll("held");
  if ("incomplete" in entries.dataset) live.refresh();
  else if (outOfStep || expected.some((digest) => !held.includes(digest))) live.beatSoon();
  [expected, outOfStep] = [[], false];
}

let request; // The latest of those that the swap answers.

main.addEventListener("htmx:beforeRequest", ({ detail: { elt, target, xhr } }) => {
  if (target !== main) return;
  // Read now, as the swap may turn the link that was pressed into its neighbour.
  const before = {
    opens: elt.dataset.open,
    sends: elt.matches("[data-draft], #pass") && elt,
    paging: elt.closest("#earlier") && entries.firstElementChild,
    inPanel: document.activeElement.closest("#now, #pass"),
  };
  const ended = new Promise((resolve) => xhr.addEventListener("loadend", resolve));
  request = { xhr, ended };
  underWay.add(ended);
  xhr.addEventListener("abort", () => (xhr.gaveWay = true));
  ended.then(() => {
    underWay.delete(ended);
    crossed.forEach(take);
    if (!underWay.size) crossed = [];
    if (xhr.status === 200) guideTheEye(before);
    else if (xhr.status !== 204 && elt.id !== "catch-up") live.refresh();
    review();
  });
});

async function load() {
  while (underWay.size) await Promise.all(underWay);
  htmx.trigger("#catch-up", "catch-up");
  const { xhr, ended } = request;
  await ended;
  if (xhr.gaveWay) return load();
  if (![200, 204].includes(xhr.status)) throw failure(xhr.status, xhr.responseText);
}

function guideTheEye(before) {
  const lostFocus = document.activeElement === document.body;
  if (before.opens && currentCard()) showCard(currentCard());
  else if (before.paging && lostFocus) rest(before.paging);
  // Not on the next button: a second press of Enter must not make a second move.
  else if (before.inPanel && lostFocus) rest(document.getElementById(panelIsBeside() ? "now-title" : "next"));
  if (!before.sends) return;
  toTheEnd();
  // Another device may have left a different version of what was sent.
  if (before.sends.name === "post") sync(before.sends);
}

// A card that is here already opens at once, even with no network.
main.addEventListener("htmx:confirm", (event) => {
  const card = currentCard();
  if (!card || event.detail.elt.dataset.open !== card.dataset.draft) return;
  event.preventDefault();
  showCard(card);
});

// A second press on a post's ⋯ closes its menu.
main.addEventListener("htmx:confirm", (event) => {
  const { elt, target } = event.detail;
  if (!elt.matches(".menu") || !target.querySelector("a")) return;
  event.preventDefault();
  target.replaceChildren();
});

main.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy-reminder]");
  const reminder = document.getElementById("waiting")?.dataset.reminder ?? "";
  if (button) copy(button, `${reminder} ${document.getElementById("now").dataset.address}`.trim());
});

async function showTalk() {
  const link = document.getElementById("to-talk");
  const response = link && (await ask("talk/"));
  if (response?.ok) morph(link, parse(await response.text()).firstElementChild);
}

// The reader may have been to the table talk meanwhile, in this tab or another.
document.addEventListener("visibilitychange", () => document.hidden || showTalk());

const live = goLive({
  socketPath: `/ws${entries.dataset.url}?language=${document.documentElement.lang}`,
  load,
  words: ["changed"],
  spread,
  holds,
  onFrame,
  onWord: (word) => word === "talk" && showTalk(),
  onGone() {
    if (![...document.forms].some(hasTyping)) location.reload();
  },
});
