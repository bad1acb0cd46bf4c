// Whether someone with no id may make one.

import { $, onClick, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { attempt, confirmed } from "../common/messages.js";
import { tr, trc } from "../common/words.js";

let isOpen = false;

function show(/** @type {Wire.NewIdsState} */ { new_ids: newIds, summary, members_only: isFixed }) {
  isOpen = newIds === "open";
  $("#new-ids").hidden = false;
  $("#new-ids button").disabled = isFixed;
  setText($("#new-ids p"), summary);
  setText($("#new-ids button"), isOpen ? tr("Close to new ids") : tr("Open to new ids…"));
}

async function toggle() {
  const opens = !isOpen;
  const detail = tr("Whoever can reach the server will be able to log in, watch the games and challenge the players.");
  if (opens && !(await confirmed(tr("Let anyone make an id?"), trc("the server, to new ids", "Open"), detail))) return;
  const answer = await attempt("set-new-ids", { new_ids: opens ? "open" : "closed" });
  if (!answer.error) show(answer);
}

export function followNewIds() {
  link.follow("show-new-ids", {}, show);
  onClick("#new-ids button", toggle);
}
