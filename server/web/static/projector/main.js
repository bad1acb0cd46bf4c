// A tournament for the room to see: the standings, the pairings, the countdown and the wall of boards.

import { tournamentAddress } from "../common/addresses.js";
import { $, prefersStillness } from "../common/dom.js";
import { link } from "../common/link.js";
import { openScreen } from "../common/shell.js";
import { followOverview, tournament } from "../tournament/following.js";
import { Pairings, Standings } from "../tournament/tables.js";
import { Wall } from "../wall/wall.js";

const PAGE_EVERY_MS = 8000;

const standings = new Standings();
const pairings = new Pairings();
const wall = new Wall($("#boards"));

/** Nobody stands at a projector to scroll, so a list that is too long turns its own pages. */
function turnPages() {
  for (const list of document.querySelectorAll(".grid:not(:hover, :focus-within)")) {
    const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
    const top = isAtEnd ? 0 : list.scrollTop + list.clientHeight - 2 * $("thead", list).offsetHeight;
    list.scrollTo({ top, behavior: prefersStillness() ? "instant" : "smooth" });
  }
}

followOverview();
link.follow("read-pairings", { tournament }, (table) => pairings.show(table));
link.follow("read-tournament-wall", { tournament }, ({ boards, more }) => {
  $("#more-boards").hidden = !more;
  wall.show(boards);
});
link.follow("read-standings", { tournament }, (table) => standings.show(table));
setInterval(turnPages, PAGE_EVERY_MS);
$("#name").href = tournamentAddress(tournament);
openScreen();
