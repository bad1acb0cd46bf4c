// Tournaments as rows of a list, here and on the home page.

import { tournamentAddress } from "../common/addresses.js";
import { button, element } from "../common/dom.js";
import { dayOf } from "../common/format.js";
import { row } from "../common/lists.js";
import { attempt } from "../common/messages.js";
import { isStaff } from "../common/shell.js";
import { tr, trc } from "../common/words.js";

/** @typedef {Wire.ListedTournament & { rounds?: number }} Listed Lists do not say how many rounds a round robin has. */

/** Whether one who is entered now would still get a game. @param {Listed} listed */
export const hasRoundsLeft = ({ state, format, ending, round, length, rounds }) =>
  !ending && (state === "open" || round !== (format === "swiss" ? length : rounds));

export const takesEntries = (/** @type {Listed} */ listed) =>
  hasRoundsLeft(listed) && (listed.state === "open" || listed.format !== "roundrobin");

export const mayJoin = (/** @type {Listed} */ listed) =>
  !listed.joined && takesEntries(listed) && (isStaff || !listed.shut_out);

export const aboutOf = (/** @type {Listed} */ { about }) =>
  about.join(" · ").replace(/^./u, (first) => first.toUpperCase());

/** @param {Listed} listed */
function progressOf({ state, format, round, pause }) {
  if (pause) return pause === "nobody-came" ? tr("Paused, as no player was online") : trc("tournament", "Paused");
  if (round && format !== "arena") return tr("Round {round}", { round });
  return state === "open" ? trc("tournament", "Open") : trc("tournament", "Running");
}

/** Only what its row shows, so that other changes leave the row and its focus alone. @param {Listed} listed */
export function rowItem(listed) {
  const { tournament, name, state, joined, dated_ms: datedMs } = listed;
  const parts = state === "finished" ? [aboutOf(listed), dayOf(datedMs)] : [progressOf(listed), aboutOf(listed)];
  return { tournament, name, detail: parts.join(" · "), joined, isOpen: mayJoin(listed) };
}

/** @param {ReturnType<typeof rowItem>} item */
export function tournamentRow({ tournament, name, detail, joined, isOpen }) {
  const address = tournamentAddress(tournament);
  async function join() {
    if (!(await attempt("join-tournament", { tournament })).error) location.assign(address);
  }
  const entry = joined
    ? element("span", { class: "badge" }, tr("You are in"))
    : isOpen && button(tr("Join"), join, { class: "small primary", "aria-label": tr("Join {name}", { name }) });
  return row(name, detail, address, entry);
}
