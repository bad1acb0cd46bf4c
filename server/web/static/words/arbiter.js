// What an organiser reads who steps into one game.

import { COLOURS, counted, define, resultText } from "./catalogue.js";
import { endingText } from "./common.js";

const length = (seconds) =>
  [
    seconds >= 60 && counted(Math.floor(seconds / 60), "minute"),
    (seconds % 60 || !seconds) && counted(seconds % 60, "second"),
  ]
    .filter(Boolean)
    .join(" and ");

export const words = define({
  arbiter: {
    pause: "Pause",
    resume: "Resume",
    clock: "Clock…",
    clockTitle: (game) => `Correct a clock in game ${game}`,
    whose: "Whose clock",
    side: (colour, name) => `${name} (${COLOURS[colour]})`,
    change: "Change",
    signs: { "+": "Add", "-": "Take away" },
    seconds: "Seconds",
    clockVerb: "Correct the clock",
    corrected: (name, seconds) => `${name} has ${length(seconds)} left.`,

    result: "Result…",
    resultTitle: (game) => `The result of game ${game}`,
    resultLabel: "Result",
    choose: "Choose…",
    rulings: ({ white, black }) => ({
      "1-0": `1–0: ${white} wins`,
      "0-1": `0–1: ${black} wins`,
      "1/2-1/2": "½–½: a draw",
      void: "Void: it counts for nothing",
    }),
    forfeits: ({ white, black }) => ({
      "+/-": `+/–: ${black} forfeits`,
      "-/+": `–/+: ${white} forfeits`,
      "-/-": "–/–: both forfeit",
    }),
    ending: "This ends the game for good. Only its result can be corrected afterwards.",
    correcting: (result) => `It stands as “${resultText(result)}”. Ratings move by the difference.`,
    endVerb: "End the game",
    correctVerb: "Correct the result",
    ruled: (game, result) => `Game ${game}: ${resultText(result)}.`,
  },

  refusals: {
    "result-changed": ({ ended }) =>
      ended
        ? `Your result was not entered, since the game now stands as “${endingText(ended)}”. Choose again to overrule that.`
        : "This game has no result yet.",
    "no-clock": "That game has no clock.",
    "clock-range": ({ seconds }) => `That clock has ${length(seconds)} left, and must keep one second to 24 hours.`,
  },
});
