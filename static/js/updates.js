// The one swap of a scene's page. Answers and pushes both come through it.

import { composer } from "./composer.js";
import { recover } from "./drafts.js";
import { mustStay } from "./forms.js";
import { isTouched, morph } from "./morph.js";
import { followsTheEnd, keepingPosition } from "./position.js";
import { showCount } from "./site.js";
import { announce, entries, noteReading, place, story } from "./timeline.js";

export const main = document.getElementById("main");
export const heldDigests = () => [...document.querySelectorAll("[data-digest]")].map(({ dataset }) => dataset.digest);
export const openedCards = () => [...main.querySelectorAll("[data-opened]:not(.closed)")];

// Each request says what the page holds, and is answered with the rest.
main.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.target !== main) return;
  const url = new URL(detail.path, location);
  const say = (name, value) => value && url.searchParams.append(name, value);
  say("since", entries.dataset.cursor);
  say("first", document.getElementById("earlier").dataset.first);
  say("after", entries.dataset.after);
  say("story", story && "1");
  for (const digest of heldDigests()) say("held", digest);
  for (const card of openedCards()) say("open", card.dataset.draft);
  if (detail.elt.matches(".card")) say("close", detail.elt.dataset.draft);
  detail.path = url.pathname + url.search;
});

// What is pushed is the same for everyone, so its times are in UTC.
function showInReadersZone(time) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, {
    timeZone: entries.dataset.zone,
    hourCycle: "h23",
    ...{ day: "numeric", month: "long", year: "numeric", hour: "2-digit", minute: "2-digit" },
  });
  const parts = format.formatToParts(new Date(time.dateTime));
  const { day, month, year, hour, minute } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  time.textContent = `${day} ${month} ${year}, ${hour}:${minute}`;
}

const knownForms = new WeakSet();

function adoptForms(within) {
  for (const form of within.querySelectorAll("form[data-draft]")) {
    if (!knownForms.has(form)) recover(form);
    else if (isTouched(form)) form.querySelector(".plan")?.dispatchEvent(new Event("refreshed"));
    knownForms.add(form);
  }
}

function update(fragment) {
  for (const time of fragment.querySelectorAll("time")) if (time.textContent.endsWith("UTC")) showInReadersZone(time);
  const news = fragment.querySelector("#entries");
  const articles = [...news.children];
  const regions = [...fragment.querySelectorAll("#earlier, .region")].map((fresh) => [
    document.getElementById(fresh.id),
    fresh,
  ]);
  const following = followsTheEnd();
  const firstCard = main.querySelector("#cards > form");
  let added;
  keepingPosition(() => {
    for (const [region, fresh] of regions) morph(region, fresh, mustStay);
    added = place(articles);
  });
  if (!("earlier" in news.dataset)) added.forEach(announce);
  if (following) entries.lastElementChild?.scrollIntoView({ block: "nearest" });
  if (firstCard !== main.querySelector("#cards > form")) document.getElementById("now").scrollTop = 0;
  // Only an answer moves the cursor: a push leaves out the secrets that came before it.
  if (news.dataset.cursor) {
    entries.dataset.cursor = news.dataset.cursor;
    entries.toggleAttribute("data-incomplete", "incomplete" in news.dataset);
  }
  showCount(fragment);
  for (const [region] of regions) adoptForms(region);
  noteReading();
  // A composer that has come back must start from its draft.
  if (![null, composer].includes(document.getElementById("composer"))) location.reload();
  return [...regions.map(([region]) => region), ...articles.filter((article) => article.isConnected)];
}

htmx.defineExtension("scene", {
  handleSwap: (style, _target, fragment) => style === "update" && update(fragment),
});

adoptForms(main);
