// Where a class's marks are.

import { zoneAt } from "../homework/dates.js";

export const marksAddress = (/** @type {string} */ group) =>
  `/marks.csv?${new URLSearchParams({ group, zone_minutes: String(zoneAt()) })}`;
