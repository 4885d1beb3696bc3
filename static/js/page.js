// Every page but a scene: keeps what it shows, and the inbox's count, up to date.

import { fetchText, goLive } from "./live.js";
import { morph, parse } from "./morph.js";
import { showCount } from "./site.js";

const inbox = document.getElementById("inbox");
const sheet = document.getElementById("sheet");
const main = document.querySelector("main[data-live]");
const rail = document.getElementById("rail-scenes");

// On a phone the row of tabs is wider than the screen.
const tab = document.querySelector(".tabs [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft + (tab.offsetWidth - tab.parentElement.clientWidth) / 2;

async function fillRail() {
  if (rail?.offsetParent) rail.replaceChildren(parse(await fetchText(rail.dataset.url)));
}

function follow(region, url, socketPath, words, polls = false) {
  async function load() {
    const fresh = parse(await fetchText(url));
    if (region) morph(region, fresh.getElementById(region.id), { mustStay: holdsTyping });
    showCount(fresh);
  }
  goLive({ socketPath, load, words, polls });
}

// A form that someone else has dealt with stays for as long as it holds unsent words.
const holdsTyping = (node) => Boolean(node.querySelector("textarea")?.value.trim());

// A map keeps its zoom, so only its pins are brought up to date.
function followMap(fresh) {
  const [map, newer] = [document, fresh].map((page) => page.getElementById("map"));
  if (!map) return;
  if (map.dataset.whole !== newer.dataset.whole) location.reload();
  morph(map.querySelector(".pins"), newer.querySelector(".pins"));
}

function followCampaign() {
  async function load() {
    if (document.hidden) return; // It catches up when it is shown again.
    const fresh = parse(await fetchText(location.href));
    morph(main, fresh.getElementById("main"), { mustStay: (node) => node.matches("[id^=message-]") });
    followMap(fresh);
    showCount(fresh);
    await fillRail();
  }
  const words = ["changed", "inbox", ...(main.dataset.live === "scenes" ? ["scenes", "unread"] : [])];
  // The other words are of scenes, which the rail lists. A burst of them makes one fetch.
  let railIsDue = false;
  function onWord() {
    if (railIsDue || document.hidden) return;
    railIsDue = true;
    setTimeout(() => {
      railIsDue = false;
      fillRail().catch(() => {});
    }, 5000);
  }
  // What has been deleted, or made secret, leaves the screen at once.
  const onGone = () => main.replaceChildren();
  goLive({ socketPath: `/ws/c/${document.body.dataset.campaign}/`, load, words, spread: 2000, onWord, onGone });
}

fillRail().catch(() => {});
if (main) followCampaign();
else if (sheet) follow(sheet, sheet.dataset.url, `/ws${sheet.dataset.url}`, ["changed", "inbox"]);
// No word says whom the reader's games wait for, as it would go to every follower at every move.
else if (inbox) follow(inbox, "/inbox/update/?whole", "/ws/", ["inbox", "unread", "talk"], true);
else if (document.body.dataset.user) follow(null, "/inbox/update/", "/ws/", ["inbox"]);
