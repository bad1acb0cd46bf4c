// The standings and a round's pairings.

import { addressOf, playerAddress } from "../common/addresses.js";
import { $, botMark, element, setText } from "../common/dom.js";
import { user } from "../common/shell.js";
import { cell, heading, Table } from "../common/table.js";
import { resultText } from "../words/catalogue.js";
import { words } from "../words/tournament.js";

const { common, tournament: said } = words;

export const pointsText = (points) => String(points).replace(/^0\.5$|\.5$/, "½");

/** A removed id may be someone else's by now. */
export const isUser = ({ id, removed }) => id === user && !removed;

/** The players of a row of the pairings. A bye has only one. */
export const playersOf = (board) =>
  ["white", "black"]
    .filter((side) => board[side])
    .map((side) => ({ id: board[side], removed: board[`${side}_removed`] }));

export function playerCell({ id, removed, withdrawn, bot, bye_round: byeRound }) {
  const shown = element("bdi", {}, id);
  const name = removed ? shown : element("a", { class: "person", href: playerAddress(id) }, shown);
  const note = removed ? said.removed : withdrawn ? said.withdrawn : byeRound && said.byeIn(byeRound);
  return cell("who", name, bot && botMark(), note && element("small", { class: "muted" }, ` ${note}`));
}

export const tieBreakHeadings = (rows) =>
  Object.keys(rows[0]?.tiebreaks ?? {}).map((name) => heading("figure tie", name, said.tieBreaks[name]));

export const tieBreakCells = ({ tiebreaks }) =>
  Object.values(tiebreaks).map((value) => cell("figure tie muted", value));

/** `toolFor(row)` may give a button for the end of a row. It is asked again when `tools` changes. */
export class Standings {
  #table;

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

  show(reply, tools = false) {
    const hasBegun = reply.state !== "open";
    const headings = [
      heading("figure", said.rank),
      heading("", said.player),
      heading(`figure ${hasBegun ? "rating" : ""}`, said.rating),
      ...(hasBegun ? [heading("figure", said.points), ...tieBreakHeadings(reply.standings)] : []),
      tools && cell("tool"),
    ];
    setText($("#standings-title"), reply.standings.length ? said.standingsTitle(reply) : said.nobody);
    this.#table.show(
      headings,
      reply.standings.map((row) => ({ ...row, hasBegun, tools, look: isUser(row) && "own" })),
    );
  }
}

export class Pairings {
  #table;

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
          black ? playerCell(black) : cell("muted", said.hasBye),
          row.tools && cell("figure tool", black && toolFor(row)),
        ];
      },
    );
  }

  /** `shown` is the tournament's overview. */
  show({ round, pairings }, shown, tools = false) {
    const headings = [
      heading("figure", said.rank, said.board),
      heading("side", common.colours.white),
      heading("middle", said.result),
      heading("side", common.colours.black),
      tools && cell("tool"),
    ];
    $("#pairings").hidden = !pairings.length;
    setText($("#pairings-title"), said.pairingsTitle(shown, round));
    this.#table.show(
      headings,
      pairings.map((row) => ({ ...row, tools, look: playersOf(row).some(isUser) && "own" })),
    );
  }
}

function resultOf({ game, result }) {
  if (!game) return resultText(result);
  const attributes = { href: addressOf("chess", game), class: result ? "person" : "running" };
  return element("a", attributes, result ? resultText(result) : said.running);
}
