// Due days, and how work stands against them.

import { element } from "../common/dom.js";
import { dayOf } from "../common/format.js";
import { tr, trc, trn } from "../common/words.js";

/** @typedef {Pick<Wire.AssignedPack, "solved" | "total" | "due" | "overdue" | "late">} Work */

/** A day as the server writes it, 2027-01-15, is that day in every time zone. @param {string} day */
export const dayText = (day) => dayOf(new Date(`${day}T12:00`).getTime());

/** Minutes ahead of UTC. */
export const zoneAt = (moment = new Date()) => -Math.round(moment.getTimezoneOffset());

/** A request's fields for a day, which is to end at this device's midnight. @param {string} day */
export const dueFields = (day) => ({ due: day || null, zone_minutes: day ? zoneAt(new Date(`${day}T23:59`)) : null });

export const dueText = (/** @type {{ due: string }} */ { due }) => due && tr("due {day}", { day: dayText(due) });

export const lateText = (/** @type {Work} */ { late: count }) =>
  count > 0 && trn("{count} solved late", "{count} solved late", { count });

/** Nothing while it is open and in time. @param {Work} work */
export function statusBadge({ solved, total, overdue, late }) {
  if (solved < total) return overdue && element("span", { class: "badge plain lost" }, tr("Overdue"));
  return element(
    "span",
    { class: late ? "badge plain" : "badge plain won" },
    late ? tr("Done late") : trc("homework", "Done"),
  );
}
