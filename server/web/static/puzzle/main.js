// The puzzle page: the chess board, with a verdict on each move.

import { Board } from "../board/board.js";
import { Hand } from "../board/hand.js";
import { typedMove, withFigures, wrongLayout } from "../board/notation.js";
import { addPen } from "../board/pen.js";
import { colourOf, pictureOf, squaresOf, targetsAmong } from "../board/position.js";
import { closePromotion, completeMove } from "../board/promotion.js";
import { drawButtons, replaceIfChanged } from "../chess/buttons.js";
import { takeFromAddress } from "../common/addresses.js";
import { $, button, isShortcut, onSubmit, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { confirmed, toast } from "../common/messages.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr, trc } from "../common/words.js";
import { markPack, openPack } from "./packs.js";
import { asShown, Solver } from "./solver.js";

/** @import { Position, Shown } from "./solver.js" */

const NO_PUZZLE = { fen: "8/8/8/8/8/8/8/8" };
const VERDICTS = { wrong: tr("✗ That is not it. Try again."), right: tr("✓ Right. Go on."), solved: tr("✓ Solved!") };

/** @type {Solver} */
let solver = null;
let namedPack = takeFromAddress("pack");
let isArriving = true;
/** The game that has taken over since its pack was replaced, until the last puzzle is off the board. @type {Shown} */
let successor = null;

const board = new Board($("#board"));
const hand = new Hand(board, { mayPickUp, targetsOf, move, letGo() {}, changed: draw });
addPen(board, $("#near"));

function mayPickUp(/** @type {string} */ square) {
  return Boolean(solver?.isOpen) && colourOf(board.pieces.get(square)) === solver.facts.solver;
}

function targetsOf(/** @type {string} */ square) {
  return targetsAmong(solver.facts.legal, square);
}

/** @param {string} from @param {string} to @param {boolean} dragged */
async function move(from, to, dragged) {
  const { fen, legal, solver: colour } = solver.facts;
  const text = await completeMove(board, legal, from + to, colour);
  if (text && solver?.facts.fen === fen) solver.move(text, dragged);
  else draw();
}

/** @returns {void} */
function draw() {
  if (successor && !(solver?.pending || solver?.passing || solver?.solution)) return opened(successor);
  const facts = solver?.facts;
  const { puzzle, puzzles, solved } = facts ?? {};
  if (!solver?.isOpen) {
    hand.selected = null;
    closePromotion();
  }
  drawBoard();
  drawSolution();
  drawComments();
  drawButtons($("#actions"), solver ? actions() : []);
  setText($("#title"), facts?.pack ?? tr("Puzzles"));
  setText($("#whereabouts"), facts ? tr("Puzzle {puzzle} of {puzzles}", { puzzle, puzzles }) : "");
  setText($("#counts"), solved ? tr("{solved} solved", { solved }) : "");
  setText($("#goal"), facts && !facts.result ? goal(facts) : "");
  setText($("#state"), state());
  setText($("#refusal"), solver?.refusal ?? "");
  setTitle([facts?.pack, tr("Puzzles")].filter(Boolean).join(" · "));
  $("#near").dataset.colour = facts?.solver ?? "";
  $("#state").dataset.mood = facts?.result ? "over" : (solver?.verdict ?? "");
  $("#typed").hidden = !solver || Boolean(facts.result || solver.solution || solver.lingers);
}

function goal(/** @type {Shown} */ { solver: colour, mate_in: moves }) {
  if (colour === "white") return moves ? tr("White mates in {moves}", { moves }) : tr("White to move");
  return moves ? tr("Black mates in {moves}", { moves }) : tr("Black to move");
}

function state() {
  if (!solver) return tr("Choose a pack, and open it.");
  const { facts, solution, verdict, answer, hint } = solver;
  if (facts.result) return ending(facts);
  if (solution) return tr("The solution");
  if (answer?.undecided)
    return tr("That is not the solution, and it would take too long to tell if it mates too. Look for another.");
  if (verdict || hint) return [VERDICTS[verdict], hint?.hint_text].filter(Boolean).join(" ");
  if (facts.solver === "white") return facts.task ? tr("You play White.") : tr("Find the best move for White.");
  return facts.task ? tr("You play Black.") : tr("Find the best move for Black.");
}

function ending(/** @type {Shown} */ { result, pack, solved, skipped, mistakes_in: game }) {
  const last = game ? tr("That was the last puzzle.") : tr("That was the last puzzle of {pack}.", { pack });
  return [
    result === "ended" ? tr("This run has ended.") : last,
    skipped
      ? tr("You solved {solved}, and skipped {skipped}.", { solved, skipped })
      : tr("You solved {solved}.", { solved }),
  ].join(" ");
}

/** @returns {Position} */
function shownPosition() {
  if (!solver?.solution) return solver?.passing ?? solver?.facts ?? NO_PUZZLE;
  const { from, moves, at } = solver.solution;
  return { fen: moves[at - 1]?.fen ?? from, last_move: moves[at - 1]?.move };
}

function drawBoard() {
  const shown = shownPosition();
  const { pieces, marks, dropped } = pictureOf(shown, solver?.pending);
  const judged = solver?.passing ? squaresOf(shown.last_move) : [];
  const chosen = {
    [shown.verdict === "wrong" ? "wrong" : "right"]: judged,
    hint: solver?.isOpen ? [solver.hint?.hint.square] : [],
    selected: [hand.selected],
    target: hand.selected ? targetsOf(hand.selected) : [],
  };
  board.draw({ pieces, bottom: solver?.facts.solver ?? "white", marks: { ...marks, ...chosen }, dropped });
  board.root.dataset.mine = solver?.isOpen ? solver.facts.solver : "";
  board.root.classList.toggle("idle", !solver);
}

function drawSolution() {
  const { moves = [], at } = solver?.solution ?? {};
  const labels = moves.length ? [trc("the position before a solution", "Start"), ...moves.map(({ san }) => san)] : [];
  const steps = () => labels.map((label, index) => button(withFigures(label), () => solver.showSolution(index)));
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
        label: facts.puzzle < facts.puzzles || successor ? tr("Next puzzle") : tr("Finish"),
        press: () => solver.next(),
        look: "primary",
      },
    ];
  if (facts.result)
    return [
      { label: tr("Home"), press: () => location.assign("/"), look: "primary" },
      { label: tr("Go through it again"), press: again },
    ];
  return [
    { label: tr("Hint"), press: () => solver.askHint() },
    { label: tr("Show the solution"), press: skip },
  ];
}

