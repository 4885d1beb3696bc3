// Every page but a scene: keeps the inbox, or just its count, up to date.

import { fetchText, goLive } from "./live.js";
import { morph, parse } from "./morph.js";
import { showCount } from "./site.js";

const inbox = document.getElementById("inbox");

async function load() {
  const fresh = parse(await fetchText(`/inbox/update/${inbox ? "?whole" : ""}`));
  if (inbox) morph(inbox, fresh.getElementById("inbox"));
  showCount(fresh);
}

if (document.body.dataset.user) goLive({ socketPath: "/ws/", load, words: inbox ? ["inbox", "unread"] : ["inbox"] });
