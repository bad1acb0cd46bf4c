// The user's own homework.

import { packAddress } from "../common/addresses.js";
import { $, element } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { tr } from "../common/words.js";

const list = new List($("#homework"), "", (/** @type {Wire.AssignedPack} */ task) => {
  const { pack, solved, total, next } = task;
  const address = packAddress(task);
  const onward = next
    ? element("a", { class: "button small primary", href: address }, solved ? tr("Go on") : tr("Start"))
    : element("span", { class: "badge plain won" }, tr("Done"));
  const bar = element("progress", { max: total, value: solved, "aria-hidden": true });
  return row(pack, tr("{solved} of {total} solved", { solved, total }), address, bar, onward);
});

link.follow("list-homework", {}, ({ homework }) => {
  list.show(homework.sort((one, other) => Number(!one.next) - Number(!other.next)));
  $("#homework").hidden = !homework.length;
});
