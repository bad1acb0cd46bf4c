// Giving a pack to classes and pupils, taking it away, and each class's due date.

import { $, button, element, fill } from "../common/dom.js";
import { listed, reasonOf } from "../common/format.js";
import { field, openForm } from "../common/forms.js";
import { detailLine } from "../common/games.js";
import { link } from "../common/link.js";
import { toast } from "../common/messages.js";
import { tr } from "../common/words.js";
import { openNaming } from "../organising/naming.js";
import { dueFields, dueText } from "./dates.js";

const dueField = (value = "") =>
  field(tr("Due by the end of (optional)"), { name: "due", type: "date", min: "2000-01-01", max: "2999-12-31", value });

/** Resolves with why it was refused, if it was. @param {Wire.Assign} request */
export async function assign(request) {
  const reply = await link.request("assign", request);
  if (reply.error) return reasonOf(reply);
  const names = listed(request.people.ids?.length ? reply.changed : reply.groups, 3);
  if (request.assigned) toast(tr("It is homework for {names}.", { names }));
  else if (!reply.kept.length) toast(tr("It is no longer homework for {names}.", { names }));
  else toast(tr("Another class or teacher has set it too, so it stays for {names}.", { names: listed(reply.kept, 3) }));
}

/** @param {string} pack @param {boolean} assigned @param {{ names: string[], name: string }} group */
export function askWhom(pack, assigned, group) {
  openNaming({
    title: assigned ? tr("Set {pack} as homework", { pack }) : tr("Take {pack} off the homework", { pack }),
    verb: assigned ? tr("Assign") : tr("Unassign"),
    groups: group.names,
    chosen: group.name,
    more: [assigned && dueField()],
    submit: (people, { due }) => assign({ pack, people, assigned, ...dueFields(due) }),
  });
}

let drawn = "";

/** Equal ones are left alone, since a button may have the keyboard's focus. @param {Wire.Progress} grid */
export function showClasses({ pack, classes }) {
  if (drawn === JSON.stringify([pack, classes])) return;
  drawn = JSON.stringify([pack, classes]);
  const rows = classes.map((given) => {
    const label = given.due ? tr("Change the date…") : tr("Set a date…");
    const text = detailLine([tr("Homework for {group}", { group: given.group }), dueText(given)]);
    const change = button(label, () => askDate(pack, given), { class: "small" });
    return element("li", { class: "row" }, text, change);
  });
  fill($("#classes"), ...rows);
  $("#classes").hidden = !rows.length;
}

/** @param {string} pack @param {Wire.ClassDate} given */
function askDate(pack, { group, due }) {
  openForm("dating", {
    title: tr("When is {pack} due in {group}?", { pack, group }),
    about: tr("Work after that day is marked as late. Clear the date to have none."),
    fields: [dueField(due)],
    verb: tr("Save"),
    submit: async (values) => reasonOf(await link.request("move-due-date", { pack, group, ...dueFields(values.due) })),
  });
}
