// The standings and a round's pairings.

import { addressOf, playerAddress } from "../common/addresses.js";
import { $, botMark, element, setText } from "../common/dom.js";
import { colourName, numberText, resultText } from "../common/format.js";
import { user } from "../common/shell.js";
import { cell, heading, Table } from "../common/table.js";
import { tr, trc } from "../common/words.js";

/** @typedef {Partial<Wire.StandingRow>} Player */

/** @type {Record<string, string>} */
const TIE_BREAKS = {
  "BH/C1": tr("Buchholz cut 1: the opponents' points, less the lowest"),
  BH: tr("Buchholz: the opponents' points"),
  SB: tr("Sonneborn-Berger: the points of beaten opponents, and half of those drawn with"),
  DE: tr("Direct encounter"),
  WIN: tr("Wins"),
  TPR: tr("Performance rating"),
};
const TITLES = { open: tr("Players"), running: tr("Standings"), finished: tr("Final standings") };

export const pointsText = (/** @type {number} */ points) => String(points).replace(/^0\.5$|\.5$/, "½");

/** A removed id may be someone else's by now. @param {Player} player */
export const isUser = ({ id, removed }) => id === user && !removed;

/** A bye has only one. @param {Wire.PairingRow} row */
export const playersOf = (row) =>
  [
    { id: row.white, removed: row.white_removed },
    { id: row.black, removed: row.black_removed },
  ].filter(({ id }) => id);

/** @param {Player} player */
export function playerCell({ id, removed, withdrawn, bot, bye_round: round }) {
  const shown = element("bdi", {}, id);
  const name = removed ? shown : element("a", { class: "person", href: playerAddress(id) }, shown);
  const note = removed ? tr("removed") : withdrawn ? tr("withdrawn") : round && tr("bye in round {round}", { round });
  return cell("who", name, bot && botMark(), note && element("small", { class: "muted" }, ` ${note}`));
}

export const tieBreakHeadings = (/** @type {Wire.StandingRow[]} */ rows) =>
  Object.keys(rows[0]?.tiebreaks ?? {}).map((name) => heading("figure tie", name, TIE_BREAKS[name]));

export const tieBreakCells = (/** @type {Wire.StandingRow} */ { tiebreaks }) =>
  Object.values(tiebreaks).map((value) => cell("figure tie muted", numberText(value, { useGrouping: false })));

export class Standings {
  /** @type {Table<Wire.StandingRow & { hasBegun: boolean, tools: boolean }>} */
  #table;

  /** @param {(row: Wire.StandingRow) => Element} [toolFor] gives the button for the end of a row */
  constructor(toolFor) {
    this.#table = new Table(
      $("#standings"),
      ({ entrant }) => entrant,
      (row) => [
        cell("figure muted", row.rank),
        playerCell(row),
        cell(`figure muted ${row.hasBegun ? "rating" : ""}`, row.rating),
        ...(row.hasBegun ? [cell("figure strong", pointsText(row.points)), ...tieBreakCells(row)] : []),
        row.tools && cell("figure tool", !row.removed && toolFor(row)),
      ],
    );
  }

  /** @param {Wire.StandingsTable} table */
  show({ state, standings }, tools = false) {
    const hasBegun = state !== "open";
    const headings = [
      heading("figure", "#"),
      heading("", tr("Player")),
      heading(`figure ${hasBegun ? "rating" : ""}`, tr("Rating")),
      ...(hasBegun ? [heading("figure", tr("Points")), ...tieBreakHeadings(standings)] : []),
      tools && cell("tool"),
    ];
    setText($("#standings-title"), standings.length ? TITLES[state] : tr("Nobody has joined yet."));
    this.#table.show(
      headings,
      standings.map((row) => ({ ...row, hasBegun, tools, look: isUser(row) && "own" })),
    );
  }
}

export class Pairings {
  /** @type {Table<Wire.PairingRow & { tools: boolean }>} */
  #table;

  /** @param {(row: Wire.PairingRow) => Element} [toolFor] */
  constructor(toolFor) {
    this.#table = new Table(
      $("#pairings"),
      ({ round, board }) => `${round} ${board}`,
      (row) => {
        const [white, black] = playersOf(row);
        return [
          cell("figure muted", black && row.board),
          playerCell(white),
          cell("middle strong", resultOf(row)),
          black ? playerCell(black) : cell("muted", tr("bye")),
          row.tools && cell("figure tool", black && toolFor(row)),
        ];
      },
    );
  }

  /** @param {Wire.PairingsTable} table */
  show({ format, round, pairings }, tools = false) {
    const headings = [
      heading("figure", "#", trc("its number in a round", "Board")),
      heading("side", colourName("white")),
      heading("middle", tr("Result")),
      heading("side", colourName("black")),
      tools && cell("tool"),
    ];
    $("#pairings").hidden = !pairings.length;
    setText($("#pairings-title"), format === "arena" ? tr("Games") : tr("Pairings of round {round}", { round }));
    this.#table.show(
      headings,
      pairings.map((row) => ({ ...row, tools, look: playersOf(row).some(isUser) && "own" })),
    );
  }
}

/** @param {Wire.PairingRow} row */
function resultOf({ game, result }) {
  if (!game) return resultText(result);
  const attributes = { href: addressOf("chess", game), class: result ? "person" : "running" };
  return element("a", attributes, result ? resultText(result) : trc("in place of a result", "playing"));
}
