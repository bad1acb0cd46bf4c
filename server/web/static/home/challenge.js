// The dialog that challenges someone.

import { $, onSubmit } from "../common/dom.js";
import { link } from "../common/link.js";
import { fromPosition } from "../common/starting.js";
import { reasonOf, words } from "../common/words.js";
import { showSent } from "./lobby.js";

const form = $("#challenge form");

export function openChallenge(name) {
  $(".problem", form).replaceChildren();
  $("#challenge").showModal();
  if (!name) return;
  form.elements.opponent.value = name;
  form.elements.minutes.focus();
}

onSubmit(form, async ({ opponent, minutes, added, colour, rules, fen, rated = "" }) => {
  if (rated && (rules !== "standard" || fen.trim())) return words.home.ratedIsStandard;
  const clock = Number(minutes) || Number(added) ? `${Number(minutes)}+${Number(added)}` : "";
  const reply = await link.ask(
    `challenge ${opponent.trim()} ${clock} ${colour} ${rated} ${rules} ${fromPosition(fen)}`,
  );
  if (reply.error) return reasonOf(reply);
  $("#challenge").close();
  await showSent(words.home.youChallenge(opponent));
});
