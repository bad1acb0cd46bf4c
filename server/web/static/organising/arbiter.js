// Stepping into one game: pausing it, and correcting a clock or the result.

import { isolated } from "../common/bidi.js";
import { resultText } from "../common/format.js";
import { choice, field, openForm, sideBySide } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { tr } from "../common/words.js";
import { problemIn, submit } from "./requests.js";

/**
 * @typedef {{ game?: number, players: Wire.WallPlayers, paused?: string, result?: string, clocks?: unknown,
 *   in_tournament?: unknown }} Game
 */

export const isPaused = (/** @type {{ paused?: string }} */ { paused }) => paused === "organiser";

export const pauseLabel = (/** @type {Game} */ game) => (isPaused(game) ? tr("Resume") : tr("Pause"));

export const togglePause = (/** @type {Game} */ game) =>
  attempt(isPaused(game) ? "resume-games" : "pause-games", { which: game.game });

const namesIn = (/** @type {Wire.WallPlayers} */ { white, black }) => ({
  white: isolated(white),
  black: isolated(black),
});

/** @param {Game} game */
export function openClock({ game, players }) {
  const sides = [tr("{white} (White)", namesIn(players)), tr("{black} (Black)", namesIn(players))];
  const signs = [
    ["+", tr("Add")],
    ["-", tr("Take away")],
  ];
  openForm("clock", {
    title: tr("Correct a clock in game {game}", { game }),
    fields: [
      choice(tr("Whose clock"), "side", [...sides.entries()]),
      sideBySide(
        choice(tr("Change"), "sign", signs),
        field(tr("Seconds"), { name: "seconds", type: "number", min: 1, max: 86400, value: 60, required: "" }),
      ),
    ],
    verb: tr("Correct the clock"),
    submit: ({ side, sign, seconds }) =>
      submit("correct-clock", { game, side: Number(side), seconds: Number(sign + seconds) }),
  });
}

/**
 * @param {Game} game
 * @param {{ title: string, send: (ruling: string, was: string) => Promise<Wire.Answer<Wire.Summary>> }} [board]
 *   For a tournament's board that has no game.
 */
export function openResult({ game, players, result, in_tournament: inTournament }, board) {
  const names = namesIn(players);
  const forfeits = [
    ["+/-", tr("+/–: {black} forfeits", names)],
    ["-/+", tr("–/+: {white} forfeits", names)],
    ["-/-", tr("–/–: both forfeit")],
  ];
  const rulings = choice(tr("Result"), "ruling", [
    ["", tr("Choose…")],
    ["1-0", tr("1–0: {white} wins", names)],
    ["0-1", tr("0–1: {black} wins", names)],
    ["1/2-1/2", tr("½–½: a draw")],
    ["void", tr("Void: it counts for nothing")],
    ...(inTournament ? forfeits : []),
  ]);
  const select = rulings.querySelector("select");
  select.required = true;
  let was = result === "*" ? "void" : (result ?? "unfinished");
  openForm("result", {
    title: board?.title ?? tr("The result of game {game}", { game }),
    about: result
      ? tr("It stands as “{result}”. Ratings move by the difference.", { result: resultText(result) })
      : tr("This ends the game for good. Only its result can be corrected afterwards."),
    fields: [rulings],
    verb: result ? tr("Correct the result") : tr("End the game"),
    look: "danger",
    async submit({ ruling }) {
      const answer = await (board ? board.send(ruling, was) : link.request("rule-game", { game, ruling, was }));
      const stands = answer.error?.facts?.stands;
      if (!stands) return problemIn(answer);
      was = String(stands);
      select.value = "";
      return `${problemIn(answer)} ${tr("Choose again to overrule that.")}`;
    },
  });
}

/** For the chess page's row of buttons. @param {() => Game} current The game as it is when one is pressed. */
export function arbiterButtons(current) {
  const game = current();
  return [
    !game.result && { label: pauseLabel(game), press: () => togglePause(current()) },
    !game.result && game.clocks && { label: tr("Clock…"), press: () => openClock(current()) },
    { label: tr("Result…"), press: () => openResult(current()) },
  ];
}
