// The dialog that names people, by a group or by their ids.

import { choice, field, openForm, VERBATIM } from "../common/forms.js";
import { tr } from "../common/words.js";

/**
 * `submit` may resolve with a problem. The group that is `chosen` at first gives way to any id that is typed.
 * @param {{ title: string, verb: string, groups: string[], chosen?: string, more?: import("../common/dom.js").Child[],
 *   submit: (people: Wire.Named, values: Record<string, string>) => unknown }} dialog
 */
export function openNaming({ title, verb, groups, chosen = "", more = [], submit }) {
  const groupField = choice(tr("A group"), "group", [["", tr("None")], ...groups.map((name) => [name, name])], chosen);
  let isPicked = false;
  groupField.addEventListener("change", () => {
    isPicked = true;
  });
  function input(/** @type {{ target: HTMLInputElement }} */ { target }) {
    if (!isPicked) groupField.querySelector("select").value = target.value.trim() ? "" : chosen;
  }
  const idsField = field(tr("Ids, with spaces or commas between them"), { name: "ids", input, ...VERBATIM });
  openForm("naming", {
    title,
    verb,
    fields: [groups.length > 0 && groupField, idsField, ...more],
    submit(values) {
      const ids = values.ids.match(/[^\s,]+/g) ?? [];
      if (!ids.length && !values.group) return tr("Choose a group, or type an id.");
      return submit({ ids, groups: values.group ? [values.group] : [] }, values);
    },
  });
}
