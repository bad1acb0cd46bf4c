// The course's page. It is made for a child who cannot read yet, so all that the words say is on the board too.

import { Board } from "../board/board.js";
import { Hand } from "../board/hand.js";
import { addPen } from "../board/pen.js";
import { colourOf, pictureOf, targetsAmong } from "../board/position.js";
import { closePromotion, completeMove } from "../board/promotion.js";
import { replaceIfChanged } from "../chess/buttons.js";
import { takeFromAddress } from "../common/addresses.js";
import { $, onClick, setText } from "../common/dom.js";
import { listed, reasonOf } from "../common/format.js";
import { link, OFFLINE } from "../common/link.js";
import { toast } from "../common/messages.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr, trn } from "../common/words.js";
import { asShown, Lesson } from "./lesson.js";
import { CourseMap, picturesOf, starsOf } from "./map.js";

/** @type {Wire.Frame} */
const EMPTY = { fen: "8/8/8/8/8/8/8/8", stars: [], last_move: null, checked: [], shapes: [] };

/** @type {Lesson} */
let lesson = null;
let isHomework = takeFromAddress("pack") !== null;
let isArriving = true;
let wasOver = false;

const board = new Board($("#board"));
const hand = new Hand(board, { mayPickUp, targetsOf, move, letGo: () => lesson?.leaveExample(), changed: draw });
const map = new CourseMap(open);
addPen(board, $("#extras"));

function mayPickUp(/** @type {string} */ square) {
  return Boolean(lesson?.isOpen) && colourOf(board.pieces.get(square)) === "white";
}

function targetsOf(/** @type {string} */ square) {
  return targetsAmong(lesson.facts.legal, square);
}

/** @param {string} from @param {string} to @param {boolean} dragged */
async function move(from, to, dragged) {
  const { step, legal } = lesson.facts;
  const text = await completeMove(board, legal, from + to, "white");
  if (text && lesson?.facts.step === step) lesson.move(text, dragged);
  else draw();
}

/** @returns {void} */
function draw() {
  const { facts, film } = lesson ?? {};
  const isOver = Boolean(facts?.result);
  const mood = film?.mood ?? (facts && !isOver ? "open" : "over");
  const hadFocus = $("#actions").contains(document.activeElement);
  Object.assign($("#page").dataset, { mood, stage: facts?.stage ?? "" });
  if (hadFocus && mood === "example" && !$("#show-map").matches(":focus")) $("#start").focus();
  drawBoard();
  drawWords();
  replaceIfChanged($("#picture"), facts?.stage ?? "", () => (facts ? picturesOf(facts.stage) : []));
  replaceIfChanged($("#prize"), String(film?.earned), () => (film?.earned ? starsOf(film.earned) : []));
  $("#prize").classList.toggle("low", Number(lesson?.frame.last_move?.[3]) > 4); // clear of the move that earned it
  map.mark(facts && !isOver ? facts.exercise : 0);
  if (isOver && !wasOver) map.show();
  wasOver = isOver;
}

function drawBoard() {
  const frame = lesson?.frame ?? EMPTY;
  const { pending, facts, isOpen } = lesson ?? {};
  const { pieces, marks, dropped } = pictureOf(frame, facts?.legal.includes(pending?.text) ? pending : null);
  const own = [...pieces.keys()].filter((square) => colourOf(pieces.get(square)) === "white");
  if (!isOpen) closePromotion();
  if (!(isOpen && own.includes(hand.selected))) hand.selected = isOpen && own.length === 1 ? own[0] : null;
  // Where any legal move is the answer, its dot would give it away.
  const hasDots = hand.selected && (facts.goal !== "leave-check" || facts.tries || lesson.shapes);
  const chosen = { selected: [hand.selected], target: hasDots ? targetsOf(hand.selected) : [] };
  board.draw({
    pieces,
    bottom: "white",
    marks: { ...marks, ...chosen, check: frame.checked, star: frame.stars },
    dropped,
    shapes: (isOpen && lesson.shapes) || frame.shapes,
  });
  board.root.dataset.mine = isOpen ? "white" : "";
  board.root.classList.toggle("waiting", Boolean(isOpen && !(hand.selected && (facts.made || own.length > 1))));
}

function drawWords() {
  const { facts, film, remark, problem } = lesson ?? {};
  const stars = lesson?.isOpen && facts.frame.stars.length ? listed(facts.frame.stars) : "";
  // The header tells of a lost line, and stops when that is back.
  const refusal = problem !== OFFLINE.error && lesson?.refusal;
  const moves = facts?.frame.stars.length && tr("Moves: {made} (best {par})", { made: facts.made, par: facts.par });
  setText($("#title"), facts?.title ?? tr("Learn chess"));
  setText($("#say"), sentence());
  setText($("#remark"), (film?.mood !== "example" && (refusal || remark?.text)) || "");
  setText($("#moves"), (!film && !facts?.result && moves) || "");
  setText($("#whereabouts"), stars && tr("The stars are on {squares}.", { squares: stars }));
  $("#remark").classList.toggle("fault", Boolean(refusal || remark?.isFault));
  setTitle([facts?.title, tr("Learn chess")].filter(Boolean).join(" · "));
}

function sentence() {
  const { facts, film } = lesson ?? {};
  if (!facts || facts.result === "ended") return tr("Press Start to go on.");
  if (facts.result) return tr("That was the last exercise.");
  if (film?.mood === "example") return facts.rule;
  if (film?.mood === "answer") return tr("This is how it goes.");
  if (!film?.earned) return facts.task;
  return trn("Well done! You earn {count} star.", "Well done! You earn {count} stars.", { count: film.earned });
}

function show(/** @type {import("./lesson.js").Shown} */ shown) {
  lesson?.close();
  lesson = shown && new Lesson(shown, draw);
  hand.selected = null;
  if (lesson) lesson.open();
  else draw();
}

/** With no exercise it goes on where the pupil left off. Resolves with whether it has opened. */
async function open(exercise = 0) {
  const reply = await link.request("open-course", { exercise });
  if (reply.error) toast(reasonOf(reply), { refused: true });
  else {
    $("#map").close();
    nameGame("learn", reply.game);
    show(asShown(reply));
  }
  return !reply.error;
}

/** A first visit goes straight to an exercise. */
async function arrive(/** @type {unknown} */ front) {
  const shown = asShown(front);
  const mayOpen = isHomework || (isArriving && !shown);
  isHomework = isArriving = false;
  if (mayOpen && (await open())) return;
  if (shown && shown.game === lesson?.facts.game) lesson.take(shown);
  else show(shown);
}

onClick("#start", async ({ detail: clicks }) => {
  if (!lesson || lesson.facts.result) return open();
  lesson.leaveExample();
  // The button is gone now, so the keyboard goes to the pupil's piece.
  if (!clicks) board.focus([...board.pieces].find(([, piece]) => colourOf(piece) === "white")[0]);
});
onClick("#show-map", () => map.show());
onClick("#example", () => lesson.showExample());
onClick("#again", () => lesson.again());
onClick("#hint", () => lesson.askHint());
onClick("#skip", () => lesson.skip());
link.on("step", (event) => lesson?.take(asShown(event)));
openGamePage("learn", arrive);
