// Trying a pack's puzzles as a pupil would. It is no game, and counts as nobody's work.

import { withFigures } from "../board/notation.js";
import { squaresOf, turnIn } from "../board/position.js";
import { $, button, element, fill, setText } from "../common/dom.js";
import { openDialog } from "../common/forms.js";
import { attempt } from "../common/messages.js";
import { tr } from "../common/words.js";
import { PlayingBoard, styled } from "./playing-board.js";

const VERDICTS = { wrong: tr("✗ That is not it. Try again."), right: tr("✓ Right. Go on."), solved: tr("✓ Solved!") };

/**
 * Begins with the first of `exercises`, and offers each of the others in turn.
 * @param {string} pack @param {Wire.ListedExercise[]} exercises @param {number} puzzles how many the pack has
 */
export async function tryPuzzles(pack, exercises, puzzles) {
  const [{ spot, puzzle }, ...later] = exercises;
  const [first] = await Promise.all([attempt("try-puzzle", { pack, spot }), styled]);
  if (first.error) return;
  /** The right ones so far. @type {string[]} */
  let moves = [];
  /** @type {Wire.Rehearsed} */
  let now = first;
  const colour = turnIn(puzzle.fen);
  const board = new PlayingBoard(colour, play);
  const state = element("p", { class: "verdict", role: "status" });
  const texts = element("div", { class: "stack", "aria-live": "polite" });
  const hint = button(tr("Hint"), () => board.show(now.position, { marks: { hint: [now.next_move.slice(0, 2)] } }));
  const reveal = button(tr("Show the solution"), showSolution);

  async function play(/** @type {string} */ move) {
    const reply = await attempt("try-puzzle", { pack, spot, moves: [...moves, move] });
    if (reply.error) return;
    if (reply.verdict !== "wrong") moves.push(move);
    show(reply);
  }

  function restart() {
    moves = [];
    show(first);
  }

  function show(/** @type {Wire.Rehearsed} */ rehearsed) {
    now = rehearsed;
    const { position, verdict, undecided, feedback, comment, next_move: next } = now;
    const unsure = tr(
      "That is not the solution, and it would take too long to tell if it mates too. Look for another.",
    );
    board.show(position, { isOpen: Boolean(next) });
    setText(state, undecided ? unsure : (VERDICTS[verdict] ?? goal(colour, now.mate_in)));
    state.dataset.mood = verdict ?? "";
    fill(texts, ...[puzzle.task, feedback, comment].map((text) => text && element("p", { dir: "auto" }, text)));
    hint.disabled = reveal.disabled = !next;
  }

  function showSolution() {
    show(now);
    const [from, to] = squaresOf(now.next_move);
    board.show(now.position, { shapes: [{ from, to }] });
    texts.append(element("p", {}, withFigures(tr("The solution: {moves}", { moves: puzzle.lines[0].notation }))));
  }

  const beside = element(
    "div",
    { class: "stack" },
    state,
    texts,
    element("div", { class: "row" }, hint, reveal, button(tr("Start again"), restart)),
    element("p", { class: "muted small" }, tr("Nothing that you try here is kept.")),
  );
  const onward =
    later.length > 0 && button(tr("Next puzzle"), () => tryPuzzles(pack, later, puzzles), { class: "primary" });
  const earlier = $("#trying");
  earlier?.close();
  earlier?.remove(); // at once, since the new one takes its id
  const dialog = openDialog(
    "trying",
    tr("Puzzle {puzzle} of {puzzles}", { puzzle: spot.number, puzzles }),
    element("div", { class: "board-beside" }, board.root, beside),
    element(
      "div",
      { class: "row end" },
      button(tr("Close"), () => dialog.close()),
      onward,
    ),
  );
  show(first);
}

/** @param {string} colour @param {number} moves */
function goal(colour, moves) {
  if (colour === "white") return moves ? tr("White mates in {moves}", { moves }) : tr("White to move");
  return moves ? tr("Black mates in {moves}", { moves }) : tr("Black to move");
}
