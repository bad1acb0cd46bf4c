// The user's own homework, with what is due first at the top.

import { packAddress } from "../common/addresses.js";
import { $, element } from "../common/dom.js";
import { detailLine } from "../common/games.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { tr } from "../common/words.js";
import { dueText, statusBadge } from "../homework/dates.js";

const list = new List($("#homework"), "", (/** @type {Wire.AssignedPack} */ task) => {
  const { pack, solved, total, next } = task;
  const address = packAddress(task);
  const onward =
    next && element("a", { class: "button small primary", href: address }, solved ? tr("Go on") : tr("Start"));
  const bar = element("progress", { max: total, value: solved, "aria-hidden": true });
  const details = detailLine([tr("{solved} of {total} solved", { solved, total }), next && dueText(task)]);
  return row(pack, details, address, statusBadge(task) || bar, onward);
});

link.follow("list-homework", {}, ({ homework }) => {
  list.show(homework);
  $("#homework").hidden = !homework.length;
});
