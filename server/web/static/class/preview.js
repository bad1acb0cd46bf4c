// What would be made of a class list: who gets which id, and what becomes of every other row.

import { $, element, onClick, setText } from "../common/dom.js";
import { Keyed } from "../common/keyed.js";
import { words } from "../words/class-list.js";
import { reasonOf } from "../words/refusals.js";
import { PersonRow } from "./row.js";

const MOST_ROWS_UNFOLDED = 5;
const WHO_IS_WHO = ["clash", "namesake"];

const { classList: said } = words;

export class Preview {
  #answers;
  #views;
  #reply = null;
  /** In the list's order. One that waits for an answer has a `why`. */
  #rows = [];

  constructor(answers) {
    this.#answers = answers;
    this.#views = new Keyed(
      $("#people"),
      ({ line }) => line,
      (row) => new PersonRow(row, answers, () => this.#drawRows()),
    );
    onClick("#all-same", () =>
      answers.rest(
        "same",
        this.#rows.flatMap(({ matches }) => matches),
      ),
    );
    onClick("#all-new", () => answers.rest("new"));
  }

  /** Those who are ticked. */
  get people() {
    return this.#rows.filter(({ line }) => !this.#answers.leftOut.has(line));
  }

  /** Who is taken for whom, in a form that can be compared. */
  get matches() {
    return JSON.stringify(this.people.filter(({ known }) => known).map(({ line, id }) => [line, id]));
  }

  clear(summary, problem = "") {
    this.#rows = [];
    setText($("#summary"), summary);
    setText($("#problem"), problem);
    $("#remarks").replaceChildren();
    $("#people").hidden = $("#add").hidden = $("#questions").hidden = true;
  }

  draw(reply) {
    if (reply.error) return this.clear("", reasonOf(reply));
    const unusable = reply.problems.filter(({ matches }) => !matches);
    const remarks = [
      reply.possible_header && element("p", { class: "warning" }, said.possibleHeader(reply.possible_header)),
      reply.guessed_encoding && element("p", { class: "warning" }, said.guessed),
      unusedRows(unusable, said.leftOut, "warning"),
      unusedRows(reply.passed_over, said.passedOver, "muted"),
      reply.closes && element("p", { class: "muted" }, said.willClose),
    ];
    this.#reply = reply;
    this.#rows = [...reply.people, ...reply.problems.filter(({ matches }) => matches)].sort((a, b) => a.line - b.line);
    setText($("#problem"), "");
    $("#remarks").replaceChildren(...remarks.filter(Boolean));
    this.#drawRows();
  }

  /** Whether the people can be added. If not, it shows why. `seen` is the `matches` that the teacher has seen. */
  confirm(seen) {
    const open = this.#rows.findIndex(({ line, why }) => why && !this.#answers.leftOut.has(line));
    if (open >= 0) this.#views.views[open].focus();
    else if (this.#rows.length && seen !== this.matches) setText($("#problem"), said.changed);
    return open < 0 && seen === this.matches && this.people.length > 0;
  }

  #drawRows() {
    const { people } = this;
    const open = people.filter(({ why }) => why);
    this.#views.show(this.#rows);
    setText($("#summary"), summaryOf({ ...this.#reply, people }));
    setText($("#add"), said.add(people.length));
    setText($("#questions p"), said.questions(open.length));
    $("#questions").hidden = !open.length;
    $("#all-same").hidden = $("#all-new").hidden = open.filter(({ why }) => WHO_IS_WHO.includes(why)).length < 2;
    $("#people").hidden = !this.#rows.length;
    $("#add").hidden = !people.length;
  }
}

function summaryOf({ people, columns, id_column: idColumn, name_columns: nameColumns }) {
  const columnAt = (number) => columns.find((each) => each.number === number) ?? { number };
  const known = people.filter((person) => person.known).length;
  const source = idColumn ? said.takenIds(columnAt(idColumn)) : said.madeIds(nameColumns.map(columnAt));
  return [said.found(people.length), source, known && said.someKnown(known), said.notStored].filter(Boolean).join(" ");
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
