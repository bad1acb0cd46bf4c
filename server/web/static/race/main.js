// The race page.

import { $, onClick, onSubmit } from "../common/dom.js";
import { deletableRow, GameList } from "../common/games.js";
import { link } from "../common/link.js";
import { returnToPlace } from "../common/place.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { words } from "../words/race.js";
import { reasonOf } from "../words/refusals.js";
import { Track } from "./track.js";

// A race is stored in less time than lies between two taps, or two presses of Enter.
const REPEAT_WITHIN_MS = 500;

const form = $("#entries");
const track = new Track();
let shown = null;
let startedAt = -Infinity;

const past = new GameList($("#past"), words.race.nonePast, "games kind:race", {
  makeRow(game) {
    const made = deletableRow(game, () => forget(game.number));
    if (game.isShown) $("a", made).setAttribute("aria-current", "page");
    return made;
  },
  arrange: (games) => games.map((game) => ({ ...game, isShown: game.number === shown })),
});

const clearProblem = () => $(".problem", form).replaceChildren();

async function show(race) {
  $("#race").hidden = !race;
  if (race && race.game !== shown) {
    const { names, rounds } = form.elements;
    names.value = race.cars.join(", ");
    rounds.value = race.rounds.length;
    clearProblem();
    track.play(race);
    $("#race").scrollIntoView({ block: "nearest" });
  }
  shown = race?.game;
  await past.refresh();
  returnToPlace();
}

async function forget(number) {
  await past.refresh();
  if (number !== shown || past.games.some((game) => game.number === number)) return;
  nameGame("race", 0);
  await show(null);
}

onSubmit(form, async ({ names, rounds }) => {
  if (performance.now() - startedAt < REPEAT_WITHIN_MS) return;
  const answers = [names, rounds];
  const reply = await link.converse("start race", () => answers.shift());
  if (reply.type !== "ok") return reasonOf(reply) || words.race.noCars;
  startedAt = performance.now();
  nameGame("race", reply.game);
  show(reply);
});
form.addEventListener("input", () => {
  startedAt = -Infinity;
  clearProblem();
});
form.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
onClick("#skip", () => track.finish());
onClick("#again", () => {
  track.play();
  $("#skip").focus();
});
setTitle(words.shell.race);
openGamePage("race", show);
