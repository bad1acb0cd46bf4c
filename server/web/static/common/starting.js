// The dialogs that begin a game of chess against the computer or against oneself, and the terms of any game.

import { words } from "../words/common.js";
import { reasonOf } from "../words/refusals.js";
import { addressOf } from "./addresses.js";
import { choice, field, openForm, sideBySide, VERBATIM } from "./forms.js";
import { link } from "./link.js";

const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8];
const FIRST_LEVEL = "3";

const { common, starting } = words;

/** In quotes, so that no ending of it can be read as a guard. */
const fromPosition = (fen) => (fen.trim() ? `fen "${fen.trim()}"` : "");

export const positionField = () =>
  field(starting.position, { name: "fen", placeholder: starting.positionHint, ...VERBATIM });

export const rulesField = (names, chosen) =>
  choice(
    starting.rules,
    "rules",
    names.map((name) => [name, common.rules[name]]),
    chosen,
  );

export const clockFields = (minutes, added) =>
  sideBySide(
    field(starting.minutes, {
      name: "minutes",
      type: "number",
      min: 0,
      max: 1440,
      step: "any",
      value: minutes,
      placeholder: starting.noClock,
    }),
    field(starting.added, { name: "added", type: "number", min: 0, max: 180, value: added, placeholder: 0 }),
  );

const clockWord = (minutes, added) => (Number(minutes) || Number(added) ? `${Number(minutes)}+${Number(added)}` : "");

/**
 * The terms in a form's values. A field that the form lacks keeps its default.
 * @param {Record<string, string>} values @returns {Wire.Terms}
 */
export const termsIn = ({ minutes, added, colour, rules, fen, rated }) => ({
  clock: Number(minutes) || Number(added) ? { minutes: String(Number(minutes)), added_s: Number(added) } : null,
  side: { white: 0, black: 1 }[colour] ?? null,
  rated: Boolean(rated),
  variant: rules,
  position: fen?.trim() || null,
});

/** Sends `command` with the terms in a form's values. Resolves with the reply. */
export async function askWithTerms(command, { minutes, added, colour = "", rules, fen, rated = "" }) {
  if (rated && (rules !== "standard" || fen.trim())) return { error: { reason: "rated-is-standard" } };
  return link.ask(`${command} ${clockWord(minutes, added)} ${colour} ${rated} ${rules} ${fromPosition(fen)}`);
}

const DIALOGS = {
  computer: {
    fields: () => [
      choice(
        starting.level,
        "level",
        LEVELS.map((level) => [level, starting.levelName(level)]),
        localStorage.getItem("level") ?? FIRST_LEVEL,
      ),
      sideBySide(choice(starting.colour, "colour", Object.entries(common.colours)), rulesField(["standard", "960"])),
      clockFields(),
    ],
    submit({ level, colour, rules, minutes, added }) {
      localStorage.setItem("level", level);
      return startChess(`computer ${level} ${colour} ${clockWord(minutes, added)} ${rules}`);
    },
  },
  solo: {
    fields: () => [rulesField(["standard", "capture", "960"]), positionField()],
    submit: ({ rules, fen }) => startChess(`${rules} ${fromPosition(fen)}`),
  },
};

/** `name` is "computer" or "solo". */
export function openStart(name) {
  const { fields, submit } = DIALOGS[name];
  openForm(name, { title: starting[name], fields: fields(), verb: common.start, submit });
}

/** Goes to the new game, or resolves with why there is none. */
export async function startChess(terms) {
  const reply = await link.ask(`start ${terms}`);
  if (reply.error) return reasonOf(reply);
  location.assign(addressOf(reply.kind, reply.game));
}
