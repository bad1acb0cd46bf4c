// For an upload whose encoding had to be guessed: the guess, and a way to have it read as another.

import { words } from "../words/encodings.js";
import { button, element } from "./dom.js";
import { optionsOf } from "./forms.js";

const { upload: said } = words;

export function encodingChoice({ guessed_encoding: guessed, guessed_sample: sample, encodings }, chosen, sendAs) {
  const used = chosen || guessed;
  if (!used || !encodings) return null;
  const labelOf = (name) => words.encodings[name] ?? name;
  const options = optionsOf(
    encodings.map(({ name }) => [name, labelOf(name)]),
    used,
  );
  const select = element("select", { "aria-label": said.encoding }, ...options);
  const sentences = [chosen ? said.chosen(labelOf(used)) : said.guessed(labelOf(used)), sample && said.sample(sample)];
  return element(
    "div",
    { class: "stack" },
    element("p", {}, sentences.filter(Boolean).join(" ")),
    element(
      "div",
      { class: "entry" },
      select,
      button(said.reread, () => sendAs(select.value)),
    ),
  );
}
