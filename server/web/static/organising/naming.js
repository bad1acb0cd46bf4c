// The dialog that names people, by a group or by their ids.

import { groupWord, idWords } from "../common/commands.js";
import { choice, field, openForm, VERBATIM } from "../common/forms.js";
import { words } from "../words/organising.js";

const { naming: said } = words;

/**
 * `submit` gets them as words of a command, and may resolve with a problem. The group that is `chosen` at first gives
 * way to any id that is typed.
 */
export function openNaming({ title, verb, groups, chosen = "", submit }) {
  const options = [["", said.noGroup], ...groups.map((name) => [name, name])];
  const groupField = choice(said.group, "group", options, chosen);
  let isPicked = false;
  groupField.addEventListener("change", () => {
    isPicked = true;
  });
  function input({ target }) {
    if (!isPicked) groupField.control.value = target.value.trim() ? "" : chosen;
  }
  openForm("naming", {
    title,
    verb,
    fields: [groups.length > 0 && groupField, field(said.ids, { name: "ids", input, ...VERBATIM })],
    submit({ group, ids }) {
      const people = `${group ? groupWord(group) : ""} ${idWords(...(ids.match(/[^\s,]+/g) ?? []))}`.trim();
      return people ? submit(people) : said.nobody;
    },
  });
}
