// Pupils against exercises. A cell opens to show what was tried.

import { diagram } from "../board/diagram.js";
import { withFigures } from "../board/notation.js";
import { squaresOf } from "../board/position.js";
import { $, button, element } from "../common/dom.js";
import { alphabetically } from "../common/format.js";
import { closeRow, openDialog, optionsOf } from "../common/forms.js";
import { attempt } from "../common/messages.js";
import { cell, heading, Table } from "../common/table.js";
import { tr, trc, trn } from "../common/words.js";
import { MapView } from "../sokoban/map.js";
import { dueText, statusBadge } from "./dates.js";

const COLUMNS = 50;
const NOT_REACHED = ".";
const BROKEN = "x";
const LATE = tr("after the due day");
/** By the server's mark: a sign, and what it means. @type {Record<string, [string, string]>} */
const MARKS = {
  "+": ["✓", tr("solved at once")],
  o: ["○", tr("solved after tries or a hint")],
  c: ["=", tr("solved after seeing the solution")],
  s: ["»", tr("skipped")],
  "?": ["✗", tr("tried")],
  h: ["?", tr("only took a hint")],
  b: ["…", tr("begun")],
  [NOT_REACHED]: ["", tr("not reached")],
  [BROKEN]: ["–", tr("broken")],
};
const OUTCOMES = {
  begun: tr("Began it"),
  right: trc("an answer", "Right"),
  wrong: tr("Wrong"),
  hint: tr("Asked for a hint"),
  skipped: tr("Asked for the solution"),
  solved: tr("Solved"),
};

/** With the marks that are on show, from exercise `first`. @typedef {Wire.ProgressRow & { name: string, pack: string, first: number, isDated: boolean }} Row */
/** @typedef {Partial<Wire.PuzzlePicture & Wire.PuzzleSolution & Wire.SokobanPicture & Wire.LessonPicture>} Picture */

const range = $("#range");

/** @type {Wire.Progress} */
let shown = null;

const table = new Table(
  $("#grid"),
  (/** @type {Row} */ { id }) => id,
  (row) => [
    element("th", { class: "pupil", scope: "row", title: row.id }, element("bdi", {}, row.name)),
    cell("figure strong", row.solved),
    cell("figure muted", row.wrong),
    row.isDated && cell("figure", statusBadge(row) || element("span", { class: "muted small" }, dueText(row))),
    ...[...row.marks].map((mark, index) => cell("work", markOf(row, mark, row.first + index))),
    cell("rest"),
  ],
);

export function showGrid(/** @type {Wire.Progress} */ reply) {
  const { pack, size, progress } = reply;
  if (pack !== shown?.pack || size !== shown.size) offerRanges(size);
  shown = reply;
  const first = Number(range.value) || 1;
  const numbers = Array.from({ length: Math.min(COLUMNS, size - first + 1) }, (_, index) => first + index);
  const isDated = progress.some(({ due }) => due);
  const names = progress.map((row) => row.real_name);
  const rows = progress.map((row) => {
    const { id, real_name: name } = row;
    const label = name && names.indexOf(name) !== names.lastIndexOf(name) ? `${name} (${id})` : (name ?? id);
    const marks = row.marks.slice(first - 1, first - 1 + numbers.length).padEnd(numbers.length, NOT_REACHED);
    return { ...row, name: label, pack, first, marks, isDated };
  });
  const counts = [
    heading("figure", trc("a heading over how many", "Solved")),
    heading("figure", trc("a heading over how many", "Wrong")),
    isDated && heading("figure", tr("Status")),
  ];
  table.show(
    [heading("pupil", tr("Pupil")), ...counts, ...numbers.map((number) => heading("work", number)), cell("rest")],
    rows.sort((one, other) => alphabetically(one.name, other.name)),
  );
  $("#work footer").hidden = !rows.length;
}

function offerRanges(/** @type {number} */ size) {
  const firsts = Array.from({ length: Math.ceil(size / COLUMNS) }, (_, index) => index * COLUMNS + 1);
  const options = firsts.map((first) => {
    return [first, tr("{first} to {last}", { first, last: Math.min(first + COLUMNS - 1, size) })];
  });
  range.replaceChildren(...optionsOf(options));
  range.hidden = firsts.length < 2;
}

/** @param {Row} row @param {string} mark @param {number} number */
function markOf(row, mark, number) {
  const isLate = row.late_exercises.includes(number);
  const [sign, how] = MARKS[mark];
  const meaning = isLate ? `${how} · ${LATE}` : how;
  const attributes = { class: isLate ? "mark late" : "mark", "data-mark": mark, title: meaning };
  if ([NOT_REACHED, BROKEN].includes(mark)) return element("span", attributes, sign);
  return button(sign, () => openCell(row, number), {
    ...attributes,
    "aria-label": `${cellName(row, number)}: ${meaning}`,
  });
}

/** @type {(row: Row, number: number) => string} */
const cellName = ({ name }, number) => tr("{name}, exercise {number}", { name, number });

/** @param {Row} row @param {number} exercise */
async function openCell(row, exercise) {
  const reply = await attempt("read-tries", { pack: row.pack, id: row.id, exercise });
  if (reply.error) return;
  const picture = /** @type {Picture} */ (reply.picture);
  const moves = picture.solution?.map(({ san }) => san).join(" ");
  const tried = reply.tried.map(({ outcome, what }) =>
    element("li", { class: outcome }, withFigures(what ? `${OUTCOMES[outcome]}: ${what}` : OUTCOMES[outcome])),
  );
  const unlisted = trn(
    "And {count} more, of which only the count is kept.",
    "And {count} more, of which only the count is kept.",
    { count: reply.unlisted },
  );
  openDialog(
    "tries",
    cellName(row, exercise),
    picture.fen ? boardOf(picture) : picture.map && mapOf(picture.map),
    picture.task && element("p", { dir: "auto" }, picture.task),
    moves && element("p", { class: "muted" }, withFigures(tr("The solution: {moves}", { moves }))),
    tried.length ? element("ol", {}, ...tried) : element("p", {}, tr("Not tried yet.")),
    reply.unlisted > 0 && element("p", { class: "muted" }, unlisted),
    closeRow(),
  );
}

/** An exercise of the course also has its stars, and its answer as arrows. */
function boardOf(/** @type {Picture} */ { fen, last_move: last, stars, solution }) {
  if (!stars) return diagram(fen, last);
  const shapes = solution.map(({ move }) => squaresOf(move)).map(([from, to]) => ({ from, to }));
  return diagram(fen, last, { marks: { star: stars, last: squaresOf(last) }, shapes });
}

function mapOf(/** @type {string[]} */ rows) {
  const root = element("div", { class: "map" });
  new MapView(root).draw(rows);
  return element("div", { class: "yard" }, root);
}

range.addEventListener("change", () => showGrid(shown));
for (const [mark, [sign, meaning]] of Object.entries(MARKS)) {
  const sample = element("span", { class: "mark", "data-mark": mark }, sign);
  if (mark !== BROKEN) $("#legend").append(element("li", {}, sample, meaning));
}
$("#legend").append(element("li", {}, element("span", { class: "mark late" }), LATE));
