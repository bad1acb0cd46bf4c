// The puzzle page: the chess board, with a verdict on each move.

import { Board } from "../chess/board.js";
import { drawButtons, replaceIfChanged } from "../chess/buttons.js";
import { Hand } from "../chess/hand.js";
import {
  checkedKing,
  colourOf,
  isBySquares,
  piecesIn,
  squaresOf,
  targetsAmong,
  withPieceMoved,
} from "../chess/position.js";
import { closePromotion, completeMove } from "../chess/promotion.js";
import { takeFromAddress } from "../common/addresses.js";
import { $, button, isShortcut, onSubmit, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { confirmed, toast } from "../common/messages.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { words } from "../words/puzzle.js";
import { reasonOf } from "../words/refusals.js";
import { likeliestPack, openPack, refreshPacks } from "./packs.js";
import { Solver } from "./solver.js";

const NO_PUZZLE = { fen: "8/8/8/8/8/8/8/8" };

const { puzzle: said, shell } = words;

let solver = null;
let namedPack = takeFromAddress("pack");
let isArriving = true;
/** The game that has taken over since its pack was replaced. It is shown once the last puzzle is off the board. */
let successor = null;

const board = new Board($("#board"));
const hand = new Hand(board, { mayPickUp, targetsOf, move, letGo() {}, changed: draw });

function mayPickUp(square) {
  return Boolean(solver?.isOpen) && colourOf(board.pieces.get(square)) === solver.facts.solver;
}

function targetsOf(square) {
  return targetsAmong(solver.legal, square);
}

async function move(from, to, dragged) {
  const { fen, solver: colour } = solver.facts;
  const text = await completeMove(board, await solver.legalMoves(), from + to, colour);
  if (text && solver?.facts.fen === fen) solver.move(text, dragged);
  else draw();
}

function draw() {
  if (successor && !(solver?.pending || solver?.passing || solver?.solution)) return opened(successor);
  const facts = solver?.facts;
  if (!solver?.isOpen) {
    hand.selected = null;
    closePromotion();
  }
  drawBoard();
  drawSolution();
  drawComments();
  drawButtons($("#actions"), solver ? actions() : []);
  setText($("#title"), facts?.pack ?? shell.puzzles);
  setText($("#whereabouts"), facts ? said.whereabouts(facts) : "");
  setText($("#counts"), facts ? said.counts(facts) : "");
  setText($("#goal"), facts && !facts.result ? said.goal(facts) : "");
  setText($("#state"), state());
  setText($("#refusal"), solver?.refusal ?? "");
  setTitle([facts?.pack, shell.puzzles].filter(Boolean).join(" · "));
  $("#near").dataset.colour = facts?.solver ?? "";
  $("#state").dataset.mood = facts?.result ? "over" : (solver?.verdict ?? "");
  $("#typed").hidden = !solver || Boolean(facts.result || solver.solution || solver.lingers);
}

function state() {
  if (!solver) return said.invitation;
  const { facts, solution, verdict, answer, hint } = solver;
  if (facts.result) return said.over(facts);
  if (solution) return said.solution;
  if (answer?.undecided) return said.undecided;
  return [said.verdicts[verdict], hint && said.hinted(hint)].filter(Boolean).join(" ") || said.task(facts);
}

function shownPosition() {
  if (!solver?.solution) return solver?.passing ?? solver?.facts ?? NO_PUZZLE;
  const { from, moves, at } = solver.solution;
  return { fen: moves[at - 1]?.fen ?? from, last_move: moves[at - 1]?.move };
}

function drawBoard() {
  const shown = shownPosition();
  const pending = isBySquares(solver?.pending?.text) ? solver.pending : null;
  const pieces = pending ? withPieceMoved(piecesIn(shown.fen), pending.text) : piecesIn(shown.fen);
  const last = pending ? [] : squaresOf(shown.last_move);
  const marks = {
    last,
    wrong: solver?.passing?.verdict === "wrong" ? last : [],
    right: solver?.passing && shown.verdict !== "wrong" ? last : [],
    pending: squaresOf(pending?.text),
    hint: solver?.isOpen ? [solver.hint?.square] : [],
    check: pending ? [] : checkedKing(pieces, shown),
    selected: [hand.selected],
    target: hand.selected ? targetsOf(hand.selected) : [],
  };
  board.draw({ pieces, bottom: solver?.facts.solver ?? "white", marks, dropped: pending?.dragged && marks.pending[1] });
  board.root.dataset.mine = solver?.isOpen ? solver.facts.solver : "";
  board.root.classList.toggle("idle", !solver);
}

function drawSolution() {
  const { moves = [], at } = solver?.solution ?? {};
  const labels = moves.length ? [said.first, ...moves.map(({ san }) => san)] : [];
  const steps = () => labels.map((label, index) => button(label, () => solver.showSolution(index)));
  replaceIfChanged($("#solution"), labels.join(), steps);
  [...$("#solution").children].forEach((step, index) => {
    step.ariaCurrent = index === at ? "step" : null;
  });
}

function drawComments() {
  const { facts, solution, answer, passing } = solver ?? {};
  const texts = {
    task: !(solution || solver?.lingers) && facts?.task,
    feedback: solution ? solution.moves[solution.at - 1]?.comment : answer?.feedback,
    comment: !(solution || (passing && passing.verdict !== "wrong")) && facts?.comment,
  };
  for (const [id, text] of Object.entries(texts)) setText($(`#${id}`), text || "");
  $("#comments").hidden = !Object.values(texts).some(Boolean);
}

function actions() {
  const { facts, solution, lingers } = solver;
  if (solution || lingers)
    return [
      {
        label: facts.puzzle < facts.puzzles || successor ? said.next : said.finish,
        press: () => solver.next(),
        look: "primary",
      },
    ];
  if (facts.result)
    return [
      { label: said.home, press: () => location.assign("/"), look: "primary" },
      { label: said.again, press: () => open(solver.facts.pack) },
    ];
  return [
    { label: said.hint, press: () => solver.askHint() },
    { label: said.skip, press: skip },
  ];
}

async function skip() {
  const { step } = solver.facts;
  if (!solver.isOpen || !(await confirmed(said.skipQuestion, said.skipVerb, said.skipDetail))) return;
  if (solver?.facts.step === step) await solver.skip();
}

function show(message) {
  successor = null;
  if (message?.follows) toast(said.replaced(message.pack));
  if (message && message.game === solver?.facts.game) return solver.take(message);
  solver = message && new Solver(message, draw);
  draw();
}

function opened(reply) {
  nameGame("puzzle", reply.game);
  show(reply);
  refreshPacks(reply.pack);
}

async function open(pack) {
  const reply = await openPack(pack, null, opened);
  if (reply.error) toast(reasonOf(reply), { refused: true });
}

/** A first visit goes straight to a puzzle. */
async function arrive(greeting) {
  const [pack, mayChoose] = [namedPack, isArriving];
  [namedPack, isArriving] = [null, false];
  if (pack || (mayChoose && !greeting)) await open(pack ?? (await likeliestPack()) ?? "");
  if (solver && (pack || mayChoose)) return;
  show(greeting);
  await refreshPacks(greeting?.pack);
}

onSubmit($("#choice"), async ({ pack = "", number }) => {
  const reply = await openPack(pack, Number(number), opened);
  if (reply.error) return reasonOf(reply);
  $("#choice").elements.number.value = "";
  scrollTo(0, 0);
});
onSubmit($("#typed"), async ({ move: text }) => {
  if (await solver.move(text.trim())) $("#typed").reset();
  else $("#typed").elements.move.select();
});
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && solver?.solution && isShortcut(event)) solver.showSolution(solver.solution.at + by);
});
link.on("start", (event) => {
  if (!event.follows) return;
  successor = event;
  nameGame("puzzle", event.game);
  draw();
});
link.on("step", (event) => solver?.take(event));
link.on("heartbeat", ({ step }) => solver?.isOpen && step !== solver.facts.step && solver.refresh());
openGamePage("puzzle", arrive);
