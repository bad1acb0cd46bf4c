// A drop-down list that narrows something to a group.

import { words } from "../words/common.js";
import { optionsOf } from "./forms.js";

export class GroupChoice {
  /** Empty for everyone. */
  name;
  #select;
  #drawn = null;

  constructor(select, name, changed) {
    this.#select = select;
    this.name = name ?? "";
    select.addEventListener("change", () => {
      this.name = select.value;
      changed();
    });
  }

  /** Equal names leave the list alone, since it may be open. */
  offer(names) {
    const all = this.name && !names.includes(this.name) ? [...names, this.name] : names;
    if (this.#drawn !== JSON.stringify(all)) {
      this.#drawn = JSON.stringify(all);
      this.#select.replaceChildren(...optionsOf([["", words.common.everyone], ...all.map((name) => [name, name])]));
    }
    if (this.#select.value !== this.name) this.#select.value = this.name;
  }
}
