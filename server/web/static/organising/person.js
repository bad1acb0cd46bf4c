// All that staff can change about one person: their name, groups and password, and whether they may talk or log in.

import { playerAddress } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { button, element, onSubmit, setText } from "../common/dom.js";
import { reasonOf, timeOf } from "../common/format.js";
import { field, openDialog, optionsOf, tick } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, confirmed } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { tr } from "../common/words.js";
import { resetPasswords } from "./cards.js";
import { downloadLink, openLeaving } from "./leaving.js";
import { named } from "./requests.js";

/** @import { Person } from "../common/messages.js" */
/** @typedef {(answer: Wire.Answer<Partial<Wire.Summary>>) => boolean} Tell Shows an answer; true if it was done. */

/** In minutes. */
const DURATIONS = [
  [30, tr("For 30 minutes")],
  [120, tr("For 2 hours")],
  [24 * 60, tr("For a day")],
  [7 * 24 * 60, tr("For a week")],
  ["", tr("Until I undo it")],
];
const SANCTIONS = {
  mute: {
    about: tr("Let them say nothing"),
    duration: tr("How long to mute"),
    state: (/** @type {string} */ time) => (time ? tr("Muted until {time}", { time }) : tr("Muted")),
    impose: tr("Mute"),
    lift: tr("Unmute"),
  },
  suspend: {
    about: tr("Log them out, and keep them out. Their games and rating stay."),
    duration: tr("How long to suspend"),
    state: (/** @type {string} */ time) => (time ? tr("Suspended until {time}", { time }) : tr("Suspended")),
    impose: tr("Suspend"),
    lift: tr("Let in"),
  },
};

/** @param {keyof typeof SANCTIONS} kind @param {Wire.Sanction} sanction */
export const sanctionText = (kind, { until_ms: untilMs }) => SANCTIONS[kind].state(untilMs && timeOf(untilMs));

/** A teacher cannot put back a pupil who is in none of their classes, and so is asked. @param {Wire.Member[]} people @param {string} group */
export async function mayLeaveClass(people, group) {
  const lost = isOrganiser ? [] : people.filter(({ groups }) => groups.every((name) => name === group));
  const detail = tr("They are in no other class of yours, so only an organiser can put them back.");
  return !lost.length || confirmed(tr("Take them out of {group}?", { group }), tr("Take out"), detail, lost);
}

/** @param {string} id */
export async function openPerson(id) {
  const person = await attempt("read-member", { id });
  if (person.error) return;
  const outcome = element("p", { class: "note", role: "status" });

  /** In the dialog, since the header is behind its backdrop. @type {Tell} */
  function tell(answer) {
    outcome.classList.toggle("problem", Boolean(answer.error));
    setText(outcome, isolated(reasonOf(answer) || (answer.summary ?? "")));
    return !answer.error;
  }

  const remove = () => openLeaving([person], { whenGone: () => dialog.close() });
  const shared = tr(
    "They are also in a group that is not yours, so only an organiser can suspend or remove them, or download what is held.",
  );
  const powers = [
    sanction(person.id, "mute", person.muted, tell),
    person.in_other_classes
      ? element("p", { class: "muted" }, shared)
      : sanction(person.id, "suspend", person.suspended, tell),
    element(
      "div",
      { class: "row" },
      button(tr("New password"), () => resetPasswords([person])),
      !person.in_other_classes && button(tr("Remove…"), remove, { class: "danger" }),
    ),
  ];
  const noPowers = tr("Only whoever runs the server can change an organiser's password or role.");
  /** @type {HTMLDialogElement} */
  const dialog = openDialog(
    "person",
    person.id,
    nameForm(person, tell),
    person.all_groups.length > 0 && groupTicks(person, tell),
    ...(person.role === "organiser" ? [element("p", { class: "muted" }, noPowers)] : powers),
    outcome,
    element(
      "div",
      { class: "row spread" },
      element("a", { href: playerAddress(person.id) }, tr("Rating and games")),
      !person.in_other_classes && downloadLink(person.id),
      button(tr("Close"), () => dialog.close()),
    ),
  );
}

/** @param {Wire.Member} person @param {Tell} tell */
function nameForm({ id, real_name: realName }, tell) {
  const name = field(tr("Real name"), { name: "name", value: realName, dir: "auto", autocomplete: "off" });
  const form = element("form", { class: "beside" }, name, element("button", { type: "submit" }, tr("Save")));
  onSubmit(form, async (values) => tell(await link.request("set-real-name", { id, real_name: values.name })));
  return form;
}

/** @param {Wire.MemberToEdit} person @param {Tell} tell */
function groupTicks(person, tell) {
  const ticks = person.all_groups.map((group) => {
    async function change(/** @type {{ target: HTMLInputElement }} */ { target }) {
      const joins = target.checked;
      const request = joins ? "add-to-group" : "remove-from-group";
      const isSure = joins || (await mayLeaveClass([person], group));
      if (!(isSure && tell(await link.request(request, { group, people: named([person]) })))) target.checked = !joins;
      else person.groups = joins ? [...person.groups, group] : person.groups.filter((name) => name !== group);
    }
    return tick(group, { change, checked: person.groups.includes(group) && "" });
  });
  return element("fieldset", { class: "row" }, element("legend", {}, tr("Groups")), ...ticks);
}

/** @param {string} id @param {keyof typeof SANCTIONS} kind @param {Wire.Sanction} inForce @param {Tell} tell */
function sanction(id, kind, inForce, tell) {
  const texts = SANCTIONS[kind];
  const state = element("span", { "aria-live": "polite" });
  const duration = element("select", { "aria-label": texts.duration }, ...optionsOf(DURATIONS));
  const toggle = button("", async () => {
    if (inForce) return tell(await link.request(`un${kind}`, { id })) && draw(null);
    const answer = await link.request(kind, { id, minutes: Number(duration.value) || null });
    if (tell(answer)) draw(answer);
  });
  function draw(/** @type {Wire.Sanction} */ now) {
    inForce = now;
    setText(state, now ? sanctionText(kind, now) : texts.about);
    setText(toggle, now ? texts.lift : texts.impose);
    duration.hidden = Boolean(now);
  }
  draw(inForce);
  return element("div", { class: "beside" }, element("label", {}, state, duration), toggle);
}
