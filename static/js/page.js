// Every page but a scene: keeps the inbox or a sheet, and the inbox's count, up to date.

import { fetchText, goLive } from "./live.js";
import { morph, parse } from "./morph.js";
import { showCount } from "./site.js";

const inbox = document.getElementById("inbox");
const sheet = document.getElementById("sheet");

// On a phone the row of tabs is wider than the screen.
const tab = document.querySelector(".tabs [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft + (tab.offsetWidth - tab.parentElement.clientWidth) / 2;

function follow(region, url, socketPath, words) {
  async function load() {
    const fresh = parse(await fetchText(url));
    if (region) morph(region, fresh.getElementById(region.id), { mustStay: holdsTyping });
    showCount(fresh);
  }
  goLive({ socketPath, load, words });
}

// A form that someone else has dealt with stays for as long as it holds unsent words.
const holdsTyping = (node) => Boolean(node.querySelector("textarea")?.value.trim());

if (sheet) follow(sheet, sheet.dataset.url, `/ws${sheet.dataset.url}`, ["changed", "inbox"]);
else if (inbox) follow(inbox, "/inbox/update/?whole", "/ws/", ["inbox", "unread", "talk"]);
else if (document.body.dataset.user) follow(null, "/inbox/update/", "/ws/", ["inbox"]);
