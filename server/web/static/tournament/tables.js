// The standings and a round's pairings.

import { addressOf, playerAddress } from "../common/addresses.js";
import { $, botMark, element, setText } from "../common/dom.js";
import { user } from "../common/shell.js";
import { cell, heading, Table } from "../common/table.js";
import { resultText } from "../words/catalogue.js";
import { words } from "../words/tournament.js";

const { common, tournament: said } = words;

export const pointsText = (points) => String(points).replace(/^0\.5$|\.5$/, "½");

export function playerCell({ id, withdrawn, bot, bye_round: byeRound }) {
  const name = element("a", { class: "person", href: playerAddress(id) }, element("bdi", {}, id));
  const note = withdrawn ? said.withdrawn : byeRound && said.byeIn(byeRound);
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
      ({ id }) => id,
      (row) => [
        cell("figure muted", row.rank),
        playerCell(row),
        cell(`figure muted ${row.hasBegun ? "rating" : ""}`, row.rating),
        ...(row.hasBegun ? [cell("figure strong", pointsText(row.points)), ...tieBreakCells(row)] : []),
        row.tools && cell("figure tool", toolFor(row)),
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
      reply.standings.map((row) => ({ ...row, hasBegun, tools, look: row.id === user && "own" })),
    );
  }
}

export class Pairings {
  #table;

  constructor(toolFor) {
    this.#table = new Table(
      $("#pairings"),
      ({ game, white }) => game ?? `bye ${white}`,
      (row) => [
        cell("figure muted", row.game && row.board),
        playerCell({ id: row.white }),
        cell("middle strong", resultOf(row)),
        row.black ? playerCell({ id: row.black }) : cell("muted", said.hasBye),
        row.tools && cell("figure tool", row.game && toolFor(row)),
      ],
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
      pairings.map((row) => ({ ...row, tools, look: [row.white, row.black].includes(user) && "own" })),
    );
  }
}

function resultOf({ game, result }) {
  if (!game) return resultText(result);
  const attributes = { href: addressOf("chess", game), class: result ? "person" : "running" };
  return element("a", attributes, result ? resultText(result) : said.running);
}
