// The dialog that challenges someone.

import { $, onSubmit } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { termsIn } from "../common/starting.js";
import { showSent } from "./lobby.js";

const form = $("#challenge form");

/** The clock and the rules stay as they were last chosen. A position would be overlooked, so it does not. */
export function openChallenge(name = "") {
  $(".problem", form).replaceChildren();
  form.elements.opponent.value = name;
  form.elements.fen.value = "";
  $("#challenge").showModal();
  if (name) form.elements.minutes.focus();
}

onSubmit(form, async (values) => {
  const reply = await link.request("send-challenge", { opponent: values.opponent, terms: termsIn(values) });
  if (reply.error) return reasonOf(reply);
  $("#challenge").close();
  showSent(reply.posted);
});
