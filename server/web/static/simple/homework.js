// The homework's picture leads into the first pack that is open. If there are several, each has a row too.

import { packAddress } from "../common/addresses.js";
import { $, element, fill } from "../common/dom.js";
import { link } from "../common/link.js";
import { tr, trc } from "../common/words.js";
import { tick } from "./pictures.js";

/** @param {{ solved: number, total: number }} work */
function progress({ solved, total }) {
  if (solved >= total) return element("span", { class: "state" }, tick(), trc("homework", "Done"));
  const label = tr("{solved} of {total} solved", { solved, total });
  return element(
    "span",
    { class: "state" },
    element("progress", { max: total, value: solved, "aria-label": label }),
    element("span", { "aria-hidden": true }, `${solved}/${total}`),
  );
}

/** @param {Wire.AssignedPack} task */
const packRow = (task) =>
  element(
    "li",
    {},
    element("a", { class: "tile homework", href: packAddress(task) }, element("bdi", {}, task.pack), progress(task)),
  );

link.follow("list-homework", {}, ({ homework }) => {
  const open = homework.filter((task) => task.next);
  const first = open[0] ?? homework[0];
  if (first) $("#homework").href = packAddress(first);
  else $("#homework").removeAttribute("href");
  fill($("#homework-state"), first ? progress(first) : element("span", { class: "state" }, tr("Nothing to do")));
  const rows = homework.length > 1 ? [...open, ...homework.filter((task) => !task.next)] : [];
  fill($("#packs"), ...rows.map(packRow));
});
