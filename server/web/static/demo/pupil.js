// The board as a pupil sees it. Their move is an answer, which changes no board and shows as an arrow.

import "./returning.js"; // it listens for a game that begins
import { withFigures } from "../board/notation.js";
import { colourOf, squaresOf } from "../board/position.js";
import { $, element, fill, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { speak } from "../common/messages.js";
import { callAttention } from "../common/title.js";
import { tr } from "../common/words.js";
import { addMoving } from "./moving.js";
import { now, whenShown } from "./now.js";
import { board, drawBoard, sideToMove } from "./picture.js";
import { drawTally, tallyLine } from "./tally.js";

const QUESTION = tr("What would you play?");

/** The answer that the server has stored. @type {string} */
let own = null;

const isAsked = () => now.demo.asking === "open";
const refuse = (/** @type {string} */ why) => setText($("#refusal"), why);

const inHand = addMoving({
  mayPickUp: (piece) => isAsked() && colourOf(piece) === sideToMove(now.demo),
  moves: () => now.demo.legal,
  draw,
  refuse,
  send,
});

/** @param {string} text @param {number} step */
async function send(text, step) {
  refuse("");
  draw();
  const reply = await link.request("play", { game: now.game, command: "move", arguments: text, step });
  if (reply.error?.code === "stale") refuse(tr("The board has changed, so that answer was not counted."));
  else if (reply.error) refuse(reasonOf(reply));
  else if (step !== now.step) await readOwn();
  else own = "answer" in reply ? String(reply.answer) : null;
  draw();
  return !reply.error;
}

async function readOwn() {
  const { game, step } = now;
  if (!["open", "revealed"].includes(now.demo.asking)) return;
  const { answer, error } = await link.request("read-own-answer", { game });
  if (error || step !== now.step) return;
  own = answer;
  draw();
}

/** By its squares, which a child can find on the board before they can read a move. @param {string} move */
function ownText(move) {
  const [from, to] = squaresOf(move);
  const promotion = move.slice(4).toUpperCase();
  const target = promotion ? `${to}=${promotion}` : to;
  return tr("Your answer: {from} to {to}", { from, to: target });
}

/** @returns {[mood: string, heading: string, detail?: string]} */
function prompt() {
  const { asking, answers = [] } = now.demo;
  if (asking === "revealed")
    return ["revealed", answers.length ? tr("The class's answers") : tr("Nobody has answered."), own && ownText(own)];
  if (!isAsked()) return ["watching", tr("Watch the board"), tr("You can move when the teacher asks.")];
  if (own) return ["answered", ownText(own), tr("To change it, make another move.")];
  return ["asked", QUESTION, tr("Make your move on the board. Only the teacher sees it.")];
}

function draw() {
  const [mood, heading, detail] = prompt();
  drawBoard({ own, ...inHand() });
  drawTally($("#revealed"), now.demo.answers ?? [], {
    own,
    beside: ({ move }) => move === own && element("span", { class: "badge" }, tr("Yours")),
  });
  board.root.dataset.mine = isAsked() ? sideToMove(now.demo) : "";
  $("#typed").hidden = !isAsked();
  $("#lesson").dataset.mood = mood;
  if ($("#prompt").textContent !== heading + (detail ?? ""))
    fill($("#prompt"), element("strong", {}, withFigures(heading)), detail && element("span", {}, detail));
  callAttention("asked", mood === "asked" && QUESTION);
}

// A whole class hears of each step at once, so the server is asked for the answer only when the page cannot know it.
whenShown((before) => {
  if (before?.step !== now.step) {
    const [was, is] = [before?.demo.asking, now.demo.asking];
    const isSameQuestion = was === "open" && is === "revealed";
    if (!isSameQuestion) own = null;
    if (!before || (is === "revealed" && !isSameQuestion)) readOwn();
    if (is === "revealed") speak((now.demo.answers ?? []).map(tallyLine).join(". "));
    refuse("");
    $("#typed").reset();
  }
  draw();
});
