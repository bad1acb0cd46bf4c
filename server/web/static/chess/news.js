// What the page says in words about the game: whose turn it is, the result, the scores and a refusal.

import { $, element, setText } from "../common/dom.js";
import { rulesName } from "../common/format.js";
import { callAttention, setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { replaceIfChanged } from "./buttons.js";

/** @import { Game } from "./game.js" */

const LONGEST_TAG = 80;
const isKnown = (/** @type {string} */ tag) => /[^?. ]/.test(tag);
/** @type {Partial<Record<Wire.WallBoard["paused"], string>>} */
const PAUSES = {
  adjourned: tr("Adjourned. The game goes on when both players have opened it."),
  restart: tr("The clocks wait until both players are back, or for two minutes after the first is."),
  storage: tr("The server cannot store moves just now. The clocks stand still until it can."),
  organiser: tr("A teacher or organiser has paused the game."),
};

/** @param {Game} game @param {Wire.ChessPosition} earlier @param {boolean} withScores @param {string} [premove] */
export function drawNews(game, earlier, withScores, premove) {
  const scores = withScores && (earlier ?? game?.facts)?.scores;
  const waitsForMe = Boolean(game?.facts.side && game.myTurn && !game.movesStopped);
  const name = game && (game.name ?? chapter(game));
  const heading = name ?? game?.facts.in_tournament?.name;
  const number = game && tr("Game {game}", { game: game.number });
  setText($("#title"), heading ?? number ?? tr("Chess"));
  const about = game ? [heading && number, place(game), ...terms(game)].filter((part) => part && part !== name) : [];
  replaceIfChanged($("#terms"), about.join(), () =>
    about.flatMap((part, index) => [index ? " · " : "", element("bdi", {}, part)]),
  );
  setText($("#state"), game ? state(game, premove) : tr("Start begins a standard game in which you move both sides."));
  $("#state").dataset.mood = game ? mood(game, waitsForMe) : "idle";
  $("#state").dataset.outcome = (game && beginnersOutcome(game)) || "";
  drawGoal(game);
  setText($("#scores"), scores ? tr("Material: White {white}, Black {black}", scores) : "");
  setText($("#refusal"), game?.refusal ?? "");
  setTitle(name ?? (game?.names ? `${game.names.white} – ${game.names.black}` : tr("Chess")));
  callAttention("turn", waitsForMe && tr("Your turn"));
}

/** A study's name for it. With no players, the event is all that there is. @param {Game} game */
function chapter({ facts: { tags }, names }) {
  const name = tags && (tags.ChapterName || (!names && tags.Event));
  return name && isKnown(name) ? name.slice(0, LONGEST_TAG) : null;
}

/** Only a mini-game has one, so its picture is fetched on demand. @param {Game} game */
async function drawGoal(game) {
  const goal = game?.facts.goal;
  $("#goal").hidden = !goal || game.over;
  if (!goal) return;
  const { ownGoalCard } = await import("../board/goal.js");
  replaceIfChanged($("#goal"), String(game.number), () => [ownGoalCard(goal, game.facts.side, game.history.first_fen)]);
}

/** @param {Game} game */
function place({ facts: { in_tournament: event } }) {
  if (!event) return "";
  return event.format === "arena"
    ? tr("Arena")
    : tr("Round {round}, board {board}", { round: event.round, board: event.board });
}

/** @param {Game} game */
function terms({ facts: { tags, rules, goal, side, terms }, solo }) {
  if (tags) {
    const known = [tags.StudyName ?? tags.Event, tags.Site, tags.Date.replaceAll(".??", "")].filter(isKnown);
    return [tr("Imported"), ...known.map((tag) => tag.slice(0, LONGEST_TAG))];
  }
  if (solo) return [`${goal?.title ?? rulesName(rules)}. ${tr("You move both sides.")}`];
  const part = { white: tr("You play White."), black: tr("You play Black.") }[side] ?? tr("You are watching.");
  return [`${terms[0].toUpperCase()}${terms.slice(1)}. ${part}`];
}

/** @param {Game} game @param {string} premove */
function state(game, premove) {
  const { result, reason, paused, turn, check, computer, waits_for_both: waits } = game.facts;
  const outcome = beginnersOutcome(game);
  if (outcome) return `${outcome === "won" ? tr("You win!") : tr("You lost this one.")} ${reason}`;
  if (game.over) return result === "*" ? reason : `${result.replaceAll("1/2", "½")} · ${reason}`;
  if (game.movesStopped) return PAUSES[paused];
  let whose = turn === "white" ? tr("White to move.") : tr("Black to move.");
  if (!game.solo && game.myTurn) whose = tr("Your turn.");
  else if (game.stalled) whose = `${tr("The computer cannot move yet.")} ${game.stalled}`;
  else if (computer && !game.watching) whose = tr("The computer is thinking.");
  const pause = waits ? tr("The clocks wait until both players are at the board.") : PAUSES[paused];
  const next = premove && tr("Premove: {move}.", { move: premove.slice(0, 12) });
  return [whose, check && tr("Check!"), next, pause].filter(Boolean).join(" ");
}

/** "won" or "lost", for a player who may not know what 1-0 means. @param {Game} game */
function beginnersOutcome({ facts: { result, side, goal } }) {
  const winner = { "1-0": "white", "0-1": "black" }[result];
  return winner && side && (goal || document.body.dataset.simple) && (winner === side ? "won" : "lost");
}

/** @param {Game} game @param {boolean} waitsForMe */
function mood({ over, facts, stalled }, waitsForMe) {
  if (over) return "over";
  if (facts.paused || stalled) return "held";
  return waitsForMe ? "turn" : "";
}
