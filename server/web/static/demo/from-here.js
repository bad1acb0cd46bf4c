// What else the position on the board can become: the class's games, a simul, or a puzzle.

import { piecesIn } from "../board/position.js";
import { $, onClick } from "../common/dom.js";
import { attempt } from "../common/messages.js";
import { ownClass, shownIds, whenClassChanges } from "./audience.js";
import { now, whenShown } from "./now.js";

const USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/** Chess needs both kings. Without them it is a mini-game: a race if there are pawns, or else to take every piece. */
function rulesHere() {
  const { rules } = now.place;
  const pieces = [...piecesIn(now.demo.fen).values()];
  if (rules !== "standard" || (pieces.includes("white king") && pieces.includes("black king"))) return rules;
  return pieces.some((piece) => piece.endsWith("pawn")) ? "promote" : "all";
}

/** Empty for the usual start, so that such games may be rated. */
const positionHere = () => (now.demo.fen === USUAL && now.place.rules !== "960" ? "" : now.demo.fen);

async function pairAll() {
  const [group, from] = [ownClass(), { rules: rulesHere(), fen: positionHere(), ids: shownIds() }];
  const [{ openPairAll }, room] = await Promise.all([
    import("../room/pairing.js"),
    attempt("show-room", { group: group || null }),
    import("./style.js").then(({ styled }) => styled),
  ]);
  if (!room.error) openPairAll(group, room.people, from);
}

async function makePuzzle() {
  const position = { fen: now.demo.fen, is960: now.place.rules === "960" };
  await (await import("../pack/making.js")).makePuzzle(position);
}

function pointSimul() {
  const rules = rulesHere() !== "standard" && rulesHere();
  const fields = Object.entries({ group: ownClass(), fen: positionHere(), rules }).filter(([, value]) => value);
  $("#to-simul").href = `/simul?${new URLSearchParams(fields)}`;
}

whenShown(pointSimul);
whenClassChanges(pointSimul);
onClick("#pair-all", pairAll);
onClick("#make-puzzle", makePuzzle);
