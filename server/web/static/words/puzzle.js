// What the puzzle page says.

import "./chess.js";
import { COLOURS, define } from "./catalogue.js";

export const words = define({
  puzzle: {
    panel: "The puzzle",
    pack: "Pack",
    packName: ({ name, puzzles }) => `${name} (${puzzles})`,
    number: "Puzzle number",
    numberHint: "Number",
    whereabouts: ({ puzzle, puzzles }) => `Puzzle ${puzzle} of ${puzzles}`,
    counts: ({ solved }) => (solved ? `${solved} solved` : ""),
    goal: ({ solver, mate_in: mateIn }) => `${COLOURS[solver]} ${mateIn ? `mates in ${mateIn}` : "to move"}`,
    invitation: "Choose a pack, and open it.",
    task: ({ solver, task }) => (task ? `You play ${COLOURS[solver]}.` : `Find the best move for ${COLOURS[solver]}.`),
    undecided: "That is not the solution, and it would take too long to tell if it mates too. Look for another.",
    replaced: (pack) => `${pack} has changed, so you go on in it as it is now.`,
    verdicts: { wrong: "✗ That is not it. Try again.", right: "✓ Right. Go on.", solved: "✓ Solved!" },
    hint: "Hint",
    hinted: ({ piece, square }) => `Move the ${piece} on ${square}.`,
    skip: "Show the solution",
    skipQuestion: "Skip this puzzle?",
    skipDetail: "You see the solution, and it counts as skipped.",
    skipVerb: "Skip",
    solution: "The solution",
    first: "Start",
    next: "Next puzzle",
    finish: "Finish",
    over: ({ result, pack, solved, skipped }) =>
      `${result === "ended" ? "This run has ended" : `That was the last puzzle of ${pack}`}. ` +
      `You solved ${solved}${skipped ? `, and skipped ${skipped}` : ""}.`,
    again: "Go through it again",
    home: "Home",
  },

  refusals: {
    "no-such-puzzle": ({ pack, puzzles }) => `${pack} has puzzles 1 to ${puzzles}.`,
  },
});
