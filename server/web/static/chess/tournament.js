// A tournament game's time for a first move, and the way back to the standings once it is over.

import { tournamentAddress } from "../common/addresses.js";
import { $, isWithin, setText } from "../common/dom.js";
import { trn } from "../common/words.js";

/** @import { Game } from "./game.js" */

const RETURN_AFTER_MS = 8000;

let returnAt = 0;

export const toStandings = (/** @type {Game} */ game) =>
  location.assign(tournamentAddress(game.facts.in_tournament.number));

/** A player is taken back after a look at the result, unless they do anything on the page meanwhile. */
export function returnSoon(/** @type {Game} */ game) {
  if (game.facts.in_tournament && game.facts.side) returnAt = performance.now() + RETURN_AFTER_MS;
}

export const isCountingDown = (/** @type {Game} */ game) => Boolean(returnAt || game.facts.first_move_ms);

export function drawCountdown(/** @type {Game} */ game) {
  const { in_tournament: place, first_move_ms: firstMoveMs, paused, turn } = game?.facts ?? {};
  const secondsTo = (/** @type {number} */ moment) => Math.max(0, Math.ceil((moment - performance.now()) / 1000));
  let text = "";
  if (place && game.mine) sessionStorage.setItem("tournament game", String(game.number)); // its page need not lead here again
  if (place && returnAt)
    text = trn("Back to the standings in {seconds} second.", "Back to the standings in {seconds} seconds.", {
      seconds: secondsTo(returnAt),
    });
  else if (firstMoveMs && !paused && !game.over)
    text = firstMoveText(game.myTurn ? null : turn, secondsTo(game.clocksAt + firstMoveMs));
  setText($("#countdown"), text);
  $("#countdown").classList.toggle("calls", Boolean(game?.myTurn));
  if (place && returnAt && !secondsTo(returnAt)) {
    returnAt = 0;
    toStandings(game);
  }
}

/** @param {string} colour is null for the user @param {number} seconds */
function firstMoveText(colour, seconds) {
  const left = { seconds };
  if (colour === "white")
    return trn("White has {seconds} second for a first move.", "White has {seconds} seconds for a first move.", left);
  if (colour === "black")
    return trn("Black has {seconds} second for a first move.", "Black has {seconds} seconds for a first move.", left);
  return trn("You have {seconds} second for a first move.", "You have {seconds} seconds for a first move.", left);
}

for (const name of ["click", "keydown"]) {
  addEventListener(name, (event) => {
    // A move that came just too late is no wish to stay.
    if (!returnAt || isWithin(event, "#board")) return;
    returnAt = 0;
    setText($("#countdown"), "");
  });
}
