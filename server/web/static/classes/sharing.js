// The dialogs that give a class to its teachers.

import { isolated } from "../common/bidi.js";
import { element, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { choice, closeRow, field, openDialog, openForm, tick } from "../common/forms.js";
import { link } from "../common/link.js";
import { confirmed } from "../common/messages.js";
import { user } from "../common/shell.js";
import { tr } from "../common/words.js";
import { submit } from "../organising/requests.js";

const label = (/** @type {Wire.StaffMember} */ { id, real_name: name }) =>
  isolated(name && name !== id ? `${name} (${id})` : id);

/** @param {Wire.ListedClass} shown @param {Wire.StaffMember[]} teachers */
export function openSharing({ name: group, teachers: own }, teachers) {
  const outcome = element("p", { class: "note", role: "status" });
  const mayLeave = () =>
    confirmed(tr("Give up {group}?", { group }), tr("Give up"), tr("Only someone else can share it with you again."));
  const ticks = teachers.map((teacher) => {
    async function change(/** @type {{ target: HTMLInputElement }} */ { target }) {
      const [{ id }, shared] = [teacher, target.checked];
      const answer =
        (shared || id !== user || (await mayLeave())) && (await link.request("share-group", { group, id, shared }));
      if (!answer || answer.error) target.checked = !shared;
      if (!answer) return;
      outcome.classList.toggle("problem", Boolean(answer.error));
      setText(outcome, isolated(reasonOf(answer) || answer.summary));
    }
    const share = own.find(({ id }) => id === teacher.id);
    return tick(label(teacher), {
      change,
      checked: Boolean(share) && "",
      disabled: share?.may_unshare === false && "",
    });
  });
  const about = ticks.length
    ? tr("Whoever is ticked sees its pupils' names, games, talk and homework, and can give its lessons.")
    : tr("There is no teacher yet. Add one under Staff.");
  const title = tr("Who teaches {group}?", { group });
  openDialog("sharing", title, element("p", { class: "muted" }, about), ...ticks, outcome, closeRow());
}

/** @param {Wire.StaffMember[]} teachers */
export function openNewClass(teachers) {
  openForm("class-making", {
    title: tr("An empty class for a teacher"),
    about: tr("They can fill it from their own list of names."),
    fields: [
      field(tr("Its name"), { name: "group", required: "", dir: "auto", autocomplete: "off" }),
      choice(
        tr("Its teacher"),
        "id",
        teachers.map((each) => [each.id, label(each)]),
      ),
    ],
    verb: tr("Add"),
    submit: ({ group, id }) => submit("share-group", { group, id }),
  });
}
