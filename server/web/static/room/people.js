// The people in the room, by name, so that no row moves when someone comes or goes. Some of them may be ticked.

import { playerAddress } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { $, button, element, setText } from "../common/dom.js";
import { alphabetically, ratingText } from "../common/format.js";
import { Keyed } from "../common/keyed.js";
import { isOrganiser } from "../common/shell.js";
import { tr, trn } from "../common/words.js";
import { resetPasswords } from "../organising/cards.js";
import { openPerson, sanctionText } from "../organising/person.js";
import { nameOf } from "../organising/requests.js";

export const DOING = { playing: tr("Playing"), free: tr("Free"), away: tr("Away") };

const plain = (/** @type {string} */ text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export class People {
  /** @type {Wire.RoomPerson[]} */
  all = [];
  #group = "";
  /** Ids, in the order in which they were ticked. @type {Set<string>} */
  #ticked = new Set();
  #rows;

  constructor() {
    this.#rows = new Keyed(
      $("#people ul"),
      (/** @type {Wire.RoomPerson} */ { id }) => id,
      (person) => this.#row(person),
    );
    $("#find").addEventListener("input", () => this.#draw());
    $("#tick-all").addEventListener("change", () => this.tickAll($("#tick-all").checked));
  }

  get ticked() {
    return [...this.#ticked].map((id) => this.all.find((person) => person.id === id));
  }

  /** @param {Wire.RoomPerson[]} people @param {string} group */
  show(people, group) {
    this.all = [...people].sort(
      (one, other) => alphabetically(nameOf(one), nameOf(other)) || alphabetically(one.id, other.id),
    );
    if (group !== this.#group) this.#ticked.clear();
    this.#group = group;
    for (const id of this.#ticked) if (!people.some((person) => person.id === id)) this.#ticked.delete(id);
    this.#draw();
  }

  tickAll(/** @type {boolean} */ isOn) {
    this.#ticked = new Set(isOn ? this.#found().map(({ id }) => id) : []);
    this.#draw();
  }

  #found() {
    const wanted = plain($("#find").value.trim());
    return this.all.filter((person) => plain(`${nameOf(person)} ${person.id}`).includes(wanted));
  }

  #draw() {
    const found = this.#found();
    const { size } = this.#ticked;
    const counts = { playing: 0, free: 0, away: 0 };
    for (const { doing, role } of this.all) if (role !== "organiser" && role !== "teacher") counts[doing]++;
    this.#rows.show(found);
    const values = { online: counts.playing + counts.free, ...counts };
    setText($("#counts"), tr("{online} online: {playing} playing, {free} free. {away} away.", values));
    setText($("#nobody"), this.#whyEmpty() || (found.length ? "" : tr("Nobody here has that name.")));
    const areAll = size > 0 && found.every(({ id }) => this.#ticked.has(id));
    Object.assign($("#tick-all"), { checked: areAll, indeterminate: size > 0 && !areAll });
    $("#ticked").hidden = !size;
    $("#pair-ticked").hidden = size !== 2;
    $("#reset-ticked").disabled = $("#remove-ticked").disabled = this.ticked.every(({ role }) => role === "organiser");
    setText($("#ticked strong"), trn("{count} selected", "{count} selected", { count: size }));
  }

  #whyEmpty() {
    const { length } = this.all;
    if (this.#group) return length ? "" : tr("Nobody is in this class yet. Add a class from a list of names.");
    if (isOrganiser) return length > 1 ? "" : tr("Nobody else has an id yet. Add a class from a list of names.");
    return length
      ? ""
      : tr("You have no pupils yet. Add a class from a list of names, or ask an organiser to share one.");
  }

  /** @param {Wire.RoomPerson} person */
  #row(person) {
    const { id } = person;
    const change = () => {
      this.#ticked[box.checked ? "add" : "delete"](id);
      this.#draw();
    };
    /** @type {HTMLInputElement} */
    const box = element("input", { type: "checkbox", change });
    const [name, detail, badge] = [element("strong"), element("small"), element("span", { class: "badge" })];
    const reset = button(tr("Password"), () => resetPasswords([person]), { class: "small quiet" });
    const edit = button(tr("Edit"), () => openPerson(id), { class: "small quiet" });
    const what = element("a", { class: "what", href: playerAddress(id) }, name, detail);
    const draw = (/** @type {Wire.RoomPerson} */ now) => {
      person = now;
      box.checked = this.#ticked.has(id);
      box.ariaLabel = tr("Select {name}", { name: nameOf(now) });
      reset.ariaLabel = tr("New password for {name}", { name: nameOf(now) });
      edit.ariaLabel = tr("Edit {name}", { name: nameOf(now) });
      reset.disabled = now.role === "organiser";
      badge.dataset.doing = now.doing;
      setText(name, nameOf(now));
      setText(detail, this.#detailOf(now));
      setText(badge, DOING[now.doing]);
    };
    return { root: element("li", { "data-id": id }, box, what, badge, reset, edit), draw };
  }

  /** @param {Wire.RoomPerson} person */
  #detailOf(person) {
    const details = [
      person.real_name && person.id,
      ratingText(person),
      ...person.groups.filter((name) => name !== this.#group),
      person.role === "organiser" && tr("organiser"),
      person.role === "teacher" && tr("teacher"),
      person.role === "bot" && tr("bot"),
      !person.has_password && tr("no password"),
      person.muted && sanctionText("mute", person.muted),
      person.suspended && sanctionText("suspend", person.suspended),
    ];
    return isolated(details.filter(Boolean).join(" · "));
  }
}
