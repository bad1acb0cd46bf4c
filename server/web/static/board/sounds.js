// The game's sounds, which are a few tones each, and the switch for them.

import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { LOW_TIME_MS } from "./clock.js";

// A browser keeps a page silent until it has been touched. A sound that has waited longer than this is dropped.
const LATEST_MS = 300;

/**
 * A knock is a tone that falls as it dies away. Times are in seconds.
 * @param {number} hertz @param {number} at @param {number} volume
 */
const knock = (hertz, at, volume) => ({ wave: "triangle", hertz, fallsTo: hertz / 3, at, length: 0.09, volume });
/** @param {number} hertz @param {number} at @param {number} length */
const note = (hertz, at, length) => ({ wave: "sine", hertz, fallsTo: hertz, at, length, volume: 0.22 });
const SOUNDS = {
  move: [knock(420, 0, 0.5)],
  capture: [knock(760, 0, 0.5), knock(340, 0.055, 0.6)],
  lowTime: [note(988, 0, 0.14), note(988, 0.18, 0.14), note(988, 0.36, 0.14)],
  end: [knock(420, 0, 0.5), note(392, 0.1, 0.7), note(494, 0.22, 0.7), note(587, 0.34, 0.9)],
};

/** @type {AudioContext} */
let audio = null;
let wasLow = false;

const isOn = () => localStorage.getItem("sound") !== "off";

/** @param {keyof typeof SOUNDS} name */
export async function play(name) {
  if (!isOn()) return;
  const askedAt = performance.now();
  await wake();
  if (performance.now() - askedAt < LATEST_MS) SOUNDS[name].forEach(playTone);
}

/** Once each time that the user's own clock runs low. @param {import("../chess/game.js").Game} game */
export function warnOfLowTime(game) {
  const { side, running } = game?.facts ?? {};
  if (!side || running !== side || !link.up) return;
  const isLow = game.leftMs(side) < LOW_TIME_MS;
  if (isLow && !wasLow) play("lowTime");
  wasLow = isLow;
}

function wake() {
  audio ??= new AudioContext();
  return audio.resume();
}

/** @param {ReturnType<typeof knock>} sound */
function playTone({ wave, hertz, fallsTo, at, length, volume }) {
  const [start, end] = [audio.currentTime + at, audio.currentTime + at + length];
  const tone = new OscillatorNode(audio, { type: /** @type {OscillatorType} */ (wave), frequency: hertz });
  const loudness = new GainNode(audio, { gain: 0 });
  tone.frequency.setValueAtTime(hertz, start).exponentialRampToValueAtTime(fallsTo, end);
  loudness.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(volume, start + 0.003)
    .exponentialRampToValueAtTime(0.001, end);
  tone.connect(loudness).connect(audio.destination);
  tone.start(start);
  tone.stop(end);
}

function drawSwitch() {
  $("#sound").setAttribute("aria-pressed", isOn());
}

$("#sound").addEventListener("click", () => {
  localStorage.setItem("sound", isOn() ? "off" : "on");
  drawSwitch();
  play("move");
});
addEventListener("storage", drawSwitch);
// Safari lets sound begin only during a touch or a key press.
for (const name of ["pointerup", "keydown"]) addEventListener(name, () => isOn() && wake());
drawSwitch();
