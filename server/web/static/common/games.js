// Lists of games. The server words each game's heading and details.

/** @import { Child } from "./dom.js" */
/** @import { Paging } from "./lists.js" */
import { addressOf } from "./addresses.js";
import { button, element } from "./dom.js";
import { dayOf, monthText, resultText } from "./format.js";
import { FeedList, row } from "./lists.js";
import { attempt, confirmed } from "./messages.js";
import { tr, trc } from "./words.js";

/** @typedef {Wire.GameEntry & Partial<Wire.OwnGame>} Game */

/** @type {GameList[]} */
const lists = [];

/** The user's own games. @extends {FeedList<"list-games", Wire.OwnGame>} */
export class GameList extends FeedList {
  /**
   * With no `fields` it waits for `follow`.
   * @param {Element} parent @param {string} whenEmpty @param {Wire.ListGames} [fields]
   * @param {Partial<Paging<Wire.OwnGame, Wire.OwnGames, Wire.ListGames>> & { makeRow?: (game: Wire.OwnGame) => Element }} [options]
   */
  constructor(parent, whenEmpty, fields, { makeRow = gameRow, ...paging } = {}) {
    super(parent, whenEmpty, makeRow, "list-games", {
      itemsOf: ({ games }) => games,
      nextOf: ({ games, more }) => more && { before: games.at(-1).number },
      ...paging,
    });
    lists.push(this);
    if (fields) this.follow(fields);
  }
}

/** @param {Game} game @param {Child[]} beside */
export function gameRow(game, ...beside) {
  const details = [
    game.name && game.heading,
    ...game.details,
    game.my_turn === false && !game.paused && tr("waiting for the other side"),
    game.started_ms && dateOf(game),
    numbered(game.number),
  ];
  return row(game.name ?? game.heading, detailLine(details), addressOf(game.kind, game.number), badge(game), ...beside);
}

export const numbered = (/** @type {number} */ game) => tr("Game {game}", { game }).replaceAll(" ", "\u00a0");

/** Each part keeps its own direction of writing. @param {Child[]} parts */
export const detailLine = (parts) =>
  element(
    "span",
    {},
    ...parts.filter(Boolean).flatMap((part, index) => [index > 0 && " · ", element("bdi", {}, part)]),
  );

/** With a button that deletes the game, unless it is someone else's too. @param {Wire.OwnGame} game @param {() => unknown} [whenDeleted] */
export function deletableRow(game, whenDeleted) {
  const values = { game: game.number };
  async function remove() {
    if (!(await confirmed(tr("Delete game {game} for good?", values), tr("Delete"), game.name ?? game.heading))) return;
    if (!(await attempt("delete", values)).error) await whenDeleted?.();
    for (const list of lists) list.redraw(); // it may have been on a page so far down that no feed follows it
  }
  const attributes = { class: "quiet small", "aria-label": tr("Delete game {game}", values) };
  return gameRow(game, game.steps !== null && button(tr("Delete"), remove, attributes));
}

const badgeOf = (/** @type {string} */ text, look = "plain", title = "") =>
  text && element("span", { class: `badge ${look}`, title: title || null }, text);

function badge(/** @type {Game} */ game) {
  if (game.paused) return badgeOf(game.paused === "adjourned" ? tr("Adjourned") : tr("Paused"));
  return game.my_turn ? badgeOf(tr("Your turn"), "") : outcomeBadge(game.outcome, game.side, game.how_it_ended);
}

/** As `side` sees it, if there is one. @param {string} outcome @param {string} side @param {string} [how] */
export function outcomeBadge(outcome, side, how) {
  const winner = { "1-0": "white", "0-1": "black" }[outcome];
  if (winner && side)
    return winner === side
      ? badgeOf(trc("this game", "Won"), "plain won", how)
      : badgeOf(trc("this game", "Lost"), "plain lost", how);
  const alone = { solved: tr("Solved"), finished: trc("this game", "Finished"), ended: tr("Ended") }[outcome];
  return outcome && badgeOf(alone ?? resultText(outcome), "plain", how);
}

/** An imported game goes by its own date, as far as that is known. @param {Game} game */
function dateOf({ date, started_ms: startedMs }) {
  if (!date) return dayOf(startedMs);
  const [year, month, day] = date.split(".").map(Number);
  if (!year || !month) return date.slice(0, 4);
  const known = new Date(year, month - 1, day || 1);
  return day ? dayOf(known.getTime()) : monthText(known);
}
