// The people in the room, by name, so that no row moves when someone comes or goes. Some of them may be ticked.

import { playerAddress } from "../common/addresses.js";
import { $, button, element, setText } from "../common/dom.js";
import { Keyed } from "../common/keyed.js";
import { resetPasswords } from "../organising/cards.js";
import { openPerson } from "../organising/person.js";
import { ratingText } from "../words/catalogue.js";
import { words } from "../words/room.js";

const { room: said } = words;
const alphabet = new Intl.Collator(undefined, { numeric: true });

const nameOf = (person) => person.real_name ?? person.id;
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export class People {
  all = [];
  #group = "";
  /** Ids, in the order in which they were ticked. */
  #ticked = new Set();
  #rows;
  #changed;

  constructor(changed) {
    this.#changed = changed;
    this.#rows = new Keyed(
      $("#people ul"),
      ({ id }) => id,
      (person) => this.#row(person),
    );
    $("#find").addEventListener("input", () => this.#draw());
    $("#tick-all").addEventListener("change", ({ target }) => this.tickAll(target.checked));
  }

  get ticked() {
    return [...this.#ticked].map((id) => this.all.find((person) => person.id === id));
  }

  show(people, group) {
    this.all = [...people].sort(
      (one, other) => alphabet.compare(nameOf(one), nameOf(other)) || alphabet.compare(one.id, other.id),
    );
    if (group !== this.#group) this.#ticked.clear();
    this.#group = group;
    for (const id of this.#ticked) if (!people.some((person) => person.id === id)) this.#ticked.delete(id);
    this.#draw();
  }

  tickAll(isOn) {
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
    for (const { doing, role } of this.all) if (role !== "organiser") counts[doing]++;
    this.#rows.show(found);
    setText($("#counts"), said.counts(counts));
    const isNew = !this.#group && this.all.length < 2;
    setText($("#nobody"), isNew ? said.firstClass : found.length ? "" : said.nobodyFound);
    const areAll = size > 0 && found.every(({ id }) => this.#ticked.has(id));
    Object.assign($("#tick-all"), { checked: areAll, indeterminate: size > 0 && !areAll });
    $("#ticked").hidden = !size;
    $("#pair-ticked").hidden = size !== 2;
    $("#reset-ticked").disabled = $("#remove-ticked").disabled = this.ticked.every(({ role }) => role === "organiser");
    setText($("#ticked strong"), said.ticked(size));
  }

  #row(person) {
    const { id } = person;
    const change = () => {
      this.#ticked[box.checked ? "add" : "delete"](id);
      this.#draw();
    };
    const box = element("input", { type: "checkbox", change });
    const [name, detail, badge] = [element("strong"), element("small"), element("span", { class: "badge" })];
    const reset = button(said.password, () => resetPasswords([person]).then(this.#changed), { class: "small quiet" });
    const edit = button(said.edit, () => openPerson(id, this.#changed), { class: "small quiet" });
    const what = element("a", { class: "what", href: playerAddress(id) }, name, detail);
    const draw = (now) => {
      person = now;
      box.checked = this.#ticked.has(id);
      box.ariaLabel = said.tick(nameOf(now));
      reset.ariaLabel = said.passwordOf(nameOf(now));
      edit.ariaLabel = said.editOf(nameOf(now));
      reset.disabled = now.role === "organiser";
      badge.dataset.doing = now.doing;
      setText(name, nameOf(now));
      setText(detail, this.#detailOf(now));
      setText(badge, said.doing[now.doing]);
    };
    return { root: element("li", { "data-id": id }, box, what, badge, reset, edit), draw };
  }

  #detailOf(person) {
    const details = [
      person.real_name && person.id,
      ratingText(person),
      ...person.groups.filter((name) => name !== this.#group),
      person.role === "organiser" && said.organiser,
      person.role === "bot" && said.bot,
      !person.has_password && said.noPassword,
      person.muted && said.muted(person.muted),
      person.suspended && said.suspended(person.suspended),
    ];
    return details.filter(Boolean).join(" · ");
  }
}
