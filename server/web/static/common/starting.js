// The dialogs that begin a game against the computer or against oneself, and the terms of any game.

import { addressOf } from "./addresses.js";
import { colourName, reasonOf } from "./format.js";
import { choice, field, openForm, sideBySide } from "./forms.js";
import { gameField } from "./game-field.js";
import { link } from "./link.js";
import { isMini, kindOf } from "./minis.js";
import { tr } from "./words.js";

const FIRST_LEVEL = "3";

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

/** Goes to the game that has begun, if one has, and returns any refusal. @param {Wire.Answer<object>} answer */
export function goToGame(answer) {
  const { kind, game } = /** @type {Partial<Wire.GameShown>} */ (answer);
  if (game) location.assign(addressOf(kind, game));
  return reasonOf(answer);
}

/** @param {{ rules?: string, level?: string }} offered */
export function openComputer({ rules, level = localStorage.getItem("level") ?? FIRST_LEVEL } = {}) {
  const levels = [tr("1, for beginners"), 2, 3, 4, 5, 6, 7, tr("8, the strongest")].map((name, at) => [at + 1, name]);
  const colours = ["white", "black"].map((colour) => [colour, colourName(colour)]);
  openForm("computer", {
    title: tr("Play the computer"),
    about: tr("If you are in a class, your teachers can open these games."),
    fields: [
      gameField({ rules, ruleSets: ["standard", "960"] }),
      sideBySide(choice(tr("Level"), "level", levels, level), choice(tr("My colour"), "colour", colours)),
      clockFields(),
    ],
    verb: tr("Start"),
    async submit(values) {
      localStorage.setItem("level", values.level);
      return goToGame(await link.request("play-computer", { level: Number(values.level), terms: termsIn(values) }));
    },
  });
}

function openSolo() {
  openForm("solo", {
    title: tr("Move both sides"),
    fields: [gameField({ alone: true })],
    verb: tr("Start"),
    async submit({ rules, fen = "" }) {
      if (isMini(rules)) return goToGame(await link.request("start-mini", { variant: rules, fen }));
      return goToGame(
        await link.request("start-chess", { rules: /** @type {Wire.StartChess["rules"]} */ (rules), fen }),
      );
    },
  });
}

/** @param {string} name "computer" or "solo" */
export const openStart = (name) => (name === "computer" ? openComputer() : openSolo());
