// One pupil's report for their parents. It fits one page, and names no other pupil, so it lists no games.

import { element } from "../common/dom.js";
import { dayOf } from "../common/format.js";
import { detailLine } from "../common/games.js";
import { cell, heading } from "../common/table.js";
import { tr, trc, trn } from "../common/words.js";
import { dayText, statusBadge } from "../homework/dates.js";
import { RatingChart } from "../player/chart.js";
import { calendar } from "./calendar.js";

// With a chart and a full calendar, so many fit on Letter paper, which is shorter than A4.
const MOST_PACKS = 18;

/** @param {Wire.PupilRecord} record */
export function sheet(record) {
  const { id, real_name: name, school, groups, record: tally } = record;
  const figures = [
    [record.provisional ? tr("Provisional rating") : tr("Rating"), record.rating],
    [tr("Games"), record.games],
    [tr("Won"), tally.won],
    [tr("Drawn"), tally.drawn],
    [tr("Lost"), tally.lost],
  ].map(([label, value]) => element("div", {}, element("dt", {}, label), element("dd", {}, value)));
  return element(
    "article",
    { class: "sheet card" },
    element(
      "header",
      {},
      element("h2", {}, element("bdi", {}, name ?? id)),
      element("p", { class: "muted" }, detailLine([...new Set([name && id, dayOf(Date.now()), school, ...groups])])),
    ),
    element("dl", { class: "figures" }, ...figures),
    record.rating_history.length > 0 && chart(record.rating_history),
    section(tr("Homework"), ...homework(record.homework)),
    section(tr("Days here"), ...calendar(record.days)),
  );
}

/** @type {(title: string, ...parts: import("../common/dom.js").Child[]) => Element} */
const section = (title, ...parts) => element("section", {}, element("h3", {}, title), ...parts);

function chart(/** @type {Wire.RatingPoint[]} */ games) {
  const root = element("div", { class: "chart", role: "img" });
  new RatingChart(root).show(games);
  const values = { count: games.length };
  return section(
    trn("Rating over the last {count} rated game", "Rating over the last {count} rated games", values),
    root,
  );
}

/** What is open comes first, and then the latest. @param {Wire.AssignedPack[]} packs */
function homework(packs) {
  if (!packs.length) return [element("p", { class: "muted" }, tr("No homework."))];
  const counts = {
    count: packs.length,
    done: packs.filter(({ next }) => !next).length,
    late: packs.filter(({ next, late }) => !next && late).length,
    overdue: packs.filter(({ overdue }) => overdue).length,
  };
  const summary = trn(
    "{count} pack: {done} done ({late} late), {overdue} overdue.",
    "{count} packs: {done} done ({late} late), {overdue} overdue.",
    counts,
  );
  const head = [
    tr("Pack"),
    trc("a heading over how many", "Solved"),
    tr("Due"),
    trc("the day on which it was", "Finished"),
    tr("Status"),
  ].map((text) => heading("", text));
  const body = element("tbody", {}, ...packs.slice(0, MOST_PACKS).map(packRow));
  return [
    element("p", { class: "muted" }, summary),
    element("table", { class: "packs" }, element("thead", {}, element("tr", {}, ...head)), body),
    packs.length > MOST_PACKS && element("p", { class: "muted" }, inShort(packs.slice(MOST_PACKS))),
  ];
}

function packRow(/** @type {Wire.AssignedPack} */ work) {
  const { pack, solved, total, due, finished_ms: finishedMs } = work;
  const texts = [tr("{solved} of {total}", { solved, total }), due && dayText(due), finishedMs && dayOf(finishedMs)];
  const cells = [element("bdi", {}, pack), ...texts, statusBadge(work) || trc("homework", "Open")].map((each) =>
    cell("", each),
  );
  return element("tr", {}, ...cells);
}

function inShort(/** @type {Wire.AssignedPack[]} */ packs) {
  const sum = (/** @type {"solved" | "total"} */ field) => packs.reduce((all, each) => all + each[field], 0);
  return trn(
    "And {count} more pack, with {solved} of {total} exercises solved.",
    "And {count} more packs, with {solved} of {total} exercises solved.",
    { count: packs.length, solved: sum("solved"), total: sum("total") },
  );
}
