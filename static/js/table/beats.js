// Plays what has just happened on the table's stage: each roll, harm, and end of a step or a conflict in turn.

import { sound } from "./sound.js";

const ROLL = { tumble: 950, hits: 550, tens: 600, verdict: 1100 };
// The stages of each kind of beat, and how long each lasts. beats.css draws them.
const STAGES = {
  roll: ROLL,
  momentous: { hush: 1600, ...ROLL, verdict: 2400 },
  harm: { told: 2600 },
  step: { told: 2400 },
  conflict: { told: 3800 },
};
const VERDICT_TUNES = { success: "won", brilliant: "won", failure: "lost", trouble: "lost" };
const UNHURRIED = 3; // With more beats than this waiting, each is quicker, or the table would lag behind the game.

const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

function tuneOf({ beat, tone, stage }) {
  if (stage === "told") return beat === "harm" ? "harm" : tone;
  return { hush: "suspense", tumble: "dice", verdict: VERDICT_TUNES[tone] }[stage];
}

function skips(beat, stage) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return !["verdict", "told"].includes(stage);
  return stage === "tens" && !beat.querySelector(".cancelled");
}

export async function play(stage, beats) {
  const haste = Math.max(1, beats.length / UNHURRIED);
  for (const beat of beats) {
    const pace = 1 / Math.min(haste, beat.matches(".as-roll") ? 3 : 1.4);
    stage.replaceChildren(beat);
    beat.style.setProperty("--pace", pace);
    for (const [name, time] of Object.entries(STAGES[beat.dataset.beat])) {
      if (skips(beat, name) || !stage.isConnected) continue;
      beat.dataset.stage = name;
      sound(tuneOf(beat.dataset));
      await pause(time * pace);
    }
  }
  stage.replaceChildren();
}