async function again() {
  const { pack, mistakes_in: game } = solver.facts;
  await (game ? (await import("../mistakes/own.js")).practise(game) : open(pack));
}

async function skip() {
  const { step } = solver.facts;
  const detail = tr("You see the solution, and it counts as skipped.");
  if (!solver.isOpen || !(await confirmed(tr("Skip this puzzle?"), tr("Skip"), detail))) return;
  if (solver?.facts.step === step) await solver.skip();
}

function show(/** @type {Shown} */ shown) {
  successor = null;
  if (shown) markPack(shown.pack);
  if (shown?.follows) toast(tr("{pack} has changed, so you go on in it as it is now.", { pack: shown.pack }));
  if (shown && shown.game === solver?.facts.game) return solver.take(shown);
  solver = shown && new Solver(shown, draw);
  draw();
}

function opened(/** @type {Shown} */ shown) {
  nameGame("puzzle", shown.game);
  show(shown);
}

/** Resolves with whether it has opened. */
async function open(/** @type {string} */ pack) {
  const reply = await openPack(pack);
  if (reply.error) toast(reasonOf(reply), { refused: true });
  else opened(asShown(reply));
  return !reply.error;
}

/** A first visit goes straight to a puzzle. */
async function arrive(/** @type {unknown} */ front) {
  const [pack, mayChoose] = [namedPack, isArriving && !front];
  [namedPack, isArriving] = [null, false];
  if (!((pack || mayChoose) && (await open(pack ?? "")))) show(asShown(front));
}

onSubmit($("#choice"), async ({ pack, number }) => {
  const reply = await openPack(pack, Number(number));
  if (reply.error) return reasonOf(reply);
  opened(asShown(reply));
  $("#choice").elements.number.value = "";
  scrollTo(0, 0);
});
onSubmit($("#typed"), async ({ move: text }) => {
  if (wrongLayout(text)) setText($("#refusal"), wrongLayout(text));
  if (wrongLayout(text) || (await solver.move(typedMove(text)))) $("#typed").reset();
  else $("#typed").elements.move.select();
});
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && solver?.solution && isShortcut(event)) solver.showSolution(solver.solution.at + by);
});
link.on("start", (event) => {
  if (!asShown(event).follows) return;
  successor = asShown(event);
  nameGame("puzzle", event.game);
  draw();
});
link.on("step", (event) => solver?.take(asShown(event)));
openGamePage("puzzle", arrive);
