// The crosstable: by opponent for a round robin, by round for a Swiss, and game by game for an arena.

import { addressOf } from "../common/addresses.js";
import { $, element, setText } from "../common/dom.js";
import { cell, heading, Table } from "../common/table.js";
import { words } from "../words/tournament.js";
import { isUser, playerCell, pointsText, tieBreakCells, tieBreakHeadings } from "./tables.js";

const { tournament: said } = words;

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Each has its columns' names, and a row's games in one of them. */
const LAYOUTS = {
  swiss: {
    columns: ({ round }) => upTo(round),
    gamesIn: ({ games }, round) => games.filter((game) => game.round === round),
  },
  roundrobin: {
    columns: ({ crosstable }) => upTo(crosstable.length),
    gamesIn: ({ games, entrant }, _, other) =>
      other.entrant === entrant ? null : games.filter((game) => game.opponent_entrant === other.entrant),
  },
  arena: { columns: () => [""], gamesIn: ({ games }) => games },
};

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

export function showCrosstable(reply) {
  const { format, crosstable: rows } = reply;
  const { columns, gamesIn } = LAYOUTS[format];
  const names = columns(reply);
  // Players can share a rank, so only a row's place says who is meant.
  const places = new Map(rows.map(({ entrant }, index) => [entrant, index + 1]));
  const placed = (games) => games?.map((game) => ({ ...game, place: places.get(game.opponent_entrant) }));
  const headings = [
    heading("figure", said.rank),
    heading("", said.player),
    ...names.map((name) => heading("games", name)),
    heading("figure", said.points),
    ...tieBreakHeadings(rows),
  ];
  table.root.style.setProperty("--columns", names.length); // on paper they must all fit
  setText($("#legend"), said.legends[format]);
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

function mark(encounter, format) {
  const { game, opponent, place, side, points, played } = encounter;
  const isForfeit = opponent && !played && format !== "arena";
  const score = points === null ? "*" : isForfeit ? (points ? "+" : "−") : pointsText(points);
  const against = format === "swiss" && (opponent ? `${place}${said.sides[side]}` : said.hasBye);
  return element(
    game ? "a" : "span",
    { class: "person", href: game && addressOf("chess", game), title: said.encounter(encounter) },
    against && element("small", { class: "muted" }, `${against} `),
    score,
  );
}
