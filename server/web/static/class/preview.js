// What would be made of a class list: who gets which id, and what becomes of every other row.

import { $, element, fill, onClick, setText } from "../common/dom.js";
import { listed, reasonOf } from "../common/format.js";
import { Keyed } from "../common/keyed.js";
import { isOrganiser } from "../common/shell.js";
import { tr, trn } from "../common/words.js";
import { fold } from "../organising/fold.js";
import { groupRemarks, groupSizes } from "./groups.js";
import { PersonRow } from "./row.js";

const WHO_IS_WHO = ["clash", "namesake"];
const HAS_NEW_ID_AS_ANSWER = [...WHO_IS_WHO, "id-taken"];

/** What to do on this page, by a refusal's reason. @type {Record<string, string>} */
const ADVICE = {
  "column-needed": tr("Choose one under Ids or Names."),
  encoding: tr("If it is a text file, choose its own encoding under Encoding."),
};

export class Preview {
  #answers;
  #views;
  /** @type {Wire.ClassListPreview} */
  #reply = null;
  /** In the list's order. One that waits for an answer has a `why`. @type {Wire.ListedPerson[]} */
  #rows = [];

  /** @param {import("./answers.js").Answers} answers */
  constructor(answers) {
    this.#answers = answers;
    this.#views = new Keyed(
      $("#people"),
      (/** @type {Wire.ListedPerson} */ { line }) => line,
      (row) => new PersonRow(row, answers, () => this.#drawRows()),
    );
    const allMatches = () => this.#rows.flatMap(({ matches }) => matches);
    onClick("#all-same", () => answers.rest("same", allMatches()));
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

  clear(/** @type {string} */ summary, problem = "") {
    this.#rows = [];
    setText($("#summary"), summary);
    setText($("#problem"), problem);
    $("#remarks").replaceChildren();
    $("#people").hidden = $("#groups").hidden = $("#add").hidden = $("#questions").hidden = true;
  }

  /** @param {Wire.Answer<Wire.ClassListPreview>} reply */
  draw(reply) {
    if (reply.error?.reason === "class-needed") return this.clear(tr("Type the name of their class under Group."));
    if (reply.error) return this.clear("", `${reasonOf(reply)} ${ADVICE[reply.error.reason] ?? ""}`);
    const { possible_header: line, passed_over: passedOver } = reply;
    const unusable = reply.problems.filter((row) => !("matches" in row));
    const maybeHeading = tr("Line {line} is taken for a person. If it is a heading, say so under Headings.", { line });
    const notUnicode = tr("This file is not Unicode. If a name looks wrong, choose another encoding.");
    const closes = tr("Adding this list closes the server: from then on, only ids that exist can log in.");
    const hasTakenId = reply.problems.some((row) => "matches" in row && row.why === "id-taken");
    const taken = tr("A pupil who has an id from another teacher keeps it if an organiser adds them to your class.");
    const noId = trn("{count} row gets no id", "{count} rows get no id", { count: unusable.length });
    const passed = trn("{count} row passed over", "{count} rows passed over", { count: passedOver.length });
    fill(
      $("#remarks"),
      line && element("p", { class: "warning" }, maybeHeading),
      reply.guessed_encoding && element("p", { class: "warning" }, notUnicode),
      ...groupRemarks(reply),
      !isOrganiser && hasTakenId && element("p", { class: "muted" }, taken),
      fold(noId, unusable.map(unusedLine), "warning"),
      fold(passed, passedOver.map(unusedLine), "muted"),
      reply.closes && element("p", { class: "muted" }, closes),
    );
    this.#reply = reply;
    this.#rows = [...reply.people, ...reply.problems.filter((row) => "matches" in row)].sort((a, b) => a.line - b.line);
    setText($("#problem"), "");
    this.#drawRows();
  }

  /** Whether the people can be added. If not, it shows why. `seen` is the `matches` that the teacher has seen. */
  confirm(/** @type {string} */ seen) {
    const open = this.#rows.findIndex(({ line, why }) => why && !this.#answers.leftOut.has(line));
    if (open >= 0) this.#views.views[open].focus();
    else if (this.#rows.length && seen !== this.matches)
      setText($("#problem"), tr("Who is who has changed. Check the list, and add it then."));
    return open < 0 && seen === this.matches && this.people.length > 0;
  }

  /** The ticks must show at once that they have been reset, since Add goes by them. */
  clearAnswers() {
    this.#answers.clear();
    if (this.#rows.length) this.#drawRows();
  }

  #drawRows() {
    const { people } = this;
    const open = people.filter(({ why }) => why);
    this.#views.show(this.#rows);
    setText($("#summary"), summaryOf({ ...this.#reply, people }));
    setText($("#add"), trn("Add {count} person", "Add {count} people", { count: people.length }));
    setText(
      $("#questions p"),
      trn("{count} row needs an answer.", "{count} rows need an answer.", { count: open.length }),
    );
    $("#questions").hidden = !open.length;
    $("#all-same").hidden = open.filter(({ why }) => WHO_IS_WHO.includes(why)).length < 2;
    $("#all-new").hidden =
      open.filter(({ line, why }) => HAS_NEW_ID_AS_ANSWER.includes(why) && !this.#answers.typedId(line)).length < 2;
    setText($("#groups"), groupSizes(people, this.#reply.new_groups));
    $("#groups").hidden = !$("#groups").textContent;
    $("#people").hidden = !this.#rows.length;
    $("#people").classList.toggle("unrated", !this.#reply.rating_column);
    $("#add").hidden = !people.length;
  }
}

/** @param {Wire.ClassListPreview} preview */
function summaryOf({ people, columns, id_column: idColumn, name_columns: nameColumns }) {
  const labels = (idColumn ? [idColumn] : nameColumns).map((number) => {
    const heading = columns.find((each) => each.number === number)?.heading;
    return heading ? tr("“{text}”", { text: heading }) : String(number);
  });
  const which = { columns: listed(labels), count: labels.length };
  const count = people.filter((person) => person.known).length;
  const sentences = [
    trn("{count} person.", "{count} people.", { count: people.length }),
    idColumn
      ? tr("Ids are taken from column {columns}.", which)
      : trn(
          "Ids are made from the names in column {columns}.",
          "Ids are made from the names in columns {columns}.",
          which,
        ),
    count &&
      trn(
        "{count} id exists already, and keeps its games and any password.",
        "{count} ids exist already, and keep their games and any password.",
        { count },
      ),
    tr("Nothing is stored yet."),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Partial<Wire.UnusedRow>} row */
const unusedLine = ({ line, text, explanation }) =>
  tr("Line {line}, “{text}”: {explanation}", { line, text, explanation });
