// The dialog that challenges someone, and the way to a first mini-game.

import { $, fill, onClick, onSubmit } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { gameField } from "../common/game-field.js";
import { link } from "../common/link.js";
import { openComputer } from "../common/start-forms.js";
import { clockFields, termsIn } from "../common/terms.js";
import { showSent } from "./lobby.js";

const form = $("#challenge form");

/** The clock and the game stay as they were last chosen. */
export function openChallenge(name = "") {
  const { opponent, rules, fen } = form.elements;
  $(".problem", form).replaceChildren();
  opponent.value = name;
  fill($("#challenge-game"), gameField({ rules: rules?.value, fen: fen?.value }));
  $("#challenge").showModal();
  if (name) form.elements.minutes.focus();
}

$("#challenge-game").before(clockFields());
onClick("#open-minis", () => openComputer({ rules: "pawns", level: "1" }));
onSubmit(form, async (values) => {
  const reply = await link.request("send-challenge", { opponent: values.opponent, terms: termsIn(values) });
  if (reply.error) return reasonOf(reply);
  $("#challenge").close();
  showSent(reply.posted);
});
