// What is said of tournaments wherever they appear: in lists, and in the header of any page.

import { capitalised, counted, define, listed, resultText, short } from "./catalogue.js";
import { termsText } from "./common.js";

const FORMATS = {
  swiss: (length) => `Swiss of ${counted(length, "round")}`,
  roundrobin: (length) => (length > 1 ? "double round robin" : "round robin"),
  arena: (length) => `arena of ${counted(length, "minute")}`,
};

/** A tournament's terms come as the words of a challenge. */
function termsOf(text) {
  const [words, fen] = text.split("fen ");
  const rules = words.match(/960|capture/)?.[0] ?? "standard";
  return termsText({ clock: words.match(/\S+\+\d+/)?.[0], rated: words.includes("rated"), rules, set_position: fen });
}

export const words = define({
  tournaments: {
    title: "Tournaments",
    all: "All tournaments",
    create: "New tournament…",
    current: "Running and open",
    past: "Finished",
    none: "No tournament is open just now.",
    about: ({ format, length, terms, players }) =>
      `${capitalised(FORMATS[format](length))} · ${termsOf(terms)} · ${counted(players, "player")}`,
    states: { open: "Open", running: "Running" },
    paused: { organiser: "Paused", "nobody-came": "Paused, as no player was online" },
    inRound: (round) => `Round ${round}`,
    joined: "You are in",
    join: "Join",
    joinName: (name) => `Join ${name}`,

    yourGame: (name) => `Your game in ${short(name, 32)} has begun.`,
    yourGameCall: "Your game has begun",
    /** By the `news` of the event `tournament`. */
    news: {
      "round-over": ({ name, round, left_ms: leftMs }) =>
        `${short(name, 32)}: round ${round} is over.` +
        (leftMs ? ` The next begins in ${counted(Math.ceil(leftMs / 1000), "second")}.` : ""),
      bye: ({ name, round, points }) =>
        `${short(name, 32)}: you have no game in round ${round}, and score ${points === 0.5 ? "½" : points}.`,
      withdrawn: ({ name, why }) =>
        `${short(name, 32)}: you are withdrawn ${why === "forfeits" ? "after two forfeits in a row" : "by an organiser"}.`,
      finished: ({ name }) => `${short(name, 32)} is over.`,
      "pairing-failed": ({ name, round }) => `${short(name, 32)}: pairing round ${round} failed. It is tried again.`,
      "nobody-came": ({ name }) => `${short(name, 32)} is paused, as no player was online. Nobody has forfeited.`,
      "dropped-out": ({ name, dropouts }) =>
        `${short(name, 32)}: two forfeits in a row have withdrawn ${listed(dropouts, 4)}.`,
    },
  },

  refusals: {
    "no-such-tournament": ({ tournament }) => `There is no tournament ${tournament}.`,
    "no-such-round": "That round has not been paired.",
    "tournament-name-length": ({ most }) => `A tournament's name has 1 to ${most} characters.`,
    "tournament-setting": ({ setting, least, most }) => `Give ${least} to ${most} for the ${setting}.`,
    "tournament-colour": "The pairings decide the colours.",
    "arena-has-no-rounds": "An arena has no rounds.",
    "too-many-tournaments": ({ most }) => `${most} tournaments are open or running. Stop one first.`,
    "tournament-not-started": "The tournament has not begun.",
    "tournament-started": "The tournament has begun already.",
    "tournament-over": "The tournament pairs no more games.",
    "too-few-entrants": "A tournament needs two players.",
    "field-closed": "Nobody can join a round robin once it has begun. An organiser can bring a player back.",
    "last-round": "The last round has been paired, so no game is left for a newcomer.",
    "withdrawn-by-staff": "An organiser has withdrawn you, so only an organiser can enter you again.",
    "no-such-board": "There is no such board.",
    "board-changed": ({ stands }) =>
      `This board has just got the result ${resultText(stands)}, so yours was not entered. Choose again to overrule that.`,
    "round-paired": ({ round }) => `A round has just been paired. The next one is round ${round}.`,
    "field-full": ({ most }) => `A tournament of this format has at most ${most} players.`,
    "not-entered": ({ name }) => `${name} is not playing in this tournament.`,
    "entry-rate": "You are joining and withdrawing too often. Wait a few seconds.",
    "no-round-for-a-bye": "A half-point bye is for a round of a Swiss that is still to come.",
    "round-running": ({ round }) => `Round ${round} is not over. Every game needs a result first.`,
    "tie-breaks-failed": "The tie-breaks could not be worked out just now.",
  },
});
