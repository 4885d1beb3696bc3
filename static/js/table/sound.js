// The table's sounds. They are made here, so there is no file to fetch.

// Each note: its pitch in Hz, when it starts, and how long it rings.
const TUNES = {
  won: [
    [392, 0, 0.5],
    [494, 0.13, 0.5],
    [587, 0.26, 0.5],
    [784, 0.39, 1.3],
  ],
  lost: [
    [294, 0, 0.6],
    [233, 0.25, 0.6],
    [175, 0.5, 1.4],
  ],
  taken: [
    [330, 0, 0.5],
    [494, 0.2, 1.1],
  ],
  harm: [
    [98, 0, 0.5],
    [92, 0.04, 0.8],
  ],
  suspense: [
    [110, 0, 0.3],
    [110, 0.25, 0.4],
    [110, 0.8, 0.3],
    [110, 1.05, 0.4],
  ],
  dice: [0, 0.09, 0.16, 0.3, 0.38, 0.55, 0.63, 0.78].map((start, turn) => [1500 + 370 * (turn % 3), start, 0.035]),
};

let audio = null;

export function setSound(on) {
  audio?.close();
  audio = on ? new AudioContext() : null;
}

export function sound(name) {
  for (const [frequency, start, length] of (audio?.state === "running" && TUNES[name]) || []) {
    const at = audio.currentTime + start;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.25, at).exponentialRampToValueAtTime(0.001, at + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + length);
  }
}
