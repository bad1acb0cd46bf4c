// The chess page: it joins the game, the board and the panels, and draws them all after any change.

import { $, isShortcut, onSubmit } from "../common/dom.js";
import { link } from "../common/link.js";
import { speak, toast } from "../common/messages.js";
import { isOrganiser, openGamePage } from "../common/shell.js";
import { words } from "../words/chess.js";
import { Actions } from "./actions.js";
import { Board } from "./board.js";
import { Game } from "./game.js";
import { Hand } from "./hand.js";
import { drawNews, moveText } from "./news.js";
import { drawOffers } from "./offers.js";
import { PlayerBar } from "./players.js";
import {
  checkedKing,
  colourOf,
  isBySquares,
  otherThan,
  piecesIn,
  plyOf,
  squaresOf,
  targetsAmong,
  whatMoved,
  withPieceMoved,
} from "./position.js";
import { closePromotion, completeMove } from "./promotion.js";
import { Review } from "./review.js";
import { play, warnOfLowTime } from "./sounds.js";
import { openTalk } from "./talk.js";
import { drawCountdown, isCountingDown, returnSoon } from "./tournament.js";

const NO_GAME = { fen: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR" };
const NO_HISTORY = { san: [] };
const TICK_MS = 100;

let game = null;
let analysis = null;
let flipped = false;
/** `{ squares, step, ply }`: a move for the position that the opponent's reply will lead to. */
let premove = null;

const board = new Board($("#board"));
const bars = [new PlayerBar($("#near")), new PlayerBar($("#far"))];
const review = new Review(draw);
const actions = new Actions({
  analyse,
  analysis: () => analysis,
  compose: async () => (await import("./composing.js")).openCompose(review),
});
const hand = new Hand(board, { mayPickUp, targetsOf, move, letGo, changed: draw });

/** The position on show, if other moves can be tried from it: `{ turn, legal }`. */
function studied() {
  const shown = review.position ?? (game?.over && review.last);
  return shown?.legal ? shown : null;
}

/** The colour whose pieces can be picked up. */
function mover() {
  return studied()?.turn ?? (review.position ? null : game?.mine);
}

function mayPickUp(square) {
  return Boolean(mover()) && !game.halted && colourOf(board.pieces.get(square)) === mover();
}

function targetsOf(square) {
  return targetsAmong(studied()?.legal ?? game.legal, square);
}

async function tryMove(squares) {
  const from = studied();
  const text = await completeMove(board, from.legal, squares, from.turn);
  if (text && studied() === from) await review.try(text);
  draw();
}

async function analyse() {
  const { Analysis } = await import("./analysis.js");
  analysis ??= new Analysis(game, review, draw);
  await analysis.ask();
}

function letGo() {
  premove = null;
}

/** A move that is not among the legal ones is sent all the same, since the server says best why it is not. */
async function move(from, to, dragged) {
  const squares = from + to;
  if (studied()) return tryMove(squares);
  game.refusal = "";
  const ahead = game.facts.clocks ? movesAhead() : 0;
  premove = ahead ? { squares, step: game.step + ahead, ply: plyOf(game.facts.fen) + ahead } : null;
  if (premove) return draw();
  const { step, mine } = game;
  const text = await completeMove(board, await game.legalMoves(), squares, mine);
  if (text && game?.step === step) game.move(text, dragged && text === squares);
  else draw();
}

/** How many moves, the user's own among them if one is on its way, come before the user can move again. */
function movesAhead() {
  if (!game.myTurn) return 1;
  return game.pending?.step === game.step ? 2 : 0;
}

/** Whether every step since the premove was a move that it expected, and none a takeback. */
function premoveStands() {
  const ahead = premove.step - game.step;
  return ahead >= 0 && premove.ply - plyOf(game.facts.fen) === ahead;
}

/** One that has turned out illegal is dropped without a word. A pawn becomes a queen. */
function playPremove() {
  const chosen = game.legal.find((legal) => legal === premove.squares || legal === `${premove.squares}q`);
  premove = null;
  if (chosen) game.move(chosen);
}

function stepped(before, after) {
  closePromotion(); // it was for the position before
  const plies = plyOf(after.fen) - plyOf(before.fen);
  const moved = plies === 1 && whatMoved(before.fen, after.fen, after.last_move);
  if (moved) speak(moveText(moved, after.check));
  else if (plies < 0) speak(words.chess.takenBack);
  if (after.result && !before.result) returnSoon(game);
  if (after.result) play("end");
  else if (plies) play(moved?.captures ? "capture" : "move");
}

function bottomColour() {
  const own = game?.facts.side ?? "white";
  return flipped ? otherThan(own) : own;
}

function draw() {
  if (!mover() || game.halted) closePromotion();
  if (!game?.mine || game.halted || game.refusal || (premove && !premoveStands())) premove = null;
  if (premove && premove.step === game.step && game.legal.length && !game.pending) playPremove();
  review.draw(game?.history ?? NO_HISTORY, game?.over);
  analysis?.draw(game, bottomColour());
  drawBoard();
  drawNews(game, review.position, actions.scoresShown);
  $("#typed").hidden = !game?.mine;
  tick();
}

function drawBoard() {
  const shown = review.position ?? game?.facts ?? NO_GAME;
  const waiting = !review.position && game?.pending?.step === game?.step ? game?.pending : null;
  const pending = isBySquares(waiting?.text) ? waiting.text : null;
  const pieces = pending ? withPieceMoved(piecesIn(shown.fen), pending) : piecesIn(shown.fen);
  if (!mover() || colourOf(pieces.get(hand.selected)) !== mover()) hand.selected = null;
  const marks = {
    last: pending ? [] : squaresOf(shown.last_move),
    pending: squaresOf(pending),
    premove: squaresOf(premove?.squares),
    check: pending ? [] : checkedKing(pieces, shown),
    selected: [hand.selected],
    target: hand.selected && !pending ? targetsOf(hand.selected) : [],
  };
  board.draw({ pieces, bottom: bottomColour(), marks, dropped: waiting?.dragged && marks.pending[1] });
  board.root.dataset.mine = mover() ?? "";
  board.root.classList.toggle("idle", !game);
}

function tick() {
  bars[0].draw(game, bottomColour());
  bars[1].draw(game, otherThan(bottomColour()));
  actions.draw(game);
  drawOffers(game);
  drawCountdown(game);
  warnOfLowTime(game);
}

function flip() {
  flipped = !flipped;
  draw();
}

$("#flip").addEventListener("click", flip);
addEventListener("keydown", (event) => event.key?.toLowerCase() === "f" && isShortcut(event) && flip());
onSubmit($("#typed"), async ({ move: text }) => {
  review.goTo(Infinity);
  const { move: field } = $("#typed").elements;
  field.value = "";
  if ((await game.move(text.trim())) || field.value) return;
  field.value = text;
  field.select();
});
setInterval(() => game && (game.facts.running || isCountingDown(game)) && tick(), TICK_MS);

link.on("event", (event) => {
  if (event.event === "step" && game?.mine) review.goTo(Infinity); // a player's clock may be running
  game?.take(event);
});
link.on("standing", ({ declined_by: by, clock_change: change, players, side }) => {
  if (by && by !== side) toast(words.chess.declines(players[by]));
  if (change) toast(words.chess.clockChanged(change));
});
for (const name of ["challenge", "declined", "withdrawn"]) link.on(name, () => game?.askRematch());
link.on("heartbeat", ({ step }) => game && step !== game.step && game.refresh());

openGamePage("chess", (greeting) => {
  if (game?.number !== greeting?.game) game = greeting && new Game(greeting.game, draw, stepped);
  if (game) game.catchUp(greeting);
  else draw();
  openTalk(game);
  if (isOrganiser && game?.watching) actions.addArbiter();
});
