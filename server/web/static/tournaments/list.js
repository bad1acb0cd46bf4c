// Tournaments as rows of a list, here and on the home page.

import { tournamentAddress } from "../common/addresses.js";
import { button, element } from "../common/dom.js";
import { row } from "../common/lists.js";
import { attempt } from "../common/messages.js";
import { dayOf } from "../words/catalogue.js";
import { words } from "../words/tournaments.js";

const { tournaments: said } = words;

/** Whether one who is entered now would still get a game. Lists do not say how many rounds a round robin has. */
export const hasRoundsLeft = ({ state, format, ending, round, length, rounds }) =>
  !ending && (state === "open" || round !== (format === "swiss" ? length : rounds));

export const takesEntries = (shown) =>
  hasRoundsLeft(shown) && (shown.state === "open" || shown.format !== "roundrobin");

export function tournamentRow(listed) {
  const { tournament: number, name, state, format, round, pause, joined } = listed;
  const address = tournamentAddress(number);
  if (state === "finished") return row(name, `${said.about(listed)} · ${dayOf(listed.dated_ms)}`, address);
  async function join() {
    if (!(await attempt(`tournament join ${number}`)).error) location.assign(address);
  }
  const progress = pause ? said.paused[pause] : round && format !== "arena" ? said.inRound(round) : said.states[state];
  const entry = joined
    ? element("span", { class: "badge" }, said.joined)
    : takesEntries(listed) && button(said.join, join, { class: "small primary", "aria-label": said.joinName(name) });
  return row(name, `${progress} · ${said.about(listed)}`, address, entry);
}
