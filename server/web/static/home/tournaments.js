// The tournaments that are open or running.

import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { List } from "../common/lists.js";
import { tournamentRow } from "../tournaments/list.js";

const list = new List($("#tournaments"), "", tournamentRow);

export async function refreshTournaments() {
  const { tournaments } = await link.ask("tournaments");
  if (!tournaments) return;
  const current = tournaments.filter(({ state }) => state !== "finished");
  list.show(current.sort((one, other) => other.joined - one.joined));
  $("#tournaments").hidden = !current.length;
}
