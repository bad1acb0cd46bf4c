// Whether someone with no id may make one.

import { $, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { attempt, confirmed } from "../common/messages.js";
import { words } from "../words/room.js";

const { newIds: said } = words;
let state = null;

function show({ new_ids: newIds }) {
  if (!newIds) return;
  state = newIds;
  $("#new-ids").hidden = false;
  setText($("#new-ids p"), said.states[state]);
  setText($("#new-ids button"), said.changes[state]);
}

export const refreshNewIds = async () => show(await link.ask("new-ids"));

export async function toggleNewIds() {
  if (state === "open") show(await attempt("new-ids closed"));
  else if (await confirmed(said.question, said.verb, said.detail)) show(await attempt("new-ids open"));
}
