// The race page.

import { $, onSubmit } from "../common/dom.js";
import { link } from "../common/link.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { reasonOf } from "../common/words.js";
import { Track } from "./track.js";

const track = new Track();
let shown = null;

function show(race) {
  $("#race").hidden = !race;
  if (!race || race.game === shown) return;
  shown = race.game;
  const { names, rounds } = $("#entries").elements;
  names.value = race.cars.join(", ");
  rounds.value = race.rounds.length;
  track.play(race);
}

onSubmit($("#entries"), async ({ names, rounds }) => {
  const answers = [names, rounds];
  const reply = await link.converse("start race", () => answers.shift());
  if (reply.type !== "ok") return reasonOf(reply) || "Name at least one car.";
  nameGame("race", reply.game);
  show(reply);
  $("#race").scrollIntoView({ block: "nearest" });
});
$("#skip").addEventListener("click", () => track.finish());
$("#again").addEventListener("click", () => {
  track.play();
  $("#skip").focus();
});
document.title = "Race · Adjourn";
openGamePage("race", show);
