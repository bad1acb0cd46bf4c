// One person in the preview: whether to add them, their id, and which account they have already, if any.

import { element, setText } from "../common/dom.js";
import { optionsOf, VERBATIM } from "../common/forms.js";
import { words } from "../words/class-list.js";

const SOMEONE_ELSE = " "; // which no id can be

const { classList: said } = words;

export class PersonRow {
  #answers;
  #drawnId = "";
  #matches = [];
  #name = element("bdi");
  #group = element("td");
  #rating = element("td");
  #note = element("p", { class: "small" });
  #tick = element("input", { type: "checkbox" });
  #id = element("input", { class: "id", ...VERBATIM });
  #who = element("select");
  #match = element("tr", { class: "match" }, element("td", { colspan: 4 }, this.#note, this.#who));

  constructor({ line }, answers, ticked) {
    this.#answers = answers;
    const name = element("td", {}, element("label", { class: "tick" }, this.#tick, this.#name));
    const cells = [name, element("td", {}, this.#id), this.#group, this.#rating];
    this.root = element("tbody", {}, element("tr", {}, ...cells), this.#match);
    this.#tick.addEventListener("change", () => {
      answers.leftOut[this.#tick.checked ? "delete" : "add"](line);
      ticked();
    });
    this.#id.addEventListener("change", () => {
      this.#drawnId = this.#id.value;
      answers.someoneElse(line, this.#id.value.trim());
    });
    this.#who.addEventListener("change", () => {
      const match = this.#matches.find(({ id }) => id === this.#who.value);
      if (match) answers.same(line, match);
      else if (this.#who.value) answers.someoneElse(line);
    });
  }

  draw({ line, id, real_name: realName, group, rating, known, matches, more_matches: more, why }) {
    const [name, isLeftOut] = [realName ?? id, this.#answers.leftOut.has(line)];
    setText(this.#name, name);
    setText(this.#group, group ?? "");
    setText(this.#rating, `${rating ?? ""}`);
    this.root.classList.toggle("left-out", isLeftOut);
    this.#tick.checked = !isLeftOut;
    this.#id.disabled = isLeftOut;
    this.#id.setAttribute("aria-label", said.idOf(name));
    const isBeingTyped = this.#id.value !== this.#drawnId;
    this.#drawnId = (why && this.#answers.typedId(line)) || (why === "namesake" ? "" : id);
    if (!isBeingTyped) this.#id.value = this.#drawnId;

    this.#matches = matches;
    const options = [...matches.map((each) => [each.id, said.same(each)]), [SOMEONE_ELSE, said.someoneElse]];
    const chosen = why ? "" : known ? id : SOMEONE_ELSE;
    this.#who.replaceChildren(...optionsOf([...(why ? [["", said.chooseColumn]] : []), ...options], chosen));
    this.#who.setAttribute("aria-label", said.whoIs(name));
    this.#who.hidden = !matches.length && why !== "no-match";
    const doubt = why && said.doubts[why](matches[0]);
    setText(this.#note, [doubt, more && said.moreMatches(more)].filter(Boolean).join(" "));
    this.#note.classList.toggle("warning", Boolean(why));
    this.#note.hidden = !this.#note.textContent;
    this.#match.hidden = isLeftOut || !(why || matches.length);
  }

  focus() {
    (this.#who.hidden ? this.#id : this.#who).focus();
  }
}
