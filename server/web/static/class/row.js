// One person in the preview: whether to add them, their id, and which account they have already, if any.

import { isolated } from "../common/bidi.js";
import { element, setText } from "../common/dom.js";
import { optionsOf, VERBATIM } from "../common/forms.js";
import { tr, trn } from "../common/words.js";
import { groupsOf } from "./groups.js";

const SOMEONE_ELSE = " "; // which no id can be

export class PersonRow {
  #answers;
  #drawnId = "";
  /** @type {Wire.IdHolder[]} */
  #matches = [];
  #name = element("bdi");
  #group = element("td", { class: "small" });
  #rating = element("td", { class: "rating" });
  #note = element("p", { class: "small" });
  #tick = element("input", { type: "checkbox" });
  #id = element("input", { class: "id", ...VERBATIM });
  #who = element("select");
  #match = element("tr", { class: "match" }, element("td", { colspan: 4 }, this.#note, this.#who));

  /** @param {Wire.ListedPerson} person @param {import("./answers.js").Answers} answers @param {() => void} ticked */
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

  /** @param {Wire.ListedPerson} person */
  draw(person) {
    const { line, id, real_name: realName, rating, known, matches, more_matches: more, why, explanation } = person;
    const [name, isLeftOut] = [realName ?? id, this.#answers.leftOut.has(line)];
    setText(this.#name, name);
    setText(this.#group, groupsOf(person).map(isolated).join(", "));
    setText(this.#rating, `${rating ?? ""}`);
    this.root.classList.toggle("left-out", isLeftOut);
    this.#tick.checked = !isLeftOut;
    this.#id.disabled = isLeftOut;
    this.#id.setAttribute("aria-label", tr("Id of {name}", { name }));
    const isBeingTyped = this.#id.value !== this.#drawnId;
    this.#drawnId = (why && this.#answers.typedId(line)) || (why === "namesake" ? "" : id);
    if (!isBeingTyped) this.#id.value = this.#drawnId;

    this.#matches = matches;
    const options = [
      ...matches.map((each) => [each.id, tr("The same pupil as {holder}", { holder: isolated(each.label) })]),
      [SOMEONE_ELSE, tr("Someone else")],
    ];
    const chosen = why ? "" : known ? id : SOMEONE_ELSE;
    this.#who.replaceChildren(...optionsOf([...(why ? [["", tr("Choose…")]] : []), ...options], chosen));
    this.#who.setAttribute("aria-label", tr("Who is {name}?", { name }));
    this.#who.hidden = !matches.length && why !== "no-match";
    const others = trn(
      "{more} more has this name. Type their id to see them here.",
      "{more} more have this name. Type their id to see them here.",
      { more },
    );
    setText(this.#note, isolated([explanation, more && others].filter(Boolean).join(" ")));
    this.#note.classList.toggle("warning", Boolean(why));
    this.#note.hidden = !this.#note.textContent;
    this.#match.hidden = isLeftOut || !(why || matches.length);
  }

  focus() {
    (this.#who.hidden ? this.#id : this.#who).focus();
  }
}
