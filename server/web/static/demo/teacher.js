// The board as its teacher sees it: moving, stepping and drawing. The cards beside it have modules of their own.

import "./audience.js";
import "./from-here.js";
import "./study.js";
import { addDrawing } from "../board/drawing.js";
import { addressOf } from "../common/addresses.js";
import { $, isShortcut, keyOf, onClick, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { setTitle } from "../common/title.js";
import { addMoving } from "./moving.js";
import { now, whenShown } from "./now.js";
import { board, drawBoard, sideToMove } from "./picture.js";
import { goTo, report, steer, stepByKeys } from "./steering.js";

/** As the command `arrow` names PGN's. @type {Record<string, string>} */
const COLOURS = { G: "green", R: "red", Y: "yellow", B: "blue" };

/** @type {{ text: string, dragged: boolean }} */
let pending = null;
/** @type {Wire.OwnGame} */
let listed = null;

const inHand = addMoving({
  mayPickUp: () => !pending && !now.result,
  moves: () => [...now.demo.legal, ...now.place.out_of_turn],
  draw,
  refuse: report,
  async send(text, step, dragged) {
    if ([...now.demo.legal, ...now.place.out_of_turn].includes(text)) pending = { text, dragged };
    draw();
    const isMade = await steer("move", text, step);
    pending = null;
    draw();
    return isMade;
  },
});

function draw() {
  drawBoard({ pending, ...inHand() });
}

/** The same shape again rubs it out. @param {string} code */
function drawShape(code) {
  const isNew = !now.demo.shapes?.includes(code);
  steer("arrow", `${code.slice(1)} ${isNew ? COLOURS[code[0]] : "off"}`, now.step);
  return isNew;
}

const flip = () => steer("turn");

whenShown((before) => {
  const { demo, place, result } = now;
  if (before?.step !== now.step) pending = null;
  draw();
  board.root.dataset.mine = sideToMove(demo);
  for (const each of document.querySelectorAll("[data-goto]")) {
    const isForward = ["next", "end"].includes(each.getAttribute("data-goto"));
    each.classList.toggle("at-end", isForward ? !place.next.length : !demo.ply);
  }
  $("#wipe").hidden = !demo.shapes?.length;
  $("#ended").hidden = !result;
  $("#typed").hidden = Boolean(result);
});

link.follow("list-games", { kind: "demo", finished_too: true, before: now.game + 1 }, ({ games: [game] }) => {
  if (game?.number !== now.game) return;
  listed = game;
  setText($("#title"), game.name ?? game.heading);
  setTitle(game.name ?? game.heading);
});

// Not `onClick`, which takes the second of two quick presses for a slip.
for (const each of document.querySelectorAll("[data-goto]"))
  each.addEventListener("click", () => goTo(each.getAttribute("data-goto")));
addEventListener("keydown", (event) => isShortcut(event) && keyOf(event) === "f" && flip());
onClick("#flip", flip);
onClick("#wipe", () => steer("arrow", "clear", now.step));
onClick("#rename", async () => (await import("./boards.js")).openRename(now.game, listed?.name));
onClick("#copy-board", async () => report(await (await import("./boards.js")).begin({ game: now.game })));
addDrawing(board, $("#drawing"), drawShape);
stepByKeys();
$("#export").href = `/demo.pgn?game=${now.game}`;
$("#to-projector").href = `${addressOf("demo", now.game)}&projector`;
