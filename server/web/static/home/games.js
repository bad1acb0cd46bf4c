// The lists of games: the user's unfinished and finished ones, and those to watch.

import { $, button } from "../common/dom.js";
import { link } from "../common/link.js";
import { gameRow, List, row } from "../common/lists.js";
import { attempt, confirmed } from "../common/messages.js";
import { addressOf } from "../common/words.js";

const mine = new List($("#mine"), "No game is under way. Whatever you begin waits for you here.", ownRow);
const finished = new List($("#finished"), "None yet.", ownRow);
const running = new List($("#running"), "Nobody is playing just now.", ({ number, title }) =>
  row(title, `Game ${number}`, addressOf("chess", number)),
);

const myTurnFirst = (games) => [...games].sort((one, other) => Boolean(other.my_turn) - Boolean(one.my_turn));

export const refreshMine = () => refresh(mine, "games", "games", myTurnFirst);
export const refreshFinished = () =>
  refresh(finished, "games all", "games", (games) => games.filter((game) => game.result));
export const refreshRunning = () => refresh(running, "watch", "running_games", (games) => games);

async function refresh(list, command, field, arrange) {
  async function fetchPage(before) {
    const reply = await link.ask(before ? `${command} before ${before}` : command);
    if (reply.error) return null;
    return [arrange(reply[field]), reply.more ? () => fetchPage(reply[field].at(-1).number) : null];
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
