// The dialog that adds people to a group.

import { element } from "../common/dom.js";
import { field, openForm } from "../common/forms.js";
import { tr, trn } from "../common/words.js";
import { named, submit } from "../organising/requests.js";

/** @param {string[]} groups @param {Wire.Member[]} people @param {() => void} whenAdded */
export function openAddToGroup(groups, people, whenAdded) {
  const attributes = { name: "group", list: "group-names", required: "", pattern: ".*\\S.*", autocomplete: "off" };
  openForm("add-to-group", {
    title: trn("Add {count} person to a group", "Add {count} people to a group", { count: people.length }),
    fields: [
      field(tr("A group, or the name of a new one"), attributes),
      element("datalist", { id: "group-names" }, ...groups.map((value) => element("option", { value }))),
    ],
    verb: tr("Add"),
    submit: async ({ group }) => (await submit("add-to-group", { group, people: named(people) })) || whenAdded(),
  });
}
