// What the chess page says of an engine's analysis.

import { COLOURS, counted, define } from "./catalogue.js";

const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const NAMES = { inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder" };

function score({ cp, mate, chances }) {
  if (cp !== undefined) return `${cp < 0 ? "−" : "+"}${(Math.abs(cp) / 100).toFixed(1)}`;
  return mate ? `${COLOURS[chances > 0 ? "white" : "black"]} mates in ${Math.abs(mate)}` : "checkmate";
}

export const words = define({
  analysis: {
    running: "Analysing…",
    done: (count) => `The analysis is done, and has ${counted(count, "turning point")}.`,
    graph: "White's winning chances over the game",
    signs: SIGNS,
    plurals: { inaccuracy: "Inaccuracies", mistake: "Mistakes", blunder: "Blunders" },
    count: (colour, judgement, count) => `${COLOURS[colour]}'s next ${judgement}, of ${count}`,
    remark: (move) => `${NAMES[move.judgement] ?? `${move.number} ${move.san}`}: ${score(move)}`,
    better: ({ best_san: san }) => `Better: ${san}`,
  },

  refusals: {
    "not-for-an-engine": "Only standard chess and Chess960 can be analysed.",
    "too-long-to-analyse": ({ most }) => `A game of more than ${most} half-moves cannot be analysed.`,
    "too-many-analyses": ({ most }) => `${most} of your games are being analysed. Wait for one to be done.`,
    "not-analysed": "This game has no analysis yet.",
  },
});
