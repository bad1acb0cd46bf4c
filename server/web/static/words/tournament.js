// What a tournament's own pages say, to its players and to whoever runs it.

import "./tournaments.js";
import { COLOURS, counted, define, listed, resultText } from "./catalogue.js";

const ENDINGS = {
  "played-out": "The tournament is over.",
  stopped: "The tournament is over: an organiser has stopped it.",
  "too-few-players": "The tournament is over: fewer than two players were left.",
  "no-legal-pairing": "The tournament is over: no legal pairing was left for another round.",
};
const roundOf = (round, rounds) => `Round ${round}${rounds ? ` of ${rounds}` : ""}`;

export const words = define({
  tournament: {
    unnamed: "The address names no tournament.",
    /** By `waits_for`. Each gets the reply to `tournament show`. */
    waits: {
      start: () => "Open for entries. An organiser starts it.",
      pairing: ({ round, rounds }) => `${roundOf(round + 1, rounds)} is being paired.`,
      games: ({ format, round, rounds, running, ending }) =>
        format === "arena" || ending
          ? `No more is paired. It ends after ${counted(running, "running game")}.`
          : `${roundOf(round, rounds)} waits for ${counted(running, "game")}.`,
      organiser: ({ round, rounds }) => `${roundOf(round + 1, rounds)} begins when an organiser says so.`,
      players: () => "It goes on when the players are back, or two minutes after the first.",
      resume: ({ pause }) =>
        pause === "nobody-came"
          ? "Paused, as no player was online. An organiser can resume it."
          : "An organiser has paused the tournament, and can resume it.",
      entrants: () => "Forfeits have left fewer than two players. It goes on once two are in, unless it is stopped.",
      time: () => "The arena ends in",
      break: ({ round, rounds }) => `${roundOf(round + 1, rounds)} begins in`,
    },
    over: ({ ending }) => ENDINGS[ending] ?? ENDINGS["played-out"],
    failure: (cause) => `The round is not paired yet, as ${cause}. It is being tried again.`,
    stay: "You are in. Keep this page open, and it takes you to your board.",
    shutOut: "An organiser has withdrawn you, and only an organiser can enter you again.",
    playing: "Your game is under way.",
    bye: "You have no game in this round.",
    placed: ({ rank, points }, count) => `You came ${rank} of ${count}, with ${counted(points, "point")}.`,
    toGame: "Go to your game",
    withdraw: "Withdraw",
    withdrawQuestion: (name) => (name ? `Withdraw ${name}?` : "Withdraw from the tournament?"),
    withdrawDetail: {
      roundrobin: "Every further round is forfeited, unless an organiser brings the player back.",
      own: "Results so far stand, and so does a running game. You can come back while there are games to pair.",
      other: "Results so far stand, and so does a running game. Only an organiser can enter them again.",
    },

    views: "Views",
    standings: "Standings",
    standingsTitle: ({ state }) => ({ open: "Players", running: "Standings", finished: "Final standings" })[state],
    nobody: "Nobody has joined yet.",
    pairingsTitle: ({ format }, round) => (format === "arena" ? "Games" : `Pairings of round ${round}`),
    crosstable: "Crosstable",
    projector: "Projector",
    moreBoards: "Only the first boards are drawn. The pairings list them all.",
    print: "Print",
    round: "Round",
    latestRound: "Latest",
    files: {
      csv: "The standings, for a spreadsheet",
      pgn: "The games",
      trf: "FIDE's tournament report file",
    },
    rank: "#",
    player: "Player",
    rating: "Rating",
    points: "Points",
    withdrawn: "withdrawn",
    removed: "removed",
    byeIn: (round) => `bye in round ${round}`,
    tieBreaks: {
      "BH/C1": "Buchholz cut 1: the opponents' points, less the lowest",
      BH: "Buchholz: the opponents' points",
      SB: "Sonneborn-Berger: the points of beaten opponents, and half of those drawn with",
      DE: "Direct encounter",
      WIN: "Wins",
      TPR: "Performance rating",
    },
    board: "Board",
    result: "Result",
    running: "playing",
    hasBye: "bye",
    legends: {
      swiss: "Each round has the opponent's number, the colour and the result. + and − are forfeits.",
      roundrobin: "Each row has that player's results against the others. + and − are forfeits.",
      arena: "Each game's points. They are doubled after two wins in a row.",
    },
    sides: { white: "w", black: "b" },
    encounter: ({ opponent, side }) => (opponent ? `${COLOURS[side]} against ${opponent}` : "A bye"),
  },

  directing: {
    newTitle: "New tournament",
    name: "Name",
    firstName: (day) => `Tournament of ${day}`,
    format: "Format",
    formats: { swiss: "Swiss", roundrobin: "Round robin", "roundrobin double": "Double round robin", arena: "Arena" },
    formatHints: {
      swiss: "A set number of rounds, between players with equal points. Best with 8 to 500 players.",
      roundrobin: "Everyone plays everyone. For up to 40 players, and best with a dozen or fewer.",
      arena: "A new game as soon as one ends, until the time is up. For up to 1,000 players, who may come and go.",
    },
    rounds: "Rounds",
    duration: "Length in minutes",
    group: "Enter a group",
    noGroup: "None: players join",
    more: "More options",
    manual: "I start each round myself, as for real boards or an event over weeks",
    break: "Break, in seconds",
    noshow: "Seconds for a first move",
    noshowHint: "Whoever makes no first move in that time forfeits. 0 is no limit.",
    create: "Create",
    madeWithout: "The tournament is made, but the group is not entered.",

    start: "Start",
    startQuestion: (players) => `Start with ${counted(players, "player")}?`,
    startDeserted: "No player is online. Start all the same?",
    deserted: ({ format, noshow }) =>
      format === "arena"
        ? "The arena's time waits for them."
        : noshow
          ? `If no player has come within ${counted(noshow, "second")}, the tournament pauses.`
          : "Their games wait for them.",
    offline: ({ offline, noshow }) =>
      `Not online: ${offline.join(", ")}. Whoever makes no first move within ${counted(noshow, "second")} forfeits.`,
    startDetail: ({ format }) =>
      format === "roundrobin" ? "Nobody can join afterwards." : "Latecomers can join while there are games to pair.",
    tooManyRounds: "So few players may leave no legal pairing for so many rounds. A round robin suits them better.",
    next: "Start the next round",
    resume: "Resume",
    dropouts: (names) =>
      `Withdrawn after two forfeits in a row: ${names.join(", ")}. They get no more games, ` +
      "unless you bring them back or correct a forfeit.",
    bringBack: "Bring them back",
    stop: "Stop…",
    stopVerb: "Stop",
    stopQuestion: (name) => `Stop ${name} for good?`,
    stopDetail: "Its players get no more games. Those that are running still count.",
    enter: "Enter players…",
    enterTitle: "Enter players",
    enterGroup: (name) => `Enter ${name}`,
    enterVerb: "Enter",
    entered: (names, suspended) =>
      (names.length ? `Entered: ${listed(names, 4)}.` : "Nobody new is entered.") +
      (suspended.length ? ` Left out, as they are suspended: ${listed(suspended)}.` : ""),
    edit: "Edit",
    editOf: (name) => `Bye or withdrawal for ${name}`,
    giveBye: (round) => `Half-point bye in round ${round}`,
    byeQuestion: (name, round) => `Give ${name} a half-point bye in round ${round}?`,
    byeDetail: "They get no game in that round.",
    byeVerb: "Give the bye",
    byeGiven: (name, round) => `${name} has a half-point bye in round ${round}.`,
    enterAgain: "Enter again",
    resultOf: (board) => `Result of board ${board}`,
    noGame: (board) => ({
      resultTitle: () => `The result of board ${board}`,
      correcting: (result) => `It stands as “${resultText(result)}”. This board had no game, so no rating moves.`,
      ruled: (_, result) => `Board ${board}: ${resultText(result)}.`,
    }),
    enterResult: "Enter",
    correctResult: "Correct",
  },
});
