// Beginning a simul, adding to it and ending it. The browser remembers the terms for the next one.

import { isolated } from "../common/bidi.js";
import { $, element, fill, onSubmit, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { openForm, tick } from "../common/forms.js";
import { gameField } from "../common/game-field.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { attempt, toast } from "../common/messages.js";
import { clockFields, termsIn } from "../common/terms.js";
import { tr, trn } from "../common/words.js";
import { named, nameOf, submit } from "../organising/requests.js";

/** A box for each pupil. Until it is touched, it is ticked while they are online and free. */
class Pupils {
  #list = element("div", { class: "pupils", role: "group", "aria-label": tr("Who plays") });
  #count = element("p", { class: "muted small" });
  #boxes = new Keyed(this.#list, (/** @type {Wire.RoomPerson} */ { id }) => id, pupilBox);
  root = element("div", { class: "stack" }, this.#count, this.#list);

  /** @param {Wire.RoomPerson[]} people */
  show(people) {
    const pupils = people.filter(({ role, suspended }) => !["organiser", "teacher"].includes(role) && !suspended);
    this.#boxes.show(pupils);
    const said = trn(
      "{count} person is online and free. Untick anyone who is not to play.",
      "{count} people are online and free. Untick anyone who is not to play.",
      { count: pupils.filter(({ online, free }) => online && free).length },
    );
    setText(this.#count, said);
  }

  /** Resolves with the problem, if no game has begun. @param {Wire.Terms} terms @param {boolean} goesOn */
  async seat(terms, goesOn) {
    const ticked = [...this.#list.querySelectorAll("input")].filter(({ checked }) => checked);
    if (!ticked.length) return tr("Tick at least one pupil.");
    const people = named(ticked.map(({ value }) => ({ id: value })));
    const answer = await link.request("begin-simul", { people, terms, goes_on: goesOn });
    if (!answer.games?.length) return isolated(reasonOf(answer) || answer.summary);
    toast(answer.summary);
  }
}

/** @param {Wire.RoomPerson} first */
function pupilBox(first) {
  let isTouched = false;
  const [name, why] = [element("bdi"), element("small", { class: "muted" })];
  const touch = () => {
    isTouched = true;
  };
  const root = tick(element("span", {}, name, " ", why), { value: first.id, change: touch });
  /** @type {HTMLInputElement} */
  const box = $("input", root);
  function draw(/** @type {Wire.RoomPerson} */ person) {
    setText(name, nameOf(person));
    setText(why, !person.free ? tr("Playing") : person.online ? "" : tr("Away"));
    box.disabled = !person.free;
    box.checked = person.free && (isTouched ? box.checked : person.online);
  }
  return { root, draw };
}

/** @param {Parameters<typeof gameField>[0]} given a position, in place of what was last played */
function termsFields(given = null) {
  const { minutes, added, rules, fen } = JSON.parse(localStorage.getItem("simul")) ?? {};
  return [clockFields(minutes, added), gameField(given || { rules, fen })];
}

function drawTerms() {
  const { fen, rules } = Object.fromEntries(new URLSearchParams(location.search));
  fill($("#how"), ...termsFields(fen && { rules, fen, isGiven: true }));
}

const pupils = new Pupils();
/** @type {{ stop(): unknown }} */
let room = null;

/** Again for each group that is chosen. @param {import("../organising/page.js").ShownGroup} group */
export function showBeginning(group) {
  if ($("#begin").hidden) drawTerms();
  $("#begin").hidden = false;
  room?.stop();
  pupils.show([]);
  room = link.follow("show-room", { group: group.name || null }, ({ people }) => pupils.show(people), group.refused);
}

export function hideBeginning() {
  $("#begin").hidden = true;
  room?.stop();
}

$("#who").append(pupils.root);
onSubmit($("#begin"), (values) => {
  localStorage.setItem("simul", JSON.stringify(values));
  return pupils.seat(termsIn(values), false);
});

/** For those of the group who have no board yet. @param {string} group @param {Wire.Simul} simul */
export async function openAdd(group, { boards }) {
  const { people } = await attempt("show-room", { group: group || null });
  if (!people) return;
  const latecomers = new Pupils();
  latecomers.show(people.filter(({ id }) => !boards.some((each) => each.id === id)));
  openForm("adding", {
    title: tr("Add a pupil"),
    fields: [latecomers.root],
    verb: tr("Add"),
    submit: () => latecomers.seat(null, true),
  });
}

/** @param {string} name @param {(terms: Wire.Terms) => Promise<string>} start */
export function openAgain(name, start) {
  openForm("again", {
    title: tr("Play {name} again", { name: isolated(name) }),
    fields: termsFields(),
    verb: tr("Start"),
    submit: (values) => start(termsIn(values)),
  });
}

/** @param {Wire.Simul} simul */
export function openEnd({ score: { playing: count } }) {
  const unfinished = trn(
    "{count} game is unfinished, and will be void.",
    "{count} games are unfinished, and will be void.",
    { count },
  );
  openForm("ending", {
    title: tr("End the simul?"),
    about: count ? unfinished : tr("All the games of the simul are over."),
    fields: [count > 0 && tick(tr("Pause them instead, to finish them one by one"), { name: "keep" })],
    verb: tr("End"),
    look: "danger",
    submit: ({ keep }) => submit("end-simul", { keep: Boolean(keep) }),
  });
}
