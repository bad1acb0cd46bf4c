// The days on which someone was here, as a row for each month.

import { element } from "../common/dom.js";
import { monthText } from "../common/format.js";
import { tr, trn } from "../common/words.js";
import { dayText } from "../homework/dates.js";

const MONTHS = 12;
const DAYS = Array.from({ length: 31 }, (_, index) => index + 1);

const twoDigits = (/** @type {number} */ number) => String(number).padStart(2, "0");
const monthOf = (/** @type {Date} */ date) => `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}`;

/** A sentence about all of them, and a table of the last year's. @param {string[]} days oldest first */
export function calendar(days) {
  if (!days.length) return [element("p", { class: "muted" }, tr("Not here yet."))];
  const [first, last] = [days[0], days.at(-1)].map(dayText);
  const values = { count: days.length, first, last };
  const summary = trn("{count} day: {last}.", "{count} days, from {first} to {last}.", values);
  const end = new Date(`${days.at(-1)}T12:00`);
  const months = Array.from({ length: MONTHS }, (_, back) => new Date(end.getFullYear(), end.getMonth() - back));
  const here = new Set(days);
  const rows = months.filter((month) => monthOf(month) >= days[0].slice(0, 7)).map((month) => monthRow(month, here));
  const head = element("tr", {}, element("td"), ...DAYS.map((day) => element("th", { scope: "col" }, day)));
  const body = element("tbody", {}, ...rows.reverse());
  return [
    element("p", { class: "muted" }, summary),
    element("table", { class: "calendar" }, element("thead", {}, head), body),
  ];
}

/** @param {Date} month @param {Set<string>} here */
function monthRow(month, here) {
  const length = new Date(month.getFullYear(), month.getMonth() + 1, 0).getDate();
  const cells = DAYS.slice(0, length).map((number) => {
    const day = `${monthOf(month)}-${twoDigits(number)}`;
    return here.has(day) ? element("td", { title: dayText(day) }, "●") : element("td");
  });
  return element("tr", {}, element("th", { scope: "row" }, monthText(month)), ...cells);
}
