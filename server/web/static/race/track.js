// The track, on which a finished race plays out round by round.

import { $, element, prefersStillness, setText } from "../common/dom.js";
import { words } from "../words/race.js";

const ROUND_MS = 600;
const LONGEST_RACE_MS = 20_000;
const GOLDEN_ANGLE = 137.5; // keeps the colours of neighbouring cars far apart

export class Track {
  #race = null;
  #lanes = [];
  #timer = null;

  /** `race` has `cars`, `winners`, and for each of its `rounds` every car's place. */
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
    setText($("#verdict"), winners.length ? words.race.winners(winners) : words.race.noWinner);
  }

  #showRound(round, finished = false) {
    const { rounds } = this.#race;
    const furthest = Math.max(1, ...rounds.at(-1));
    for (const [index, lane] of this.#lanes.entries()) {
      const place = round ? rounds[round - 1][index] : 0;
      lane.style.setProperty("--progress", place / furthest);
      setText($(".place", lane), String(place));
    }
    setText($("#round"), finished ? words.race.after(round) : words.race.round(round, rounds.length));
    $("#verdict").replaceChildren();
    const skipHadFocus = document.activeElement === $("#skip");
    $("#skip").hidden = finished;
    $("#again").hidden = !finished;
    if (finished && skipHadFocus) $("#again").focus();
  }
}

function makeLane(name, index) {
  const road = element("span", { class: "road" }, $("#car").content.cloneNode(true));
  const lane = element("li", {}, element("strong", {}, name), road, element("span", { class: "place" }));
  lane.style.setProperty("--hue", (8 + index * GOLDEN_ANGLE) % 360);
  return lane;
}
