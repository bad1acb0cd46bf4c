// What lists of games say.

import { define, listed } from "./catalogue.js";

export const words = define({
  games: {
    solo: "Chess, both sides",
    computer: (level) => `Against the computer, level ${level}`,
    bot: (name) => `${name} (bot)`,
    against: (name) => `Against ${name}`,
    sokoban: (pack) => `Sokoban: ${pack}`,
    fromLevel: (level) => `from level ${level}`,
    puzzles: (pack) => `Puzzles: ${pack}`,
    fromPuzzle: (number) => `from puzzle ${number}`,
    race: (cars) => `Race: ${listed(cars, 6)}`,
    imported: "imported",
    waiting: "waiting for the other side",
    paused: { adjourned: "Adjourned", organiser: "Paused" },
    outcomes: {
      won: "Won",
      lost: "Lost",
      "1-0": "1–0",
      "0-1": "0–1",
      "1/2-1/2": "½–½",
      "*": "No result",
      solved: "Solved",
      finished: "Finished",
      ended: "Ended",
    },
    remove: "Delete",
    removeGame: (number) => `Delete game ${number}`,
    removeQuestion: (number) => `Delete game ${number} for good?`,
  },
});
