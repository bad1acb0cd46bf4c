// The user's own homework.

import { packAddress } from "../common/addresses.js";
import { $, element } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { words } from "../words/home.js";

const { home } = words;

const list = new List($("#homework"), "", (task) => {
  const { pack, solved, total, next } = task;
  const address = packAddress(task);
  const onward = next
    ? element("a", { class: "button small primary", href: address }, solved ? home.goOn : words.common.start)
    : element("span", { class: "badge plain won" }, home.done);
  const bar = element("progress", { max: total, value: solved, "aria-hidden": true });
  return row(pack, home.solvedOf(task), address, bar, onward);
});

export async function refreshHomework() {
  const { homework } = await link.ask("homework");
  if (!homework) return;
  list.show(homework.sort((one, other) => !one.next - !other.next));
  $("#homework").hidden = !homework.length;
}

link.on("homework", refreshHomework);
