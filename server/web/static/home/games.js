// The lists of games: the user's unfinished and finished ones, and those to watch.

import { $, button } from "../common/dom.js";
import { link } from "../common/link.js";
import { gameRow, List, row } from "../common/lists.js";
import { attempt, confirmed } from "../common/messages.js";
import { addressOf } from "../common/words.js";

const mine = new List($("#mine"), "No game is under way. Whatever you begin waits for you here.", ownRow);
const finished = new List($("#finished"), "None yet.", ownRow);
const running = new List($("#running"), "Nobody is playing just now.", ({ number, kind, title }) =>
  row(title, `Game ${number}`, addressOf(kind, number)),
);

const MOST_PAGES_SEARCHED = 5;
let firstPageEnds = null;
let olderOnMyTurn = [];

function myTurnFirst(games, isFirstPage, more) {
  const waiting = games.filter((game) => game.my_turn);
  const others = games.filter((game) => !game.my_turn);
  if (!isFirstPage) return [...waiting, ...others];
  firstPageEnds = more ? games.at(-1).number : null;
  return [...waiting, ...olderOnMyTurn.filter((game) => game.number < firstPageEnds), ...others];
}

/** A slow game may wait for the user behind hundreds of newer ones. */
export async function searchOlderGames() {
  const found = [];
  for (let before = firstPageEnds, pages = 0; before && pages < MOST_PAGES_SEARCHED; pages++) {
    const { games = [], more } = await link.ask(`games before ${before}`);
    found.push(...games.filter((game) => game.my_turn));
    before = more && games.at(-1).number;
  }
  olderOnMyTurn = found;
  if (firstPageEnds) await refreshMine();
}

export const refreshMine = () => refresh(mine, "games", "games", myTurnFirst);
export const refreshFinished = () =>
  refresh(finished, "games all", "games", (games) => games.filter((game) => game.result));
export const refreshRunning = () => refresh(running, "watch", "running_games", (games) => games);

async function refresh(list, command, field, arrange) {
  async function fetchPage(before) {
    const reply = await link.ask(before ? `${command} before ${before}` : command);
    if (reply.error) return null;
    return [
      arrange(reply[field], !before, reply.more),
      reply.more ? () => fetchPage(reply[field].at(-1).number) : null,
    ];
  }
  const page = await fetchPage();
  if (page) list.show(...page);
}

function ownRow(game) {
  const isBetweenTwo = game.steps === null;
  const attributes = { class: "quiet small", "aria-label": `Delete game ${game.number}` };
  return gameRow(game, !isBetweenTwo && button("Delete", () => remove(game.number), attributes));
}

async function remove(number) {
  if (!(await confirmed(`Delete game ${number} for good?`, "Delete"))) return;
  if ((await attempt(`delete ${number}`)).error) return;
  mine.forget(number);
  finished.forget(number);
  await Promise.all([refreshMine(), refreshFinished()]);
}
