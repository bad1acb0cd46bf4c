// The race page.

import { $, onClick, onSubmit } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { deletableRow, GameList } from "../common/games.js";
import { link } from "../common/link.js";
import { returnToPlace } from "../common/place.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { Track } from "./track.js";

// A race is stored in less time than lies between two taps, or two presses of Enter.
const REPEAT_WITHIN_MS = 500;

const form = $("#entries");
const track = new Track();
let shown = 0;
let startedAt = -Infinity;

const past = new GameList($("#past"), tr("None yet. Each race is kept here, to watch again."), null, {
  makeRow(game) {
    const made = deletableRow(game, () => game.number === shown && show(null));
    if (game.number === shown) $("a", made).setAttribute("aria-current", "page");
    return made;
  },
  arrange: (games) => games.map((game) => ({ ...game, isShown: game.number === shown })), // so that its row is redrawn
  drawn: returnToPlace,
}).follow({ kind: "race", finished_too: true });

const clearProblem = () => $(".problem", form).replaceChildren();

function show(/** @type {Wire.GameShown & Wire.Race} */ race) {
  $("#race").hidden = !race;
  if (race && race.game !== shown) {
    const { names, rounds } = form.elements;
    names.value = race.cars.join(", ");
    rounds.value = race.rounds.length;
    clearProblem();
    track.play(race);
    $("#race").scrollIntoView({ block: "nearest" });
  }
  shown = race?.game ?? 0;
  nameGame("race", shown);
  past.redraw();
}

onSubmit(form, async ({ names, rounds }) => {
  if (performance.now() - startedAt < REPEAT_WITHIN_MS) return;
  const reply = await link.request("start-race", { cars: names, rounds: Number(rounds) });
  if (reply.error) return reasonOf(reply);
  startedAt = performance.now();
  show(/** @type {Wire.GameShown & Wire.Race} */ (reply));
});
form.addEventListener("input", () => {
  startedAt = -Infinity;
  clearProblem();
});
form.addEventListener(
  "keydown",
  (/** @type {KeyboardEvent} */ event) => event.repeat && event.key === "Enter" && event.preventDefault(),
);
onClick("#skip", () => track.finish());
onClick("#again", () => {
  track.play();
  $("#skip").focus();
});
setTitle(tr("Race"));
openGamePage("race", show);
