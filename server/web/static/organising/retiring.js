// The dialog that retires a class.

import { openForm, tick } from "../common/forms.js";
import { attempt } from "../common/messages.js";
import { tr } from "../common/words.js";
import { openLeaving } from "./leaving.js";
import { named, submit } from "./requests.js";

export async function openRetire(/** @type {string} */ group) {
  const { people } = await attempt("show-room", { group });
  if (!people) return;
  const players = people.filter(({ role }) => role !== "organiser" && role !== "teacher");
  const label = tr("Also delete its members for good, even those who are in other groups too");
  openForm("group-removal", {
    title: tr("Remove the group {group}?", { group }),
    about: tr("Its members keep their ids and games, unless you tick the box."),
    fields: [tick(label, { name: "withMembers" })],
    verb: tr("Remove"),
    look: "danger",
    submit({ withMembers }) {
      if (!(withMembers && players.length)) return submit("delete-group", { group });
      const removing = named(players);
      openLeaving(players, { remove: (forgets) => submit("delete-group", { group, removing, forgets }) });
    },
  });
}
