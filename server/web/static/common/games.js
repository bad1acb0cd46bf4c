// Lists of games: fetching them page by page, and wording each.

import { dayOf } from "../words/catalogue.js";
import { words } from "../words/games.js";
import { addressOf } from "./addresses.js";
import { button, element } from "./dom.js";
import { link } from "./link.js";
import { List, row } from "./lists.js";
import { attempt, confirmed } from "./messages.js";
import { recall, remember } from "./place.js";

const { common, games: said } = words;

/** What `command` lists, as far as the user has unfolded it. `arrange` may sort those games, or leave some out. */
export class GameList extends List {
  /** As the server gave them. */
  games = [];
  #arrange;
  #key;
  #latest = null;

  constructor(parent, whenEmpty, command, { makeRow = gameRow, arrange = (games) => games } = {}) {
    super(parent, whenEmpty, makeRow);
    this.command = command;
    this.#arrange = arrange;
    this.#key = `rows of ${parent.id}`;
    this.shown = recall(this.#key) ?? this.shown;
  }

  /**
   * Always from the newest on: older pages that were kept would leave a gap once new games push the first along.
   * Resolves with the last reply, or with null if a later call has overtaken this one.
   */
  async refresh() {
    const call = Symbol();
    this.#latest = call;
    const games = [];
    let reply;
    do {
      reply = await link.ask(reply ? `${this.command} before ${games.at(-1).number}` : this.command);
      if (this.#latest !== call) return null;
      if (reply.error) return reply;
      games.push(...(reply.games ?? reply.running_games));
    } while (reply.more && this.#arrange(games).length < this.shown);
    this.games = games;
    this.show(this.#arrange(games), reply.more);
    return reply;
  }

  async unfold() {
    await super.unfold();
    remember(this.#key, this.shown);
    if (this.#arrange(this.games).length < this.shown) await this.refresh();
  }

  fold() {
    super.fold();
    remember(this.#key, this.shown);
  }
}

export const isMyTurn = (game) => Boolean(game.my_turn) && !game.paused;

export const opponentIn = ({ players, side }) => players[side === "white" ? 1 : 0];

/** For a game that `games` or `watch` lists. */
export function gameRow(game, ...beside) {
  const [title, ...facts] = describe(game);
  const details = [
    game.name && title,
    ...facts,
    game.my_turn === false && !game.paused && said.waiting,
    game.started_ms && dateOf(game),
    common.game(game.number).replace(" ", "\u00a0"),
  ];
  const detail = details.filter(Boolean).join(" · ");
  return row(game.name ?? title, detail, addressOf(game.kind, game.number), badge(game), ...beside);
}

/** With a button that deletes the game, unless it is someone else's too. */
export function deletableRow(game, whenDeleted) {
  async function remove() {
    if (!(await confirmed(said.removeQuestion(game.number), said.remove, game.name ?? describe(game)[0]))) return;
    await attempt(`delete ${game.number}`);
    await whenDeleted();
  }
  const attributes = { class: "quiet small", "aria-label": said.removeGame(game.number) };
  return gameRow(game, game.steps !== null && button(said.remove, remove, attributes));
}

/** Its title, and then what else sets it apart. */
function describe({ kind, title, players, side, setup, imported, event }) {
  const [white, black] = players.map((name, seat) =>
    setup.bots?.includes(seat ? "black" : "white") ? said.bot(name) : name,
  );
  const rules = setup.rules !== "standard" && common.rules[setup.rules === "chess960" ? 960 : setup.rules];
  if (imported) return [common.versus({ white, black }), event, said.imported];
  if (setup.computer) return [said.computer(setup.computer), setup.clock, rules];
  if (players.length === 2) {
    const heading = side
      ? said.against(opponentIn({ players: [white, black], side }))
      : common.versus({ white, black });
    const clock = setup.clock ?? words.terms.noClock;
    return [heading, kind !== "chess" && kind, clock, setup.rated && words.terms.rated, rules];
  }
  if (kind === "puzzle") return [said.puzzles(setup.pack), setup.puzzle > 1 && said.fromPuzzle(setup.puzzle)];
  if (setup.pack) return [said.sokoban(setup.pack), setup.level > 1 && said.fromLevel(setup.level)];
  if (setup.cars) return [said.race(setup.cars)];
  return kind === "chess" ? [said.solo, rules] : [title, kind];
}

const badgeOf = (text, look) => text && element("span", { class: `badge ${look}` }, text);

function badge(game) {
  if (game.paused) return badgeOf(said.paused[game.paused], "plain");
  return game.my_turn ? badgeOf(common.yourTurn, "") : outcomeBadge(game.outcome, game.side);
}

/** As `side` sees it, if there is one. */
export function outcomeBadge(outcome, side) {
  const winner = { "1-0": "white", "0-1": "black" }[outcome];
  if (!winner || !side) return badgeOf(said.outcomes[outcome], "plain");
  return winner === side ? badgeOf(said.outcomes.won, "plain won") : badgeOf(said.outcomes.lost, "plain lost");
}

/** An imported game goes by its own date, as far as that is known. */
function dateOf({ date, started_ms: startedMs }) {
  if (!date) return dayOf(startedMs);
  const [year, month, day] = date.split(".").map(Number);
  if (!year || !month) return date.slice(0, 4);
  const parts = { year: "numeric", month: "short", day: day ? "numeric" : undefined };
  return new Date(year, month - 1, day || 1).toLocaleDateString(undefined, parts);
}
