// Beginning a board, and naming one.

import { addressOf } from "../common/addresses.js";
import { reasonOf } from "../common/format.js";
import { field, openForm } from "../common/forms.js";
import { link } from "../common/link.js";
import { tr } from "../common/words.js";
import { latestGroup } from "../organising/page.js";

const LONGEST_NAME = 60;

/** The class that was chosen on the staff's other pages goes along. @param {number} game */
export const boardAddress = (game) =>
  addressOf("demo", game) + (latestGroup() && `&${new URLSearchParams({ group: latestGroup() })}`);

/** Goes to the new board, or resolves with why there is none. @param {Wire.StartDemo} from */
export async function begin(from, { replaces = false } = {}) {
  const answer = await link.request("start-demo", from);
  if (!answer.error) location[replaces ? "replace" : "assign"](boardAddress(answer.game));
  return reasonOf(answer);
}

/** `use` resolves with a problem, or with nothing. @param {string} fen @param {(fen: string) => Promise<string>} use */
export async function setUpPosition(fen, use) {
  const { openEditor } = await import("../editor/editor.js");
  const purpose = { ruleSets: ["standard"], alone: true, takesAny: true };
  await openEditor({ rules: "standard", fen }, { ...purpose, use: (chosen) => use(chosen.fen) });
}

/** @param {string} label @param {string} value @param {number} most */
export const nameField = (label, value, most) =>
  field(label, { name: "name", value, maxlength: most, dir: "auto", autocomplete: "off" });

/** @param {number} game @param {string} [name] */
export function openRename(game, name) {
  openForm("renaming", {
    title: tr("Name this board"),
    about: tr("Every move is stored as you play it. A name makes the game easy to find again."),
    fields: [nameField(tr("Name"), name, LONGEST_NAME)],
    verb: tr("Save"),
    submit: async (values) => reasonOf(await link.request("save", { game, name: values.name })),
  })
    .querySelector("input")
    .select();
}
