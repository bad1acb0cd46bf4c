// A tournament game's time for a first move, and the way back to the standings once it is over.

import { tournamentAddress } from "../common/addresses.js";
import { $, setText } from "../common/dom.js";
import { words } from "../words/chess.js";

const RETURN_AFTER_MS = 8000;

const { chess } = words;

let returnAt = null;

export const toStandings = (game) => location.assign(tournamentAddress(game.facts.in_tournament.number));

/** A player is taken back after a look at the result, unless they do anything on the page meanwhile. */
export function returnSoon(game) {
  if (game.facts.in_tournament && game.facts.side) returnAt = performance.now() + RETURN_AFTER_MS;
}

export const isCountingDown = (game) => Boolean(returnAt || game.facts.first_move_ms);

export function drawCountdown(game) {
  const { in_tournament: place, first_move_ms: firstMoveMs, paused, turn } = game?.facts ?? {};
  const secondsTo = (moment) => Math.max(0, Math.ceil((moment - performance.now()) / 1000));
  let text = "";
  if (place && game.mine) sessionStorage.setItem("tournament game", game.number); // its page need not lead here again
  if (place && returnAt) text = chess.returning(secondsTo(returnAt));
  else if (firstMoveMs && !paused && !game.over)
    text = chess.firstMove(game.myTurn ? null : turn, secondsTo(game.clocksAt + firstMoveMs));
  setText($("#countdown"), text);
  $("#countdown").classList.toggle("calls", Boolean(game?.myTurn));
  if (place && returnAt && !secondsTo(returnAt)) {
    returnAt = null;
    toStandings(game);
  }
}

for (const name of ["click", "keydown"]) {
  addEventListener(name, ({ target }) => {
    // A move that came just too late is no wish to stay.
    if (!returnAt || target.closest("#board")) return;
    returnAt = null;
    setText($("#countdown"), "");
  });
}
