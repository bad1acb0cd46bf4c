// Making, listing and revoking the tokens that programs log in with.

import { $, button, copyFrom, onClick, onSubmit, setText } from "../common/dom.js";
import { reasonOf, timeOf } from "../common/format.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { openPage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";

/** The token whose value is on show, and whether the list has had it yet. */
let fresh = { number: 0, isListed: false };

const nameOf = (/** @type {Wire.Token} */ { name, number }) => name || tr("Token {number}", { number });

const list = new List($("#tokens"), tr("You have no token."), (/** @type {Wire.Token} */ token) => {
  const attributes = { class: "small", "aria-label": tr("Revoke {name}", { name: nameOf(token) }) };
  const end = button(tr("Revoke"), () => revoke(token), attributes);
  return row(nameOf(token), tr("Made {time}", { time: timeOf(token.created_ms) }), null, end);
});

function forgetValue() {
  $("#fresh").hidden = true;
  $("#value").value = "";
}

/** With no token, all. @param {Wire.Token} [token] */
async function revoke(token) {
  const question = token ? tr("Revoke “{name}”?", { name: nameOf(token) }) : tr("Revoke all of your tokens?");
  if (!(await confirmed(question, tr("Revoke"), tr("A program that uses one is cut off at once, even in a game."))))
    return;
  const { error } = await attempt("revoke-tokens", { number: token?.number ?? null });
  if (!error && (!token || token.number === fresh.number)) forgetValue();
}

onSubmit($("#make"), async ({ name }) => {
  const reply = await link.request("make-token", { name });
  if (reply.error) return reasonOf(reply);
  fresh = { number: reply.number, isListed: false };
  $("#make").reset();
  $("#fresh").hidden = false;
  $("#open-id").hidden = !reply.open_id;
  $("#value").value = reply.token;
  $("#value").select();
});
onClick("#copy", () => copyFrom($("#value")) && toast(tr("The token is copied.")));
onClick("#revoke-all", () => revoke());
link.follow("list-tokens", {}, ({ tokens }) => {
  list.show(tokens.sort((one, other) => other.number - one.number));
  $("#revoke-all").hidden = tokens.length < 2;
  const isListed = tokens.some(({ number }) => number === fresh.number);
  if (fresh.isListed && !isListed) forgetValue();
  fresh.isListed = isListed;
});
link.on("stranger", forgetValue);
addEventListener("pagehide", forgetValue);
setText(
  $("#about"),
  tr(
    "A bot or a client that was written for Lichess plays here as your id, if you give it a token and the address {address}. A token works until you revoke it or set a password.",
    { address: location.origin },
  ),
);
setTitle(tr("Tokens for bots and programs"));
link.game = 0;
openPage();
