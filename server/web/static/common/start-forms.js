// The dialogs that begin a game against the computer or against oneself.

import { colourName } from "./format.js";
import { choice, openForm, sideBySide } from "./forms.js";
import { gameField } from "./game-field.js";
import { link } from "./link.js";
import { isMini } from "./minis.js";
import { goToGame } from "./starting.js";
import { clockFields, termsIn } from "./terms.js";
import { tr, trc } from "./words.js";

const FIRST_LEVEL = "3";

/** @param {{ rules?: string, level?: string }} offered */
export function openComputer({ rules, level = localStorage.getItem("level") ?? FIRST_LEVEL } = {}) {
  const levels = [tr("1, for beginners"), 2, 3, 4, 5, 6, 7, tr("8, the strongest")].map((name, at) => [at + 1, name]);
  const colours = ["white", "black"].map((colour) => [colour, colourName(colour)]);
  openForm("computer", {
    title: tr("Play the computer"),
    about: tr("If you are in a class, your teachers can open these games."),
    fields: [
      gameField({ rules, ruleSets: ["standard", "960"] }),
      sideBySide(
        choice(trc("of the computer", "Level"), "level", levels, level),
        choice(tr("My colour"), "colour", colours),
      ),
      clockFields(),
    ],
    verb: tr("Start"),
    async submit(values) {
      localStorage.setItem("level", values.level);
      return goToGame(await link.request("play-computer", { level: Number(values.level), terms: termsIn(values) }));
    },
  });
}

export function openSolo() {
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
