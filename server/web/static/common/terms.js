// The terms of a game, from a form. game-field.js has the fields for what is played.

import { field, sideBySide } from "./forms.js";
import { kindOf } from "./minis.js";
import { tr } from "./words.js";

/** @param {string | number} [minutes] @param {string | number} [added] */
export function clockFields(minutes, added) {
  const [number, placeholder] = [{ type: "number", min: 0 }, tr("No clock")];
  return sideBySide(
    field(tr("Minutes each"), { name: "minutes", ...number, max: 1440, step: "any", value: minutes, placeholder }),
    field(tr("Seconds added"), { name: "added", ...number, max: 180, value: added, placeholder: 0 }),
  );
}

/**
 * The terms in a form's values. A field that the form lacks keeps its default.
 * @param {Record<string, string>} values @returns {Wire.Terms}
 */
export const termsIn = ({ minutes, added, colour, rules = "standard", fen, rated }) => ({
  kind: kindOf(rules),
  clock: Number(minutes) || Number(added) ? { minutes: String(Number(minutes)), added_s: Number(added) } : null,
  side: { white: 0, black: 1 }[colour] ?? null,
  rated: Boolean(rated),
  variant: rules,
  position: fen?.trim() || null,
});
