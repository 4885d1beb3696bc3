// The shared screen and its overlay: plays what has happened, and then shows what came of it.

import { keepAwake } from "./awake.js";
import { play } from "./beats.js";
import { fetchText, goLive } from "../live.js";
import { morph, parse } from "../morph.js";
import { layOut } from "./paging.js";
import { setSound } from "./sound.js";

const board = document.getElementById("board");
const stage = document.getElementById("stage");
const query = new URLSearchParams(location.search);

async function load() {
  query.set("since", board.dataset.cursor);
  const update = parse(await fetchText(`${location.pathname}update/?${query}`));
  const fresh = update.getElementById("board");
  const sameScene = board.dataset.scene === fresh.dataset.scene;
  if (sameScene && !document.hidden) await play(stage, [...update.querySelectorAll(".beat")]);
  morph(board, fresh);
  layOut();
}

function blank() {
  if (board.isConnected) document.body.replaceChildren(document.getElementById("revoked").content);
  return "stop";
}

function offerControls(sound, fullscreen) {
  sound.hidden = false;
  sound.setAttribute("aria-pressed", query.has("sound"));
  sound.onclick = () => {
    const on = sound.getAttribute("aria-pressed") !== "true";
    sound.setAttribute("aria-pressed", on);
    setSound(on);
  };
  fullscreen.hidden = !document.fullscreenEnabled;
  fullscreen.onclick = () => document.documentElement.requestFullscreen();

  let idle;
  function stir() {
    document.body.classList.remove("idle");
    clearTimeout(idle);
    idle = setTimeout(() => document.body.classList.add("idle"), 4000);
  }
  addEventListener("pointermove", stir);
  addEventListener("pointerdown", stir);
  stir();
}

layOut();
setSound(query.has("sound"));
goLive({ socketPath: stage.dataset.socket, load, words: ["changed"], onGone: blank, onForbidden: blank });
if (board.matches(".board")) {
  offerControls(document.getElementById("sound"), document.getElementById("fullscreen"));
  keepAwake();
}
