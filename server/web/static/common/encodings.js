// For an upload whose encoding had to be guessed: the guess, and a way to have it read as another.

import { button, element } from "./dom.js";
import { optionsOf } from "./forms.js";
import { tr } from "./words.js";

/**
 * @param {Partial<Pick<Wire.ImportReport, "guessed_encoding" | "guessed_sample" | "encodings">>} report
 * @param {string} chosen @param {(encoding: string) => unknown} sendAs
 */
export function encodingChoice({ guessed_encoding: guessed, guessed_sample: sample, encodings }, chosen, sendAs) {
  const used = chosen || guessed;
  if (!used || !encodings) return null;
  const labels = new Map(encodings.map(({ name, label }) => [name, label]));
  const select = element("select", { "aria-label": tr("Encoding") }, ...optionsOf([...labels], used));
  const encoding = labels.get(used) ?? used;
  const readAs = chosen
    ? tr("It was read as {encoding}.", { encoding })
    : tr("This file is not Unicode, so it was read as {encoding}.", { encoding });
  const doubt = sample && ` ${tr("If “{sample}” looks wrong, choose the file's own encoding.", { sample })}`;
  const again = button(tr("Read it again"), () => sendAs(select.value));
  return element(
    "div",
    { class: "stack" },
    element("p", {}, readAs, doubt),
    element("div", { class: "entry" }, select, again),
  );
}
