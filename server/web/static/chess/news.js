// What the page says in words about the game: whose turn it is, the result, the scores and a refusal.

import { $, setText } from "../common/dom.js";
import { callAttention, setTitle } from "../common/title.js";
import { words } from "../words/chess.js";
import { endingText, termsText } from "../words/common.js";

const LONGEST_TAG = 80;

const { chess, common } = words;

export function drawNews(game, earlier, withScores) {
  const { scores } = earlier ?? game?.facts ?? {};
  const waitsForMe = Boolean(game?.facts.side && game.myTurn && !game.halted);
  const place = game?.facts.in_tournament;
  const heading = game?.name ?? place?.name;
  setText($("#title"), game ? (heading ?? common.game(game.number)) : chess.name);
  setText(
    $("#terms"),
    game
      ? [heading && common.game(game.number), place && chess.place(place), terms(game)].filter(Boolean).join(" · ")
      : "",
  );
  setText($("#state"), game ? state(game) : chess.invitation);
  $("#state").dataset.mood = game ? mood(game, waitsForMe) : "idle";
  setText($("#scores"), withScores && scores ? chess.scores(scores) : "");
  setText($("#refusal"), game?.refusal ?? "");
  setTitle(game?.name ?? (game?.names ? common.versus(game.names) : chess.name));
  callAttention("turn", waitsForMe && common.yourTurn);
}

/** For a screen reader. */
export function moveText(moved, check) {
  const text = moved.castles ? chess.castled(moved.piece.colour, moved.to > moved.from) : chess.moved(moved);
  return check ? `${text} ${chess.check}` : text;
}

function terms({ facts, solo, watching }) {
  const { tags } = facts;
  if (tags) {
    const known = [tags.Event, tags.Site, tags.Date.replaceAll(".??", "")].filter((tag) => /[^?. ]/.test(tag));
    return [chess.imported, ...known.map((tag) => tag.slice(0, LONGEST_TAG))].join(" · ");
  }
  if (solo) return chess.solo(facts.rules);
  return watching ? chess.watching(termsText(facts)) : chess.playing(termsText(facts), facts.side);
}

function state(game) {
  const { paused, turn, check, computer, stalled, waits_for_both: waits } = game.facts;
  if (game.over) return endingText(game.facts);
  if (game.halted) return chess.paused[paused];
  let whose = chess.toMove(turn);
  if (!game.solo && game.myTurn) whose = chess.yourTurn;
  else if (computer) whose = stalled ? chess.stalled[stalled] : chess.thinking;
  return [whose, check && chess.check, waits ? chess.waitsForBoth : chess.paused[paused]].filter(Boolean).join(" ");
}

function mood({ over, facts }, waitsForMe) {
  if (over) return "over";
  if (facts.paused || facts.stalled) return "held";
  return waitsForMe ? "turn" : "";
}
