// The chess page: it joins the game, the board and the panels, and draws them all after any change.

import { Board } from "../board/board.js";
import { Hand } from "../board/hand.js";
import { typedMove, wrongLayout } from "../board/notation.js";
import { addPen } from "../board/pen.js";
import { colourOf, FILES, otherThan, pictureOf, piecesIn, plyOf, squaresOf, targetsAmong } from "../board/position.js";
import { play, warnOfLowTime } from "../board/sounds.js";
import { $, isShortcut, keyOf, onSubmit, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { speak, toast } from "../common/messages.js";
import { isStaff, openGamePage } from "../common/shell.js";
import { tr } from "../common/words.js";
import { Actions } from "./actions.js";
import { Game } from "./game.js";
import { drawNews } from "./news.js";
import { drawOffers, followRematch } from "./offers.js";
import { PlayerBar } from "./players.js";
import { movesAhead, Premove, recaptures } from "./premove.js";
import { Review } from "./review.js";

const NO_GAME = /** @type {Wire.ChessPosition} */ ({ fen: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR" });
const TICK_MS = 100;

/** @type {Game} */
let game = null;
/** @type {import("./analysis.js").Analysis} */
let analysis = null;
/** @type {Premove} */
let premove = null;
/** @type {Promise<typeof import("./talk.js")>} */
let talk = null;
/** @type {import("./annotations.js").Annotations} */
let annotations = null;
/** @type {typeof import("./tournament.js")} */
let tournament = null;
/** @type {Promise<typeof import("./onward.js")>} */
let onward = null;
let flipped = false;

const board = new Board($("#board"));
const bars = [new PlayerBar($("#near")), new PlayerBar($("#far"))];
const review = new Review(draw);
const actions = new Actions({
  analyse,
  analysis: () => analysis,
  compose: async () => (await import("./composing.js")).openCompose(review),
  changed: draw,
});
const hand = new Hand(board, { mayPickUp, targetsOf, move, letGo, changed: draw });
addPen(board, $("#far"));

/** The position on show, if other moves can be tried from it. */
function studied() {
  const shown = game && (review.position ?? (game.over ? game.facts.position : null));
  return shown?.legal.length ? shown : null;
}

/** The colour whose pieces can be picked up. */
function mover() {
  return studied()?.turn ?? (review.position ? null : game?.mine);
}

/** @param {string} square */
function mayPickUp(square) {
  return Boolean(mover()) && !game.movesStopped && colourOf(board.pieces.get(square)) === mover();
}

/** @param {string} square */
function legalTargets(square) {
  return targetsAmong(studied()?.legal ?? (game.pending ? [] : game.facts.legal), square);
}

/** A click on one of these moves the piece, even if another of the user's own stands there. @param {string} square */
function targetsOf(square) {
  return movesAhead(game) ? recaptures(game, board.pieces, square) : legalTargets(square);
}

/** The choice of a new piece, which is fetched as soon as one of these moves needs it. @param {string[]} legal */
const promotionAmong = (legal) => legal?.some((move) => move[4]) && import("../board/promotion.js");
const closePromotion = () => $("#promotion").close();

/** @param {string[]} legal @param {string} squares @param {string} colour */
async function completeMove(legal, squares, colour) {
  const promotion = await promotionAmong(legal);
  return promotion ? promotion.completeMove(board, legal, squares, colour) : squares;
}

/** @param {string} squares */
async function tryMove(squares) {
  const from = studied();
  const text = await completeMove(from.legal, squares, from.turn);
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

/** Says whether the move must wait for the opponent's. @param {string} text */
function keepAsPremove(text) {
  game.refusal = "";
  premove = movesAhead(game) ? new Premove(game, text) : null;
  draw();
  return Boolean(premove);
}

/**
 * A move that is not among the legal ones is sent all the same, since the server says best why it is not.
 * @param {string} from @param {string} to @param {boolean} dragged
 */
async function move(from, to, dragged) {
  const squares = from + to;
  if (studied()) return tryMove(squares);
  if (keepAsPremove(squares)) return;
  const { step, mine, facts } = game;
  const text = await completeMove(facts.legal, squares, mine);
  if (text && game?.step === step) game.move(text, dragged && text === squares);
}

/** @type {import("./game.js").Stepped} */
function stepped(before, { position, caption, ended }) {
  if (game.mine) review.goTo(Infinity); // a player's clock may be running
  closePromotion(); // it was for the position before
  const threat = ended && position?.san?.endsWith("#") ? tr("Checkmate") : tr("Check!");
  if (caption) speak(position.check ? `${caption} ${threat}` : caption);
  else if (position && plyOf(position.fen) < plyOf(before.fen)) speak(tr("A move is taken back."));
  if (ended && !before.result) tournament?.returnSoon(game);
  if (ended) play("end");
  else if (position) play(position.san?.includes("x") ? "capture" : "move");
}

function bottomColour() {
  const own = game?.facts.side ?? (game?.facts.tags?.Orientation === "black" ? "black" : "white");
  return flipped ? otherThan(own) : own;
}

function draw() {
  if (!premove?.standsIn(game)) premove = null;
  if (premove?.isDue) {
    const due = premove;
    premove = null;
    due.play();
  }
  if (!mover() || game.movesStopped) closePromotion();
  annotations?.draw(game);
  review.draw(game);
  analysis?.draw(game);
  drawBoard();
  drawNews(game, review.position, actions.scoresShown, premove?.notation);
  $("#typed").hidden = !game?.mine;
  if (game && (isStaff || game.mayBePractised)) onward ??= import("./onward.js");
  onward?.then(({ drawOnward }) => drawOnward(game, review.shownPly));
  tick();
}

function drawBoard() {
  const shown = review.position ?? game?.facts ?? NO_GAME;
  promotionAmong(shown.legal);
  const waiting = !review.position && game?.pending?.step === game?.step ? game?.pending : null;
  const { pieces, marks, dropped } = pictureOf(shown, waiting);
  if (!mover() || colourOf(pieces.get(hand.selected)) !== mover()) hand.selected = null;
  const chosen = {
    finish: finishLines(),
    premove: squaresOf(premove?.squares),
    selected: [hand.selected],
    target: hand.selected ? legalTargets(hand.selected) : [],
  };
  const shapes = [annotations, analysis].flatMap((each) => each?.shapes ?? []);
  board.draw({ pieces, bottom: bottomColour(), marks: { ...marks, ...chosen }, dropped, shapes });
  board.root.dataset.mine = mover() ?? "";
  board.root.classList.toggle("idle", !game);
}

/** In a race to the far side, the squares that the pawns make for. */
function finishLines() {
  if (game?.facts.goal?.goal !== "promote") return [];
  const pieces = [...piecesIn(game.history.first_fen).values()];
  const ranks = [pieces.includes("white pawn") && 8, pieces.includes("black pawn") && 1].filter(Boolean);
  return ranks.flatMap((rank) => [...FILES].map((file) => file + rank));
}

function tick() {
  bars[0].draw(game, bottomColour());
  bars[1].draw(game, otherThan(bottomColour()));
  actions.draw(game);
  drawOffers(game);
  tournament?.drawCountdown(game);
  warnOfLowTime(game);
}

function flip() {
  flipped = !flipped;
  draw();
}

$("#flip").addEventListener("click", flip);
addEventListener("keydown", (event) => {
  if (keyOf(event)?.toLowerCase() === "f" && isShortcut(event)) flip();
  if (event.key !== "Escape" || !premove) return;
  letGo();
  draw();
});
onSubmit($("#typed"), async (typed) => {
  review.goTo(Infinity);
  const [field, text] = [$("#typed input"), typedMove(typed.move)];
  field.value = "";
  if (wrongLayout(text)) {
    game.refusal = wrongLayout(text);
    return draw();
  }
  if (!text || keepAsPremove(text) || (await game.move(text)) || field.value) return;
  field.value = text;
  field.select();
});
setInterval(() => game && (game.facts.running || tournament?.isCountingDown(game)) && tick(), TICK_MS);

link.on("chess-step", (step) => {
  game?.take(step);
  if (step.note) toast(step.note);
});
link.on("chess-stalled", ({ why }) => {
  if (game) game.stalled = why;
  draw();
});
link.on("presence", ({ absent, claim_in_ms: claimInMs }) => {
  if (game) game.claimAt = absent ? performance.now() + claimInMs : 0;
  draw();
});
link.on("renamed", () => game?.followRenaming());
link.on("heartbeat", ({ step }) => game?.check(step));

openGamePage("chess", async (/** @type {Wire.ChessFront} */ front) => {
  const isAnother = game?.number !== front?.game;
  if (isAnother) game = front && new Game(front.game, draw, stepped);
  if (game) game.catchUp(front);
  else draw();
  if (isAnother) followRematch(game, draw);
  if (front?.has_notes) addAnnotations();
  if (front?.match?.in_tournament) addTournament();
  if (game && !game.solo && !game.facts.computer) talk ??= import("./talk.js");
  (await talk)?.openTalk(game);
  if (isStaff && game?.watching) addPowers(game.number);
});

async function addAnnotations() {
  const { Annotations } = await import("./annotations.js");
  annotations ??= new Annotations(review);
  if (game) await annotations.open(game);
}

async function addTournament() {
  tournament = await import("./tournament.js");
  tick();
}

async function addPowers(/** @type {number} */ number) {
  const powers = await link.request("read-game-powers", { game: number });
  if (game?.number !== number) return;
  if (powers.may_rule) actions.addArbiter();
  if (powers.reads_all_talk) setText($("#talk-title"), tr("Talk"));
}
