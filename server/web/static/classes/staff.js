// The staff. An organiser adds and removes teachers.

import { isolated } from "../common/bidi.js";
import { $, button, element, setText } from "../common/dom.js";
import { listed, reasonOf } from "../common/format.js";
import { field, openForm, VERBATIM } from "../common/forms.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { confirmed } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { tr, trc } from "../common/words.js";
import { makeCards, resetPasswords } from "../organising/cards.js";
import { nameOf, perform } from "../organising/requests.js";

const rows = new Keyed($("#staff ul"), (/** @type {Wire.StaffMember} */ { id }) => id, staffRow);

export const showStaff = (/** @type {Wire.StaffMember[]} */ staff) => rows.show(staff);

/** @param {Wire.StaffMember} person */
function staffRow(person) {
  const [name, detail] = [element("strong"), element("small")];
  const reset = button(tr("Password"), () => resetPasswords([person]), { class: "small quiet" });
  const remove = button(trc("to take off, with nothing deleted", "Remove…"), () => removeTeacher(person), {
    class: "small quiet",
  });
  function draw(/** @type {Wire.StaffMember} */ now) {
    person = now;
    const role = now.role === "organiser" ? tr("organiser") : tr("teacher");
    setText(name, nameOf(now));
    setText(detail, isolated(now.real_name ? `${now.id} · ${role}` : role));
    reset.hidden = remove.hidden = !isOrganiser || now.role === "organiser";
  }
  const what = element("div", { class: "what" }, name, detail);
  return { root: element("li", { "data-id": person.id }, what, reset, remove), draw };
}

/** @param {Wire.StaffMember} person */
async function removeTeacher(person) {
  const question = tr("Take {name} off the staff?", { name: nameOf(person) });
  const detail = tr("Their classes stay, for you to share with someone else. They can still log in and play.");
  if (await confirmed(question, trc("to take off, with nothing deleted", "Remove"), detail, [person]))
    await perform("remove-teacher", { id: person.id });
}

export function openAddTeacher() {
  openForm("teacher-adding", {
    title: tr("Add a teacher"),
    about: tr("They get a login card. They see only the classes that they add, or that are shared with them."),
    fields: [
      field(tr("Real name"), { name: "name", dir: "auto", autocomplete: "off" }),
      field(tr("An id, with no spaces"), { name: "id", required: "", ...VERBATIM }),
    ],
    verb: tr("Add"),
    submit: ({ id, name }) => addTeacher(id, name),
  });
}

/** Returns any problem. @param {string} id @param {string} name */
async function addTeacher(id, name) {
  let answer = await link.request("add-teacher", { id, real_name: name, must_be_new: true });
  if (answer.error?.reason === "id-in-use") {
    const holder = {
      id: String(answer.error.facts.name),
      real_name: /** @type {string} */ (answer.error.facts.real_name),
    };
    const detail = tr("Make that person a teacher? Their password stops working, and you get a new one to give them.");
    const groups = /** @type {string[]} */ (answer.error.facts.groups);
    const pupil = tr("{name} is a pupil, in {groups}. Choose another id.", {
      name: nameOf(holder),
      groups: listed(groups),
    });
    if (groups.length) return isolated(pupil);
    if (!(await confirmed(reasonOf(answer), tr("Make a teacher"), detail, [holder]))) return true;
    answer = await link.request("add-teacher", { id, real_name: name });
  }
  if (answer.error) return reasonOf(answer);
  const [login] = answer.logins;
  if (!login.password) return tr("{name} is a teacher already.", { name: login.id });
  makeCards([login], async () => answer);
}
