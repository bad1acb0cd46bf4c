// The track, on which a finished race plays out round by round.

import { $, element, prefersStillness, setText } from "../common/dom.js";
import { tr, trn } from "../common/words.js";

const ROUND_MS = 600;
const LONGEST_RACE_MS = 20_000;
const GOLDEN_ANGLE = 137.5; // keeps the colours of neighbouring cars far apart

export class Track {
  /** @type {Wire.Race} */
  #race = null;
  /** @type {HTMLElement[]} */
  #lanes = [];
  #timer = 0;

  play(race = this.#race) {
    this.#race = race;
    this.#lanes = race.cars.map(makeLane);
    const roundMs = Math.min(ROUND_MS, LONGEST_RACE_MS / race.rounds.length);
    $("#track").style.setProperty("--round", `${roundMs}ms`);
    $("#track").replaceChildren(...this.#lanes);
    clearInterval(this.#timer);
    if (prefersStillness()) return this.finish();
    let round = 0;
    this.#showRound(round);
    this.#timer = setInterval(() => (round < race.rounds.length ? this.#showRound(++round) : this.finish()), roundMs);
  }

  finish() {
    const { cars, rounds, winners } = this.#race;
    clearInterval(this.#timer);
    this.#showRound(rounds.length, true);
    for (const [index, lane] of this.#lanes.entries()) lane.classList.toggle("winner", winners.includes(cars[index]));
    const verdict = trn("Winner: {names}", "Winners: {names}", { n: winners.length, names: winners.join(", ") });
    setText($("#verdict"), winners.length ? verdict : tr("No winner: no car left the start."));
  }

  #showRound(/** @type {number} */ round, finished = false) {
    const { rounds } = this.#race;
    const furthest = Math.max(1, ...rounds.at(-1));
    for (const [index, lane] of this.#lanes.entries()) {
      const place = round ? rounds[round - 1][index] : 0;
      lane.style.setProperty("--progress", String(place / furthest));
      setText($(".place", lane), String(place));
    }
    const heading = finished
      ? trn("After {round} round", "After {round} rounds", { round })
      : tr("Round {round} of {rounds}", { round, rounds: rounds.length });
    setText($("#round"), heading);
    $("#verdict").replaceChildren();
    const skipHadFocus = document.activeElement === $("#skip");
    $("#skip").hidden = finished;
    $("#again").hidden = !finished;
    if (finished && skipHadFocus) $("#again").focus();
  }
}

/** @param {string} name @param {number} index */
function makeLane(name, index) {
  const road = element("span", { class: "road" }, $("#car").content.cloneNode(true));
  const lane = element("li", {}, element("strong", {}, name), road, element("span", { class: "place" }));
  lane.style.setProperty("--hue", String((8 + index * GOLDEN_ANGLE) % 360));
  return lane;
}
