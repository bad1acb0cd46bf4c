// The dialogs that begin a game of chess against the computer or against oneself.

import { $, button, element, onSubmit } from "./dom.js";
import { link } from "./link.js";
import { addressOf, reasonOf, words } from "./words.js";

const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8];
const FIRST_LEVEL = "3";

const { common, starting } = words;

/** In quotes, so that no ending of it can be read as a guard. */
export const fromPosition = (fen) => (fen.trim() ? `fen "${fen.trim()}"` : "");

const DIALOGS = {
  computer: {
    fields: () => [
      choice("level", LEVELS, starting.levelName, localStorage.getItem("level") ?? FIRST_LEVEL),
      element(
        "div",
        { class: "pair" },
        choice("colour", ["white", "black"], (colour) => common.colours[colour]),
        choice("rules", ["standard", "960"], (rules) => common.rules[rules]),
      ),
    ],
    start({ level, colour, rules }) {
      localStorage.setItem("level", level);
      return startChess(`computer ${level} ${colour} ${rules}`);
    },
  },
  solo: {
    fields: () => [choice("rules", ["standard", "capture", "960"], (rules) => common.rules[rules]), positionField()],
    start: ({ rules, fen }) => startChess(`${rules} ${fromPosition(fen)}`),
  },
};

/** `name` is "computer" or "solo". */
export function openStart(name) {
  const dialog = $(`dialog#${name}`) ?? makeDialog(name);
  $(".problem", dialog).replaceChildren();
  dialog.showModal();
}

/** Goes to the new game, or resolves with why there is none. */
export async function startChess(terms) {
  const reply = await link.ask(`start ${terms}`);
  if (reply.error) return reasonOf(reply);
  $("dialog[open]")?.close();
  location.assign(addressOf(reply.kind, reply.game));
}

function makeDialog(name) {
  const form = element(
    "form",
    { class: "stack" },
    element("h2", { id: `${name}-title` }, starting[name]),
    ...DIALOGS[name].fields(),
    element("p", { class: "problem", role: "alert" }),
    element(
      "div",
      { class: "row end" },
      button(common.cancel, () => dialog.close()),
      element("button", { type: "submit", class: "primary" }, common.start),
    ),
  );
  const dialog = element("dialog", { id: name, "aria-labelledby": `${name}-title` }, form);
  onSubmit(form, DIALOGS[name].start);
  document.body.append(dialog);
  return dialog;
}

function choice(name, values, labelOf, chosen = null) {
  const options = values.map((value) =>
    element("option", { value, selected: String(value) === chosen && "" }, labelOf(value)),
  );
  return element("label", {}, starting[name], element("select", { name }, ...options));
}

function positionField() {
  const plain = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  const field = element("input", { name: "fen", placeholder: starting.positionHint, ...plain });
  return element("label", {}, starting.position, field);
}
