// The crosstable: by opponent for a round robin, by round for a Swiss, and game by game for an arena.

import { addressOf } from "../common/addresses.js";
import { $, element, setText } from "../common/dom.js";
import { cell, heading, Table } from "../common/table.js";
import { tr, trc } from "../common/words.js";
import { isUser, playerCell, pointsText, tieBreakCells, tieBreakHeadings } from "./tables.js";

/** @typedef {Wire.CrosstableGame & { place: number }} Game `place` is the row of the opponent. */

const upTo = (/** @type {number} */ count) => Array.from({ length: count }, (_, index) => index + 1);

/**
 * Each has its columns' names, and a row's games in one of them. `other` is the row with that column's number.
 * @type {Record<Wire.Crosstable["format"], { legend: string, columns: (table: Wire.Crosstable) => (number | string)[],
 *   gamesIn: (row: Wire.CrosstableRow, column: number | string, other: Wire.CrosstableRow) => Wire.CrosstableGame[] }>}
 */
const LAYOUTS = {
  swiss: {
    legend: tr("Each round has the opponent's number, the colour and the result. + and − are forfeits."),
    columns: ({ round }) => upTo(round),
    gamesIn: ({ games }, round) => games.filter((game) => game.round === round),
  },
  roundrobin: {
    legend: tr("Each row has that player's results against the others. + and − are forfeits."),
    columns: ({ crosstable }) => upTo(crosstable.length),
    gamesIn: ({ games, entrant }, _, other) =>
      other.entrant === entrant ? null : games.filter((game) => game.opponent_entrant === other.entrant),
  },
  arena: {
    legend: tr("Each game's points. They are doubled after two wins in a row."),
    columns: () => [""],
    gamesIn: ({ games }) => games,
  },
};

/** @type {Table<Wire.CrosstableRow & { format: string, place: number, columns: Game[][] }>} */
const table = new Table(
  $("#crosstable"),
  ({ entrant }) => entrant,
  (row) => [
    cell("figure muted", row.place),
    playerCell(row),
    ...row.columns.map((games) =>
      games ? cell(`games ${row.format}`, ...games.map((game) => mark(game, row.format))) : cell("games self"),
    ),
    cell("figure strong", pointsText(row.points)),
    ...tieBreakCells(row),
  ],
);

export function showCrosstable(/** @type {Wire.Crosstable} */ reply) {
  const { format, crosstable: rows } = reply;
  const { legend, columns, gamesIn } = LAYOUTS[format];
  const names = columns(reply);
  // Players can share a rank, so only a row's place says who is meant.
  const places = new Map(rows.map(({ entrant }, index) => [entrant, index + 1]));
  const placed = (/** @type {Wire.CrosstableGame[]} */ games) =>
    games?.map((game) => ({ ...game, place: places.get(game.opponent_entrant) }));
  const headings = [
    heading("figure", "#"),
    heading("", tr("Player")),
    ...names.map((name) => heading("games", name)),
    heading("figure", tr("Points")),
    ...tieBreakHeadings(rows),
  ];
  table.root.style.setProperty("--columns", String(names.length)); // on paper they must all fit
  setText($("#legend"), legend);
  table.show(
    headings,
    rows.map((row) => ({
      ...row,
      format,
      place: places.get(row.entrant),
      columns: names.map((name, index) => placed(gamesIn(row, name, rows[index]))),
      look: isUser(row) && "own",
    })),
  );
}

/** @param {Game} encounter @param {string} format */
function mark({ game, opponent, place, side, points, played }, format) {
  const isForfeit = opponent && !played && format !== "arena";
  const score = points === null ? "*" : isForfeit ? (points ? "+" : "−") : pointsText(points);
  let [against, title] = [tr("bye"), tr("A bye")];
  if (side === "white") [against, title] = [place + trc("White", "w"), tr("White against {opponent}", { opponent })];
  if (side === "black") [against, title] = [place + trc("Black", "b"), tr("Black against {opponent}", { opponent })];
  return element(
    game ? "a" : "span",
    { class: "person", href: game && addressOf("chess", game), title },
    format === "swiss" && element("small", { class: "muted" }, `${against} `),
    score,
  );
}
