// The dialog that challenges someone.

import { $, onSubmit } from "../common/dom.js";
import { askWithTerms } from "../common/starting.js";
import { words } from "../words/home.js";
import { reasonOf } from "../words/refusals.js";
import { showSent } from "./lobby.js";

const form = $("#challenge form");

export function openChallenge(name) {
  $(".problem", form).replaceChildren();
  $("#challenge").showModal();
  if (!name) return;
  form.elements.opponent.value = name;
  form.elements.minutes.focus();
}

onSubmit(form, async ({ opponent, ...terms }) => {
  const reply = await askWithTerms(`challenge ${opponent.trim()}`, terms);
  if (reply.error) return reasonOf(reply);
  $("#challenge").close();
  await showSent(words.home.youChallenge(opponent));
});
