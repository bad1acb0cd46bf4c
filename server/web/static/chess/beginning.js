// Beginning a game from the chess page. It is fetched at the first press.

import { attempt } from "../common/messages.js";
import { goToGame } from "../common/starting.js";

/** @import { Game } from "./game.js" */

export const begin = async (/** @type {string} */ rules) =>
  goToGame(await attempt("start-chess", { rules: /** @type {Wire.StartChess["rules"]} */ (rules) }));

/** What a game was of, as terms name it. @param {Game} game */
function sameAs({ facts: { rules, goal }, history }) {
  const name = /** @type {Partial<Wire.Mini>} */ (goal)?.name;
  return { kind: goal ? "mini" : "chess", variant: name ?? rules, position: name ? null : history.first_fen };
}

/** @param {Game} game */
export async function beginAgain(game) {
  const { kind, variant, position } = sameAs(game);
  if (kind === "chess") return begin(variant);
  goToGame(await attempt("start-mini", { variant, fen: position ?? "" }));
}

/** Unlike a rematch it keeps the colours, so that a child has the pieces that they chose. @param {Game} game */
export async function playAgain(game) {
  const terms = { ...sameAs(game), side: game.facts.side === "white" ? 0 : 1 };
  goToGame(await attempt("play-computer", { level: game.facts.computer, terms }));
}
