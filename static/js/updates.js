// The one swap of a scene's page. Answers and frames both come through it.

import { showAddress } from "./address.js";
import { composer } from "./composer.js";
import { landDice } from "./dice.js";
import { currentCard, dock, showSheet } from "./dock.js";
import { holdsDraft, recover, sync } from "./drafts.js";
import { mustStay } from "./forms.js";
import { isTouched, morph, refill } from "./morph.js";
import { keepingPosition } from "./position.js";
import { includesMe, markOwnReactions } from "./reactions.js";
import { noteReading } from "./reading.js";
import { csrfToken } from "./requests.js";
import { showCount, showTime } from "./site.js";
import { announce, entries, place, story } from "./timeline.js";

export const main = document.getElementById("main");
const allEntries = () => [...main.querySelectorAll(".timeline article:not([hidden])")];

// A card that is being filled in counts too, so that no other move takes its place.
const openedCards = () =>
  [...main.querySelectorAll(".card:not(.closed)")].filter(
    (card) => "opened" in card.dataset || (card === currentCard() && isTouched(card)),
  );

// Each request and heartbeat says what the page holds, and is answered with the rest.
export function holds() {
  const fields = new URLSearchParams();
  const say = (name, value) => value && fields.append(name, value);
  say("since", entries.dataset.cursor);
  say("reader", entries.dataset.reader);
  say("first", document.getElementById("earlier").dataset.first);
  say("after", entries.dataset.after);
  say("story", story && "1");
  for (const { dataset } of document.querySelectorAll("[data-digest]")) say("held", dataset.digest);
  for (const card of openedCards()) say("open", card.dataset.draft);
  return fields;
}

main.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.target !== main) return;
  const url = new URL(detail.path, location);
  for (const field of holds()) url.searchParams.append(...field);
  if (detail.elt.matches(".card")) url.searchParams.append("close", detail.elt.dataset.draft);
  detail.path = url.pathname + url.search;
});

const knownForms = new WeakSet();

function adoptForms(within) {
  for (const form of within.querySelectorAll("form[data-draft]")) {
    if (!knownForms.has(form)) recover(form);
    else if (isTouched(form)) form.querySelector(".plan")?.dispatchEvent(new Event("refreshed"));
    knownForms.add(form);
  }
}

// The story is the same for everyone, so what is its reader's own is marked here.
function markMine() {
  markOwnReactions();
  for (const name of [...main.querySelectorAll("[data-you]")].filter(includesMe)) {
    name.textContent = name.dataset.you;
    name.classList.add("you");
  }
  for (const hero of document.getElementById("cards")?.dataset.mine.split(" ") ?? []) {
    for (const tag of main.querySelectorAll(`[data-hero="${hero}"] [data-mine]`)) {
      tag.textContent = tag.dataset.mine;
      tag.classList.add("turn");
    }
  }
}

function followCount(fragment, { elsewhere }) {
  const before = document.getElementById("inbox-count")?.dataset.digest;
  showCount(fragment);
  const changed = document.getElementById("inbox-count")?.dataset.digest !== before;
  if (changed && !fragment.querySelector("#onward")) document.getElementById("onward").replaceChildren();
  const basis = document.querySelector("#rail-scenes data");
  if (elsewhere && basis && basis.value !== elsewhere) htmx.trigger("#rail-scenes", "outdated");
}

function update(fragment) {
  // A frame has no request behind it, so its times are in UTC and its forms lack the token.
  for (const time of fragment.querySelectorAll("time")) if (time.textContent.endsWith("UTC")) showTime(time);
  for (const field of fragment.querySelectorAll("[name=csrfmiddlewaretoken]")) field.value ||= csrfToken();
  const news = fragment.querySelector("#entries");
  const earlier = "earlier" in news.dataset;
  const articles = [...news.children];
  const regions = [...fragment.querySelectorAll("#earlier, .region")].map((fresh) => [
    document.getElementById(fresh.id),
    fresh,
  ]);
  const known = new Set(allEntries().map(({ id }) => id));
  const card = currentCard();
  keepingPosition(() => {
    for (const [region, fresh] of regions) morph(region, fresh, { mustStay });
    if (dock.dataset.sheet === "move" && card && !main.querySelector(".card:is(.current, .closed)")) showSheet("");
    const added = place(articles);
    markMine();
    return earlier ? [] : added;
  });
  const fresh = earlier ? [] : allEntries().filter(({ id }) => !known.has(id));
  if (fresh.some((entry) => entry.matches(".outdates"))) location.reload();
  fresh.forEach(announce);
  landDice(fresh);
  if (card !== currentCard()) document.getElementById("now").scrollTop = 0;
  // A shared frame does not move the cursor, as it leaves out the secrets that came before it.
  if (news.dataset.cursor) {
    entries.dataset.cursor = news.dataset.cursor;
    entries.toggleAttribute("data-incomplete", "incomplete" in news.dataset);
  }
  followCount(fragment, news.dataset);
  for (const [region] of regions) adoptForms(region);
  noteReading();
  // The post may be this very draft, sent from another device.
  if (composer && holdsDraft(composer) && fresh.some((entry) => entry.matches(".post"))) sync(composer);
  // A composer that has come back must start from its draft.
  if (![null, composer].includes(document.getElementById("composer"))) location.reload();
  if (composer) showAddress(composer);
  const placed = articles.map(({ id }) => document.getElementById(id));
  return [...regions.map(([region]) => region), ...placed.filter(Boolean)];
}

htmx.defineExtension("scene", {
  handleSwap: (style, target, fragment) =>
    (style === "update" && update(fragment)) || (style === "morph" && [refill(target, fragment)]),
});

adoptForms(main);
markMine();
