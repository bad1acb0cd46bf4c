// All that an organiser can change about one person: their name, groups and password, and whether they may talk or log in.

import { playerAddress } from "../common/addresses.js";
import { idWords, quoted } from "../common/commands.js";
import { button, element, onSubmit, setText } from "../common/dom.js";
import { field, openDialog, optionsOf, tick } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { words } from "../words/organising.js";
import { reasonOf } from "../words/refusals.js";
import { resetPasswords } from "./cards.js";

const { common, person: said } = words;

/** Resolves with whether they are gone. */
export async function removePeople(people) {
  if (!(await confirmed(said.removeQuestion(people), said.removeVerb, said.removeDetail, people))) return false;
  const { removed } = await attempt(`remove ${idWords(...people.map(({ id }) => id))}`);
  if (removed) toast(said.removed(removed));
  return Boolean(removed);
}

/** `changed` is called after each change. */
export async function openPerson(id, changed) {
  const [person, { groups = [] }] = await Promise.all([attempt(`player ${idWords(id)}`), link.ask("groups")]);
  if (person.error) return;
  const outcome = element("p", { class: "note", role: "status" });

  /** The dialog says what came of it, since the header is behind its backdrop. */
  async function send(line, whenDone) {
    const reply = await link.ask(line);
    outcome.classList.toggle("problem", Boolean(reply.error));
    setText(outcome, reasonOf(reply) || whenDone);
    changed();
    return reply;
  }

  async function remove() {
    if (!(await removePeople([person]))) return;
    dialog.close();
    changed();
  }

  const isPlayer = person.role !== "organiser";
  const powers = [
    button(said.newPassword, () => resetPasswords([person])),
    button(said.remove, remove, { class: "danger" }),
  ];
  const dialog = openDialog(
    "person",
    person.id,
    nameForm(person, send),
    groups.length > 0 && groupTicks(person, groups, send),
    ...(isPlayer
      ? [sanction(person, "mute", person.muted, send), sanction(person, "suspend", person.suspended, send)]
      : []),
    isPlayer ? element("div", { class: "row" }, ...powers) : element("p", { class: "muted" }, said.isOrganiser),
    outcome,
    element(
      "div",
      { class: "row spread" },
      element("a", { href: playerAddress(person.id) }, said.page),
      button(common.close, () => dialog.close()),
    ),
  );
}

function nameForm({ id, real_name: realName }, send) {
  const name = field(said.name, { name: "name", value: realName, autocomplete: "off" });
  const form = element("form", { class: "beside" }, name, element("button", { type: "submit" }, said.save));
  onSubmit(form, (values) => send(`name ${idWords(id)} ${quoted(values.name.trim())}`, said.saved));
  return form;
}

function groupTicks(person, groups, send) {
  const ticks = groups.map(({ name }) => {
    async function change({ target }) {
      const joins = target.checked;
      const line = `group group:${quoted(name)} ${joins ? "add" : "remove"} ${idWords(person.id)}`;
      if ((await send(line, said[joins ? "joined" : "left"](name))).error) target.checked = !joins;
    }
    return tick(name, { change, checked: person.groups.includes(name) && "" });
  });
  return element("fieldset", { class: "row" }, element("legend", {}, said.groups), ...ticks);
}

/** `verb` is "mute" or "suspend", and `inForce` is `{ until_ms }` or null. */
function sanction({ id }, verb, inForce, send) {
  const its = said[verb];
  const state = element("span", {});
  const duration = element("select", { "aria-label": its.duration }, ...optionsOf(Object.entries(said.durations)));
  const toggle = button("", async () => {
    const line = inForce ? `un${verb} ${idWords(id)}` : `${verb} ${idWords(id)} ${duration.value}`;
    const reply = await send(line, inForce ? its.lifted : its.imposed);
    if (!reply.error) draw(inForce ? null : reply);
  });
  function draw(now) {
    inForce = now;
    setText(state, now ? its.state(now) : its.about);
    setText(toggle, now ? its.lift : its.impose);
    duration.hidden = Boolean(now);
  }
  draw(inForce);
  return element("div", { class: "beside" }, element("label", {}, state, duration), toggle);
}
