// After a class list: that the server is closed to new ids, and the ids by which a stranger can still get in.

import { button, element } from "../common/dom.js";
import { tick } from "../common/forms.js";
import { get } from "../common/http.js";
import { toast } from "../common/messages.js";
import { removePeople } from "../organising/person.js";
import { words } from "../words/class-list.js";
import { reasonOf } from "../words/refusals.js";

const { closing: said } = words;

export class Closing {
  root = element("section", { id: "no-password", class: "card stack", hidden: "" });
  /** Whether this list is what closed the server. */
  isNew = false;

  async draw() {
    const reply = await get("/no-password");
    const { people = [], total = 0 } = reply;
    const items = people.map((each) => element("li", {}, tick(said.person(each), { value: each.id, checked: "" })));
    const offer = [
      element("p", { class: "warning" }, said.noPassword(total)),
      element("ul", {}, ...items),
      total > people.length && element("p", {}, said.more(total - people.length)),
      element(
        "div",
        { class: "row" },
        button(said.remove, () => this.#remove(), { class: "small danger" }),
      ),
    ];
    const parts = [
      element("h2", {}, this.isNew ? said.justNow : said.title),
      element("p", {}, said.about),
      reply.error && element("p", { class: "problem" }, reasonOf(reply)),
      ...(total ? offer : []),
    ];
    this.root.replaceChildren(...parts.filter(Boolean));
    this.root.hidden = !(this.isNew || (reply.new_ids === "closed" && total));
  }

  /** It looks again first, since the cards may have been on show for a while. */
  async #remove() {
    const ticked = new Set([...this.root.querySelectorAll(":checked")].map(({ value }) => value));
    const reply = await get("/no-password");
    const people = reply.people?.filter(({ id }) => ticked.has(id)) ?? [];
    if (!people.length) toast(reply.error ? reasonOf(reply) : said.nobody, { refused: true });
    else if (await removePeople(people)) await this.draw();
  }
}
