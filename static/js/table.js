// The shared screen: plays each new roll in turn, and then shows what came of them.

import { fetchText, goLive } from "./live.js";
import { morph, parse } from "./morph.js";

const STAGES = { tumble: 950, hits: 550, tens: 600, verdict: 1100 };
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
let revoked = false;

async function play(roll) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  document.getElementById("rolls").append(roll);
  for (const [stage, time] of Object.entries(STAGES)) {
    if (calm ? stage !== "verdict" : stage === "tens" && !roll.querySelector(".cancelled")) continue;
    roll.dataset.stage = stage;
    await pause(time);
  }
  delete roll.dataset.stage;
}

async function load() {
  const fresh = parse(await fetchText(`${location.pathname}update/${location.search}`)).getElementById("board");
  const board = document.getElementById("board");
  if (board?.dataset.scene === fresh.dataset.scene && !document.hidden) {
    const unseen = [...fresh.querySelectorAll("#rolls > *")].filter((roll) => !document.getElementById(roll.id));
    for (const roll of unseen) if (!revoked) await play(roll.cloneNode(true));
  }
  if (!revoked) morph(board, fresh);
}

function blank() {
  revoked = true;
  document.body.replaceChildren(document.getElementById("revoked")?.content ?? document.body.firstElementChild);
  return "stop";
}

goLive({ socketPath: `/ws${location.pathname}`, load, words: ["changed"], onGone: blank, onForbidden: blank });

const keepAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
document.addEventListener("visibilitychange", keepAwake);
keepAwake();

const fullscreen = document.getElementById("fullscreen");
fullscreen.hidden = !document.fullscreenEnabled;
fullscreen.onclick = () => document.documentElement.requestFullscreen().then(keepAwake);

let idle;
function stir() {
  document.body.classList.remove("idle");
  clearTimeout(idle);
  idle = setTimeout(() => document.body.classList.add("idle"), 4000);
}
addEventListener("pointermove", stir);
stir();
