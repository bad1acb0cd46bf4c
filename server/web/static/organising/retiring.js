// The dialog that retires a class.

import { isolated } from "../common/bidi.js";
import { element } from "../common/dom.js";
import { openForm, tickList } from "../common/forms.js";
import { attempt } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { tr } from "../common/words.js";
import { openLeaving } from "./leaving.js";
import { named, nameOf, submit } from "./requests.js";

export async function openRetire(/** @type {string} */ group) {
  const { people } = await attempt("show-room", { group });
  if (!people) return;
  const pupils = people.filter(({ role }) => role !== "organiser" && role !== "teacher");
  const leaving = tickList(pupils, (pupil) => [label(pupil, group), { disabled: pupil.in_other_classes && "" }]);
  const about = [
    tr(
      "The class goes, so print its reports and save its marks first. Tick any pupils who are leaving, to remove them too.",
    ),
    tr("The rest keep their ids, games and records."),
    !isOrganiser && tr("Unless they are in another class of yours, only an organiser can then give them back to you."),
  ];
  openForm("retiring", {
    title: tr("Retire {group}?", { group }),
    about: about.filter(Boolean).join(" "),
    fields: leaving.fields,
    verb: tr("Retire"),
    look: "danger",
    submit() {
      const leavers = leaving.ticked();
      if (!leavers.length) return submit("delete-group", { group });
      openLeaving(leavers, {
        about: tr("{group} is retired with them.", { group }),
        remove: (forgets) => submit("delete-group", { group, removing: named(leavers), forgets }),
      });
    },
  });
}

/** @param {Wire.RoomPerson} pupil @param {string} group */
function label(pupil, group) {
  const others = pupil.groups.filter((name) => name !== group);
  const details = [
    pupil.real_name && pupil.id,
    ...others,
    pupil.in_other_classes && tr("also in a group that is not yours"),
  ];
  const detail = element("small", { class: "muted" }, isolated(details.filter(Boolean).join(" · ")));
  return element("span", {}, element("bdi", {}, nameOf(pupil)), " ", detail);
}
