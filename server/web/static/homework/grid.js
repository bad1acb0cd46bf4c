// Pupils against exercises. A cell opens to show what was tried.

import { diagram } from "../chess/diagram.js";
import { idWords, quoted } from "../common/commands.js";
import { $, button, element } from "../common/dom.js";
import { closeRow, openDialog, optionsOf } from "../common/forms.js";
import { attempt } from "../common/messages.js";
import { cell, heading, Table } from "../common/table.js";
import { MapView } from "../sokoban/map.js";
import { words } from "../words/packs.js";

const COLUMNS = 50;
const NOT_REACHED = ".";
const BROKEN = "x";

const { homework: said } = words;
const range = $("#range");

let shown = null;

const table = new Table(
  $("#grid"),
  ({ id }) => id,
  (row) => [
    element("th", { class: "pupil", scope: "row", title: row.id }, element("bdi", {}, row.name)),
    cell("figure strong", row.solved),
    cell("figure muted", row.wrong),
    ...[...row.marks].map((mark, index) => cell("work", markOf(row, mark, row.first + index))),
    cell("rest"),
  ],
);

/** With the reply to `progress`. */
export function showGrid(reply) {
  const { pack, size, progress } = reply;
  if (pack !== shown?.pack || size !== shown.size) offerRanges(size);
  shown = reply;
  const first = Number(range.value) || 1;
  const numbers = Array.from({ length: Math.min(COLUMNS, size - first + 1) }, (_, index) => first + index);
  const rows = progress.map(({ id, real_name: realName, solved, wrong, marks }) => {
    const inRange = marks.slice(first - 1, first - 1 + numbers.length).padEnd(numbers.length, NOT_REACHED);
    return { id, name: realName ?? id, solved, wrong, pack, first, marks: inRange };
  });
  const counts = [heading("figure", said.solved), heading("figure", said.wrong)];
  table.show(
    [heading("pupil", said.pupil), ...counts, ...numbers.map((number) => heading("work", number)), cell("rest")],
    rows.sort((one, other) => one.name.localeCompare(other.name)),
  );
  $("#work footer").hidden = !rows.length;
}

function offerRanges(size) {
  const firsts = Array.from({ length: Math.ceil(size / COLUMNS) }, (_, index) => index * COLUMNS + 1);
  const options = firsts.map((first) => [first, said.rangeName(first, Math.min(first + COLUMNS - 1, size))]);
  range.replaceChildren(...optionsOf(options));
  range.hidden = firsts.length < 2;
}

function markOf(row, mark, number) {
  const [sign, meaning] = said.marks[mark];
  const attributes = { class: "mark", "data-mark": mark, title: meaning };
  if ([NOT_REACHED, BROKEN].includes(mark)) return element("span", attributes, sign);
  return button(sign, () => openCell(row, number), {
    ...attributes,
    "aria-label": said.cell(row.name, number, meaning),
  });
}

async function openCell({ pack, id, name }, number) {
  const reply = await attempt(`tries ${quoted(pack)} ${idWords(id)} ${number}`);
  if (reply.error) return;
  const tried = reply.tried.map(({ outcome, what }) =>
    element("li", { class: outcome }, what ? `${said.outcomes[outcome]}: ${what}` : said.outcomes[outcome]),
  );
  openDialog(
    "tries",
    said.cellTitle(name, number),
    reply.fen ? diagram(reply.fen, reply.last_move) : mapOf(reply.map),
    reply.task && element("p", {}, reply.task),
    reply.solution && element("p", { class: "muted" }, said.solution(reply.solution)),
    tried.length ? element("ol", {}, ...tried) : element("p", {}, said.untried),
    reply.unlisted > 0 && element("p", { class: "muted" }, said.unlisted(reply.unlisted)),
    closeRow(),
  );
}

function mapOf(rows) {
  const root = element("div", { class: "map" });
  new MapView(root).draw(rows);
  return element("div", { class: "yard" }, root);
}

range.addEventListener("change", () => showGrid(shown));
for (const [mark, [sign, meaning]] of Object.entries(said.marks)) {
  const sample = element("span", { class: "mark", "data-mark": mark }, sign);
  if (mark !== BROKEN) $("#legend").append(element("li", {}, sample, meaning));
}
