// What the chess page says.

import { COLOURS, capitalised, counted, define, RULES, short, signed } from "./catalogue.js";

const pieceName = ({ colour, kind }) => `${COLOURS[colour]}'s ${kind}`;

export const words = define({
  chess: {
    name: "Chess",
    invitation: "Start begins a standard game in which you move both sides.",
    otherGame: "Another game",
    otherRules: "Other rules…",
    findOpponent: "Play someone",
    computerName: (level) => `Computer level ${level}`,
    imported: "Imported",
    place: ({ format, round, board }) => (format === "arena" ? "Arena" : `Round ${round}, board ${board}`),
    solo: (rules) => `${RULES[rules] ?? "Chess"}. You move both sides.`,
    playing: (terms, colour) => `${capitalised(terms)}. You play ${COLOURS[colour]}.`,
    watching: (terms) => `${capitalised(terms)}. You are watching.`,

    toMove: (colour) => `${COLOURS[colour]} to move.`,
    yourTurn: "Your turn.",
    firstMove: (colour, seconds) =>
      `${colour ? `${COLOURS[colour]} has` : "You have"} ${counted(seconds, "second")} for a first move.`,
    returning: (seconds) => `Back to the standings in ${counted(seconds, "second")}.`,
    check: "Check!",
    thinking: "The computer is thinking.",
    stalled: {
      "no-engine": "The computer cannot move: this server has no chess engine. Ask whoever runs it.",
      "engine-silent": "The computer cannot move: its engine is not answering. The server keeps trying.",
      "on-the-clock": "The computer waits while your clock runs in a game against someone.",
      "position-in-play": "The computer waits: this game has reached a position that you are playing against someone.",
    },
    paused: {
      adjourned: "Adjourned. The game goes on when both players have opened it.",
      restart: "The clocks wait until both players are back, or for two minutes after the first is.",
      storage: "The server cannot store moves just now. The clocks stand still until it can.",
      organiser: "An organiser has paused the game.",
    },
    waitsForBoth: "The clocks wait until both players are at the board.",
    scores: ({ white, black }) => `Material: White ${white}, Black ${black}`,
    clock: (colour) => `${COLOURS[colour]}'s clock`,
    clockChanged: ({ side, ms }) =>
      `An organiser has ${ms < 0 ? "taken" : "added"} ${counted(Math.round(Math.abs(ms) / 1000), "second")} ` +
      `${ms < 0 ? "from" : "to"} ${COLOURS[side]}'s clock.`,
    ratingChange: ({ before, after }) => `${after} (${signed(after - before)})`,

    board: "Chess board",
    boardHelp:
      "Arrow keys go from square to square. Enter picks up a piece and puts it down. " +
      "You can also type your move in the field that follows.",
    empty: "empty",
    piece: ({ colour, kind }) => `${colour} ${kind}`,
    kinds: { queen: "queen", rook: "rook", bishop: "bishop", knight: "knight" },
    marks: {
      target: "legal move",
      check: "in check",
      last: "last move",
      pending: "pending",
      premove: "premove",
      hint: "hint",
    },
    promote: "Promote the pawn to",
    moved: ({ piece, from, to, captures, becomes }) =>
      `${pieceName(piece)} ${captures ? `on ${from} captures on` : `moves from ${from} to`} ${to}` +
      `${becomes ? `, and becomes a ${becomes}` : ""}.`,
    castled: (colour, kingside) => `${COLOURS[colour]} castles ${kingside ? "kingside" : "queenside"}.`,
    takenBack: "A move is taken back.",
    lookingAt: (ply, san) => (ply ? `After half-move ${ply}, ${san}.` : "The first position."),

    trying: (moves) => `Trying ${moves.join(" ")}`,
    backToGame: "Back to the game",

    panel: "The game",
    moves: "Moves",
    sound: "Sound",
    flip: "Flip the board",
    flipHint: "Flip the board (f)",
    first: "First position",
    firstHint: "First position (Home)",
    back: "Previous move",
    backHint: "Previous move (←)",
    forward: "Next move",
    forwardHint: "Next move (→)",
    latest: "Latest position",
    latestHint: "Latest position (End)",
    type: "Type a move",
    typeHint: "e4, Nf3, e7e8q…",
    move: "Move",
    capitalB: "For the bishop, write a capital B.",
    notSent: "There is no connection just now, so the move was not played.",
    movedOn: "The game moved on before your move arrived.",

    status: "Status",
    newGame: "New game",
    rematch: "Rematch",
    standings: "Standings",
    askTakeback: "Takeback",
    takeBack: "Take back",
    undo: "Undo",
    analyse: "Analyse",
    compose: "Make a puzzle…",
    adjourn: "Adjourn",
    /** What cannot be undone: its button, the question, the button that answers yes, and what follows. */
    resign: { label: "Resign", question: "Resign this game?", verb: "Resign" },
    abort: { label: "Abort", question: "Call this game off?", verb: "Abort" },
    offerDraw: { label: "Draw", question: "Offer a draw?", verb: "Offer" },
    claimDraw: {
      label: "Claim draw",
      question: "Claim a draw?",
      verb: "Claim",
      detail: () =>
        "The game ends if the position has stood three times, or after 50 moves with no capture or pawn move.",
    },
    end: {
      label: "End",
      question: "End the game now?",
      verb: "End",
      detail: ({ scores: { white, black } }) =>
        `It is decided on material. White has ${white} and Black ${black}, so ` +
        (white === black ? "it is a draw." : `${white > black ? "White" : "Black"} wins.`),
    },

    offered: {
      draw: "Your opponent offers a draw",
      takeback: "Your opponent asks for a takeback",
      adjourn: "Your opponent offers to adjourn",
      rematch: "Your opponent offers a rematch",
    },
    youOffer: {
      draw: "You offer a draw",
      takeback: "You ask for a takeback",
      adjourn: "You offer to adjourn",
      rematch: "You offer a rematch",
    },
    declines: (name) => `${short(name)} declines.`,
    left: "Your opponent has left",
    leftJustNow: "Your opponent has left. Unless they come back soon, you can claim the win",
    claimWin: "Claim the win",

    save: "Save",
    saveTitle: "Save the game",
    saveAbout: "Every move is stored as you play it. A name makes the game easy to find again.",
    saveName: "Name",
    saved: (name) => (name ? `Saved as “${name}”.` : "Saved."),
    load: "Load",
    loadTitle: "Load a game",
    nothingToLoad: "You have no unfinished game of chess.",
    allGames: "All my games",
    pgn: "PGN",
    analysedPgn: "PGN with analysis",
    share: "Share",
    shareTitle: "Share this game",
    shareAbout: "Whoever opens this address can watch",
    copy: "Copy",
    copied: "The address is copied.",
  },

  talk: {
    title: "Talk",
    spectatorsTitle: "Spectators' talk",
    hint: "Say something",
    say: "Say",
    readers: (watching, days) =>
      `${watching ? "Spectators" : "Your opponent"} and the organisers can read what you say. It is kept for ${days} days.`,
    report: "Report",
    reportTitle: "Report this game",
    reportAbout: "The organisers are asked to look at the game and its talk. They see who asked.",
    reportText: "What is wrong? (optional)",
    reported: "The organisers are told.",
    reportedToNobody: "The report is kept, but this server has no organiser yet.",
  },
});
