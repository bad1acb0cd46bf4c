// What the page says in words about the game: whose turn it is, the result, the scores and a refusal.

import { $, setText } from "../common/dom.js";
import { capitalised, resultText } from "../common/words.js";

const RULES = { capture: "Won by capturing the king", standard: "Standard rules", 960: "Chess960" };
const INVITATION =
  "Start lets you move both sides, and is won by capturing the king. Standard chess ends in checkmate.";
const LONGEST_TAG = 80;
const PAUSES = {
  adjourned: "Adjourned. The game goes on when both players have opened it.",
  restart: "The clocks wait until both players are back, or for two minutes after the first is.",
};

export function drawNews(game, earlier, withScores) {
  const { scores } = earlier ?? game?.facts ?? {};
  setText($("#title"), game ? `Game ${game.number}` : "Chess");
  setText($("#terms"), game ? terms(game) : INVITATION);
  setText($("#state"), game ? state(game) : "No game is open.");
  $("#state").classList.toggle("over", Boolean(game?.over));
  setText($("#scores"), withScores && scores ? `Scores: White ${scores.white}, Black ${scores.black}` : "");
  setText($("#refusal"), game?.refusal ?? "");
  const name = game?.names ? `${game.names.white} – ${game.names.black}` : "Chess";
  document.title = `${game?.facts.side && game.myTurn ? "Your turn · " : ""}${name} · Adjourn`;
}

function terms(game) {
  const { tags } = game.facts;
  if (tags) {
    const known = [tags.Event, tags.Site, tags.Date.replaceAll(".??", "")].filter((tag) => /[^?. ]/.test(tag));
    return ["Imported", ...known.map((tag) => tag.slice(0, LONGEST_TAG))].join(" · ");
  }
  if (game.solo) return `${RULES[game.rules] ?? "Chess"}. You move both sides.`;
  const role = game.watching ? "You are watching" : `You play ${capitalised(game.facts.side)}`;
  return `${capitalised(game.facts.terms)}. ${role}.`;
}

function state(game) {
  const { result, reason, paused, turn, check, computer } = game.facts;
  if (result) return resultText(result, reason);
  if (paused === "adjourned") return PAUSES.adjourned;
  let whose = `${capitalised(turn)} to move`;
  if (!game.solo && game.myTurn) whose = "Your turn";
  else if (computer) whose = "The computer is thinking";
  return `${whose}${check ? ". Check!" : "."} ${PAUSES[paused] ?? ""}`.trim();
}
