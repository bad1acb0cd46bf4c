// After a class list: that the server is closed to new ids, and the ids by which a stranger can still get in.

import { isolated } from "../common/bidi.js";
import { button, element, fill, setText } from "../common/dom.js";
import { tick } from "../common/forms.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { toast } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { tr, trn } from "../common/words.js";
import { openLeaving } from "../organising/leaving.js";

export class Closing {
  root = element("section", { id: "no-password", class: "card stack", hidden: "" });
  /** Whether this list is what closed the server. */
  isNew = false;
  /** @type {Wire.IdHolder[]} */
  #people = [];
  #title = element("h2");
  #warning = element("p", { class: "warning" });
  #more = element("p");
  #list = element("ul");
  #rows = new Keyed(this.#list, (/** @type {Wire.IdHolder} */ { account, id }) => `${account} ${id}`, holderRow);
  #offer = element("div", { class: "stack" });
  /** @type {{ stop: () => unknown }} */
  #feed = null;

  constructor() {
    const remove = button(tr("Remove the ticked ids…"), () => this.#remove(), { class: "small danger" });
    const about = isOrganiser
      ? tr("Only ids that exist can log in. You can open it again in the room.")
      : tr("Only ids that exist can log in. An organiser can open it again.");
    fill(this.#offer, this.#warning, this.#list, this.#more, element("div", { class: "row" }, remove));
    fill(this.root, this.#title, element("p", {}, about), this.#offer);
  }

  follow() {
    this.stop();
    if (!isOrganiser) return this.#draw({ new_ids: "closed", people: [], total: 0 });
    this.#feed = link.follow("list-without-password", {}, (shown) => this.#draw(shown));
  }

  stop() {
    this.#feed?.stop();
  }

  /** @param {Wire.WithoutPassword} shown */
  #draw({ new_ids: newIds, people, total: count }) {
    const more = count - people.length;
    const title = this.isNew ? tr("The server is now closed to new ids") : tr("The server is closed to new ids");
    const warning = trn(
      "{count} id has no password, so anyone can still log in as it:",
      "{count} ids have no password, so anyone can still log in as them:",
      { count },
    );
    this.#people = people;
    this.#rows.show(people);
    setText(this.#title, title);
    setText(this.#warning, warning);
    setText(
      this.#more,
      trn("{more} more is shown once these are removed.", "{more} more are shown once these are removed.", { more }),
    );
    this.#more.hidden = !more;
    this.#offer.hidden = !count;
    this.root.hidden = !(this.isNew || (newIds === "closed" && count));
  }

  #remove() {
    const ticked = this.#people.filter((_, index) => this.#rows.views[index].root.querySelector(":checked"));
    if (ticked.length) openLeaving(ticked);
    else toast(tr("No id is ticked."), { refused: true });
  }
}

/** Whoever is in a class is no stranger, and wants a password instead. @param {Wire.IdHolder} holder */
function holderRow({ label, groups }) {
  return { root: element("li", {}, tick(isolated(label), { checked: !groups.length && "" })), draw() {} };
}
