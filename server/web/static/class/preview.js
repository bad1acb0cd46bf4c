// What would be made of a class list: who gets which id, and what becomes of every other row.

import { $, element, setText } from "../common/dom.js";
import { words } from "../words/class-list.js";
import { reasonOf } from "../words/refusals.js";

const MOST_ROWS_UNFOLDED = 5;

const { classList: said } = words;

export function clearPreview(summary, problem = "") {
  setText($("#summary"), summary);
  setText($("#problem"), problem);
  $("#remarks").replaceChildren();
  $("#people").hidden = $("#add").hidden = true;
}

export function drawPreview(reply) {
  if (reply.error) return clearPreview("", reasonOf(reply));
  const { people } = reply;
  const remarks = [
    reply.possible_header && element("p", { class: "warning" }, said.possibleHeader(reply.possible_header)),
    reply.guessed_encoding && element("p", { class: "warning" }, said.guessed),
    unusedRows(reply.problems, said.leftOut, "warning"),
    unusedRows(reply.passed_over, said.passedOver, "muted"),
  ];
  setText($("#problem"), "");
  setText($("#summary"), summaryOf(reply));
  setText($("#add"), said.add(people.length));
  $("#remarks").replaceChildren(...remarks.filter(Boolean));
  $("#people tbody").replaceChildren(...people.map(personRow));
  $("#people").hidden = $("#add").hidden = !people.length;
}

function summaryOf({ people, columns, id_column: idColumn, name_columns: nameColumns }) {
  const columnAt = (number) => columns.find((each) => each.number === number) ?? { number };
  const known = people.filter((person) => person.known).length;
  const source = idColumn ? said.takenIds(columnAt(idColumn)) : said.madeIds(nameColumns.map(columnAt));
  return [said.found(people.length), source, known && said.someKnown(known), said.notStored].filter(Boolean).join(" ");
}

function personRow({ id, real_name: realName, group, rating, known }) {
  const mark = known && element("span", { class: "badge plain" }, said.known);
  const cells = [[realName], [element("code", {}, id), " ", mark], [group], [rating]];
  return element("tr", {}, ...cells.map((parts) => element("td", {}, ...parts)));
}

function unusedRows(rows, heading, look) {
  if (!rows.length) return null;
  const items = rows.map((row) => element("li", {}, said.row(row, said.reasons[row.why] ?? said.reasons.other)));
  return element(
    "details",
    { class: look, open: rows.length <= MOST_ROWS_UNFOLDED && "" },
    element("summary", {}, heading(rows.length)),
    element("ul", { class: "small" }, ...items),
  );
}
