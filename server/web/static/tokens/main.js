// Making, listing and revoking the tokens that programs log in with.

import { $, button, copyFrom, onClick, onSubmit, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { openPage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/tokens.js";

const { tokens: said } = words;

/** The number of the token whose value is on show. */
let fresh = null;

const list = new List($("#tokens"), said.none, (token) => {
  const attributes = { class: "small", "aria-label": said.revokeOne(token) };
  const end = button(said.revoke, () => revoke(token), attributes);
  return row(said.nameOf(token), said.made(token.created_ms), null, end);
});

async function refresh() {
  const { tokens } = await link.ask("tokens");
  if (!tokens) return;
  list.show(tokens.sort((one, other) => other.number - one.number));
  $("#revoke-all").hidden = tokens.length < 2;
  if (!tokens.some(({ number }) => number === fresh)) forgetValue();
}

function forgetValue() {
  $("#fresh").hidden = true;
  $("#value").value = "";
}

/** With no token, all. */
async function revoke(token) {
  if (!(await confirmed(said.question(token), said.revoke, said.detail))) return;
  await attempt(`tokens revoke ${token?.number ?? "all"}`);
  await refresh();
}

onSubmit($("#make"), async ({ name }) => {
  const reply = await link.ask(`token ${name}`);
  if (reply.error) return reasonOf(reply);
  fresh = reply.number;
  $("#make").reset();
  $("#fresh").hidden = false;
  $("#open-id").hidden = !reply.open_id;
  $("#value").value = reply.token;
  $("#value").select();
  await refresh();
});
onClick("#copy", () => copyFrom($("#value")) && toast(said.copied));
onClick("#revoke-all", () => revoke());
link.on("greeting", refresh);
link.on("reply", (reply) => reply.password_set && refresh());
link.on("stranger", forgetValue);
addEventListener("pagehide", forgetValue);
setText($("#about"), said.about(location.origin));
setTitle(said.title);
link.game = 0;
openPage();
