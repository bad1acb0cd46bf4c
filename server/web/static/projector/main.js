// A tournament for the room to see: the standings, the pairings, the countdown and the wall of boards.

import { tournamentAddress } from "../common/addresses.js";
import { $, prefersStillness } from "../common/dom.js";
import { poll } from "../common/poll.js";
import { isOrganiser, openScreen } from "../common/shell.js";
import { ask, follow, number } from "../tournament/following.js";
import { Pairings, Standings } from "../tournament/tables.js";
import { Wall } from "../wall/wall.js";

const BOARDS_EVERY_MS = 1000;
/** There are few projectors, but any number of players may look at the boards. */
const OTHERS_BOARDS_EVERY_MS = 4000;
const PAGE_EVERY_MS = 8000;

const standings = new Standings();
const pairings = new Pairings();
const wall = new Wall($("#boards"));
let isPlaying = false;
const boards = { round: null, at: -Infinity };

async function fetchBoards() {
  boards.at = performance.now();
  const reply = await ask("wall");
  if (!reply.error) $("#more-boards").hidden = !reply.more;
  if (!reply.error) await wall.show(reply.boards);
  return !reply.error;
}

async function fetchLists(shown) {
  const [ranked, paired] = await Promise.all([ask("standings"), ask("pairings")]);
  if (!ranked.error) standings.show(ranked);
  if (!paired.error) pairings.show(paired, shown);
  if (shown.round !== boards.round && shown.format !== "arena") wall.clear();
  boards.round = shown.round;
  return (await fetchBoards()) && !ranked.error && !paired.error;
}

/** Nobody stands at a projector to scroll, so a list that is too long turns its own pages. */
function turnPages() {
  for (const list of document.querySelectorAll(".grid:not(:hover, :focus-within)")) {
    const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
    const top = isAtEnd ? 0 : list.scrollTop + list.clientHeight - 2 * $("thead", list).offsetHeight;
    list.scrollTo({ top, behavior: prefersStillness() ? "instant" : "smooth" });
  }
}

follow((shown) => {
  isPlaying = shown.running > 0;
}, fetchLists);
poll(BOARDS_EVERY_MS, () => {
  const isDue = isOrganiser || performance.now() - boards.at > OTHERS_BOARDS_EVERY_MS;
  return isPlaying && isDue && fetchBoards();
});
setInterval(turnPages, PAGE_EVERY_MS);
$("#name").href = tournamentAddress(number);
openScreen();
