// A drop-down list that narrows something to a group.

import { optionsOf } from "./forms.js";
import { tr } from "./words.js";

/** Near enough to how the server compares the names of groups and packs. */
export const folded = (/** @type {string} */ name) =>
  name.trim().replace(/\s+/g, " ").normalize().toLowerCase().toUpperCase();

export class GroupChoice {
  /** Empty for everyone. */
  name;
  #select;
  everyone = tr("Everyone");
  #drawn = "";

  /** @param {HTMLSelectElement} select @param {string} name @param {() => unknown} changed */
  constructor(select, name, changed) {
    this.#select = select;
    this.name = name ?? "";
    select.addEventListener("change", () => {
      this.name = select.value;
      changed();
    });
  }

  /** `name` takes the spelling of its group. Equal names leave the list alone, since it may be open. */
  offer(/** @type {string[]} */ names) {
    if (!names.includes(this.name)) this.name = names.find((each) => folded(each) === folded(this.name)) ?? this.name;
    const all = this.name && !names.includes(this.name) ? [...names, this.name] : names;
    if (this.#drawn !== JSON.stringify([this.everyone, all])) {
      this.#drawn = JSON.stringify([this.everyone, all]);
      this.#select.replaceChildren(...optionsOf([["", this.everyone], ...all.map((name) => [name, name])]));
    }
    if (this.#select.value !== this.name) this.#select.value = this.name;
  }
}
