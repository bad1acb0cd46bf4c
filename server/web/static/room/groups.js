// The dialogs that change a group.

import { element } from "../common/dom.js";
import { field, openForm, tick } from "../common/forms.js";
import { tr, trn } from "../common/words.js";
import { confirmedRemoval } from "../organising/person.js";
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

/** @param {string} group @param {Wire.Member[]} players */
export function openRemoveGroup(group, players) {
  const label = tr("Also delete its members for good, even those who are in other groups too");
  openForm("group-removal", {
    title: tr("Remove the group {group}?", { group }),
    about: tr("Its members keep their ids and games, unless you tick the box."),
    fields: [tick(label, { name: "withMembers" })],
    verb: tr("Remove"),
    look: "danger",
    async submit({ withMembers }) {
      const removing = withMembers && players.length ? named(players) : null;
      return !removing || (await confirmedRemoval(players)) ? submit("delete-group", { group, removing }) : "";
    },
  });
}
