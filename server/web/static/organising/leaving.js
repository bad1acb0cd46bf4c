// The dialogs for those who leave: downloading what is held on them, and then forgetting or only removing them.

import { element } from "../common/dom.js";
import { openForm, tick, tickList } from "../common/forms.js";
import { attempt, inform, nameAndId } from "../common/messages.js";
import { tr, trn } from "../common/words.js";
import { named, nameOf, submit } from "./requests.js";

/** @import { Person } from "../common/messages.js" */

const LONGEST_QUERY = 6000; // the server reads an address of up to 8 KB

/** @param {string} id @param {string} label */
export const downloadLink = (id, label = tr("Download all that is held")) =>
  element("a", { href: `/person.json?${new URLSearchParams({ id })}`, download: "" }, label);

/** One file, or for very many people a few. @param {Person[]} people */
function downloads(people) {
  if (people.length === 1) return [downloadLink(people[0].id, tr("First download all that is held on them"))];
  /** @type {string[][]} */
  const parts = [[]];
  for (const id of people.map((each) => encodeURIComponent(each.id))) {
    if (parts.at(-1).join().length > LONGEST_QUERY) parts.push([]);
    parts.at(-1).push(id);
  }
  return parts.map((ids, index) => {
    const label =
      parts.length === 1
        ? tr("First download all that is held on them, one file for each")
        : tr("First download all that is held on them, part {part} of {parts}", {
            part: index + 1,
            parts: parts.length,
          });
    return element("a", { href: `/people.zip?ids=${ids.join("+")}`, download: "" }, label);
  });
}

/** @param {"forget" | "remove"} value @param {string} label @param {string} detail */
const option = (value, label, detail) =>
  tick(element("span", {}, element("strong", {}, label), " ", detail), {
    type: "radio",
    name: "how",
    value,
    checked: value === "forget" && "",
  });

/**
 * `remove` does it, and may resolve with a problem. `whenGone` is called once they are gone.
 * @param {(Person & { in_other_classes?: boolean })[]} people
 * @param {{ whenGone?: () => unknown, remove?: (forgets: boolean) => Promise<string>, about?: string }} [options]
 */
export function openLeaving(people, { whenGone, remove, about } = {}) {
  const shared = people.find((each) => each.in_other_classes);
  if (shared) {
    const why = tr("{name} is also in a class that is not yours. Take them out of your own, or ask an organiser.", {
      name: nameOf(shared),
    });
    return inform(tr("Nobody was removed"), why);
  }
  remove ??= (forgets) => submit(forgets ? "forget-people" : "remove-people", { people: named(people) });
  openForm("leaving", {
    title:
      people.length === 1
        ? tr("Remove {name} for good?", { name: nameOf(people[0]) })
        : trn("Remove {count} person for good?", "Remove {count} people for good?", { count: people.length }),
    about,
    fields: [
      element("ul", { class: "named" }, ...people.map(nameAndId)),
      element(
        "p",
        { class: "muted" },
        tr(
          "The id, its rating, its homework and its own games are deleted. Opponents keep their games and results, and an unfinished game is void. This cannot be undone.",
        ),
      ),
      ...downloads(people),
      option(
        "forget",
        tr("Forget them."),
        tr("Games, standings and the log get a label such as “Former pupil 1” in place of their name."),
      ),
      option("remove", tr("Keep their id on show."), tr("It stays in their opponents' games and in standings.")),
    ],
    verb: tr("Remove"),
    look: "danger",
    async submit({ how }) {
      const problem = await remove(how === "forget");
      if (!problem) whenGone?.();
      return problem;
    },
  });
}

/** For an organiser: those who were only removed, and are still named. */
export async function openRemovedEarlier() {
  const { ids, error } = await attempt("list-removed", {});
  if (error) return;
  const title = tr("Forget those who were removed earlier");
  if (!ids.length) return inform(title, tr("Nobody who was removed is still named."));
  const chosen = tickList(ids, (id) => [element("bdi", {}, id), {}]);
  openForm("forgetting", {
    title,
    about: tr(
      "These ids are still named in games, standings or the log. Each that you tick gets a label there. Whoever has the same id now is not touched. This cannot be undone.",
    ),
    fields: chosen.fields,
    verb: tr("Forget"),
    look: "danger",
    submit() {
      const removed = chosen.ticked();
      return removed.length ? submit("forget-people", { people: {}, removed }) : tr("Tick at least one id.");
    },
  });
}
