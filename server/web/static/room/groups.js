// Changing who is in a group. `shown` is the page's `ShownGroup`.

import { groupWord, idWords } from "../common/commands.js";
import { element } from "../common/dom.js";
import { field, openForm, tick } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, toast } from "../common/messages.js";
import { removePeople } from "../organising/person.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/room.js";

const { person, room: said } = words;

export function openAddToGroup(shown, ids, whenAdded) {
  openForm("add-to-group", {
    title: said.addTitle(ids.length),
    fields: [
      field(said.groupName, {
        name: "name",
        list: "group-names",
        required: "",
        pattern: ".*\\S.*",
        autocomplete: "off",
      }),
      element("datalist", { id: "group-names" }, ...shown.names.map((value) => element("option", { value }))),
    ],
    verb: said.add,
    async submit({ name }) {
      const reply = await link.ask(`group ${groupWord(name)} add ${idWords(...ids)}`);
      if (reply.error) return reasonOf(reply);
      toast(said.added(ids.length, name.trim()));
      whenAdded();
    },
  });
}

/** A group ends with its last member. */
export async function takeOutOfGroup(shown, ids, members) {
  const { name } = shown;
  if ((await attempt(`group ${groupWord(name)} remove ${idWords(...ids)}`)).error) return;
  toast(said.takenOut(ids.length, name));
  if (ids.length === members) shown.choose("");
}

export function openRemoveGroup(shown, players, whenRemoved) {
  const { name } = shown;
  openForm("group-removal", {
    title: said.removeGroupTitle(name),
    about: said.removeGroupAbout,
    fields: [tick(said.withMembers, { name: "withMembers" })],
    verb: person.removeVerb,
    look: "danger",
    async submit({ withMembers }) {
      if (withMembers && players.length && !(await removePeople(players))) return;
      const reply = await link.ask(`group ${groupWord(name)} delete`);
      if (reply.error && reply.error.reason !== "no-such-group") return reasonOf(reply);
      toast(said.groupRemoved(name));
      shown.choose("");
      whenRemoved();
    },
  });
}
