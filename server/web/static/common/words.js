// Everything that the pages say, by section. An entry is a text, or a function from values to a text.
// A page's HTML names its entries in `data-text` and the like: see `fillWords` in dom.js.

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** An id may have 32 characters, which would crowd out the rest of a one-line message. */
const short = (text, most = 16) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

const COLOURS = { white: "White", black: "Black" };
const OPPONENTS = { white: "Black", black: "White" };
const RULES = { standard: "Standard", capture: "Capture the king", 960: "Chess960" };
const wins = (how) => (ended) => `${COLOURS[ended.winner]} wins ${how}`;
const winsOrCannot = (how, what) => (ended) =>
  ended.winner ? wins(how)(ended) : `Draw: one side ${what}, and the other cannot mate`;
const pieceName = ({ colour, kind }) => `${COLOURS[colour]}'s ${kind}`;
const HOW_IT_MOVES = {
  pawn: "A pawn moves one square forward, or two from where it starts, and captures one square diagonally.",
  knight: "A knight moves two squares one way and one square sideways.",
  bishop: "A bishop moves along diagonals.",
  rook: "A rook moves along ranks and files.",
  queen: "A queen moves along ranks, files and diagonals.",
  king: "A king moves one square in any direction.",
};
const IMPOSSIBLE = {
  "empty-board": "the board is empty",
  "missing-king": "each side needs a king",
  "too-many-kings": "a side has more than one king",
  "pawns-on-backrank": "a pawn stands on the first or last rank",
  "too-much-material": "a side has more pieces than its pawns could have become",
  "invalid-castling-rights": "a castling right has no king and rook at home to go with it",
  "invalid-ep-square": "no pawn has just passed the en passant square",
  "opposite-check": "the side that has just moved is in check",
  "impossible-check": "no move could have given that check",
};
const mover = ({ piece, source }) => `${piece} on ${source}`;
const blocker = ({ other, square }) => `${other} on ${square}`;
const noCastling = ({ colour, wing }) => `${COLOURS[colour]} cannot castle ${wing}`;
const damaged = ({ game }) => `Game ${game} cannot be replayed. Its record is kept, and the server's log says why.`;

export const words = {
  common: {
    accept: "Accept",
    decline: "Decline",
    cancel: "Cancel",
    close: "Close",
    open: "Open",
    later: "Later",
    start: "Start",
    showMore: "Show more",
    yourTurn: "Your turn",
    game: (number) => `Game ${number}`,
    said: (name, text) => `${short(name)}: ${short(text, 64)}`,
    colours: COLOURS,
    rules: RULES,
    versus: ({ white, black }) => `${white} – ${black}`,
  },

  shell: {
    games: "Games",
    chess: "Chess",
    sokoban: "Sokoban",
    race: "Race",
    menu: "Menu",
    theme: "Light or dark",
    lost: "The connection is lost. Reconnecting…",
    stopped: "The server has stopped. Your games are kept. Reconnecting…",
    back: "Connected again.",
    more: (count) => `+${count}`,
    notAGame: (text) => `The address names no game: “${short(text)}” is not a game's number.`,
    setAside: (game) => `Game ${game} is set aside. It waits among your games.`,
    gone: "That game is no longer there.",
    challenge: (name, terms) => `${short(name)} challenges you: ${terms}.`,
    rematch: (name, terms) => `${short(name)} offers a rematch: ${terms}.`,
    challengeCall: "You are challenged",
    declined: (name) => `${short(name)} declines your challenge.`,
    begun: (game) => `Another game of yours has begun: game ${game}.`,
    begunCall: "A game has begun",
    otherGame: (game, name) => `Game ${game} against ${short(name)}`,
    otherEnded: (game, ending) => `${game} has ended: ${ending}.`,
    otherTurn: (game, clockRuns) => `${game}: it is your turn${clockRuns ? ", and your clock runs" : ""}.`,
    otherTurnCall: (game) => `Your turn in game ${game}`,
    missed: (game, seconds) => `${game}: return within ${counted(seconds, "second")}, or you may lose it.`,
    missedCall: (game) => `Return to game ${game}`,
    awaited: (game, name) => `${short(name)} is waiting to go on with your adjourned game ${game}.`,
    awaitedCall: (name) => `${short(name)} is waiting`,
    announcementCall: (name) => `Announcement from ${short(name)}`,
    read: "Read",
  },

  account: {
    welcome: "Welcome to Adjourn",
    about: "Chess, Sokoban and a car race. Every move is kept, so you can stop at any time and go on later.",
    id: "User id",
    password: "Password",
    optionalPassword: "Password (optional)",
    logIn: "Log in",
    anyId: "New here? Choose any id. Add a password if only you should be able to use it.",
    membersOnly: "This server is for members only. Whoever runs it gives you your id and password.",
    logOut: "Log out",
    /** By the reason of a `logout`. */
    ended: {
      "account-changed": "This login has ended: the id has a new password, or was removed.",
      suspended: "This id is suspended. Ask an organiser.",
      other: "This browser has been logged out.",
    },
    openPassword: "Password…",
    passwordAbout: "With a password, only you can log in with this id. Setting it ends your other logins.",
    current: "Current password",
    fresh: "New password",
    again: "The same again",
    setPassword: "Set password",
    differ: "The two new passwords differ.",
    blank: "A password cannot be blank.",
    passwordSet: "Your password is set. You will need it to log in from now on.",
    adopt: (id) => `${short(id)} has no password. Set the one that you typed?`,
    stillOpen: "No password was set, so anyone can use this id.",
  },

  starting: {
    computer: "Play the computer",
    solo: "Move both sides",
    level: "Level",
    levelName: (level) => ({ 1: "1, for beginners", 8: "8, the strongest" })[level] ?? String(level),
    colour: "My colour",
    rules: "Rules",
    position: "From a position",
    positionHint: "FEN, or empty for the usual one",
  },

  terms: {
    noClock: "no clock",
    rated: "rated",
    setPosition: "from a set position",
    youPlay: (colour) => `you play ${COLOURS[colour]}`,
  },

  /** By `ending`. Each gets the finished game's fields. */
  endings: {
    checkmate: wins("by checkmate"),
    "king-captured": wins("by capturing the king"),
    "king-trapped": wins("by trapping the king"),
    resignation: winsOrCannot("by resignation", "resigned"),
    time: winsOrCannot("on time", "ran out of time"),
    abandonment: (ended) => winsOrCannot(`as ${OPPONENTS[ended.winner]} left the game`, "left")(ended),
    agreement: () => "Draw by agreement",
    aborted: () => "Aborted before both sides had moved",
    stalemate: () => "Draw by stalemate",
    "insufficient-material": () => "Draw by insufficient material",
    "threefold-repetition": () => "Draw by threefold repetition",
    "fivefold-repetition": () => "Draw by fivefold repetition",
    "fifty-moves": () => "Draw by the 50-move rule",
    "seventy-five-moves": () => "Draw by the 75-move rule",
    points: ({ winner, scores }) => {
      const points = Object.values(scores ?? {}).sort((one, other) => other - one);
      return `${winner ? `${COLOURS[winner]} wins` : "Draw"} on material${scores ? `, ${points.join(" to ")}` : ""}`;
    },
    ruling: (ended) => `${words.endings.other(ended)}, by an organiser's ruling`,
    other: ({ winner, result }) => (winner ? `${COLOURS[winner]} wins` : result === "*" ? "No result" : "Draw"),
  },

  chess: {
    name: "Chess",
    invitation: "Start begins a standard game in which you move both sides.",
    otherGame: "Another game",
    otherRules: "Other rules…",
    findOpponent: "Play someone",
    computerName: (level) => `Computer level ${level}`,
    imported: "Imported",
    solo: (rules) => `${RULES[rules] ?? "Chess"}. You move both sides.`,
    playing: (terms, colour) => `${capitalised(terms)}. You play ${COLOURS[colour]}.`,
    watching: (terms) => `${capitalised(terms)}. You are watching.`,

    toMove: (colour) => `${COLOURS[colour]} to move.`,
    yourTurn: "Your turn.",
    check: "Check!",
    thinking: "The computer is thinking.",
    stalled: {
      "no-engine": "The computer cannot move: this server has no chess engine. Ask whoever runs it.",
      "engine-silent": "The computer cannot move: its engine is not answering. The server keeps trying.",
    },
    paused: {
      adjourned: "Adjourned. The game goes on when both players have opened it.",
      restart: "The clocks wait until both players are back, or for two minutes after the first is.",
      storage: "The server cannot store moves just now. The clocks stand still until it can.",
      organiser: "An organiser has paused the game.",
    },
    scores: ({ white, black }) => `Material: White ${white}, Black ${black}`,
    clock: (colour) => `${COLOURS[colour]}'s clock`,
    clockChanged: ({ side, ms }) =>
      `An organiser has ${ms < 0 ? "taken" : "added"} ${counted(Math.round(Math.abs(ms) / 1000), "second")} ` +
      `${ms < 0 ? "from" : "to"} ${COLOURS[side]}'s clock.`,
    ratingChange: ({ before, after }) => `${after} (${after < before ? "−" : "+"}${Math.abs(after - before)})`,

    board: "Chess board",
    boardHelp:
      "Arrow keys go from square to square. Enter picks up a piece and puts it down. " +
      "You can also type your move in the field that follows.",
    empty: "empty",
    piece: ({ colour, kind }) => `${colour} ${kind}`,
    kinds: { queen: "queen", rook: "rook", bishop: "bishop", knight: "knight" },
    marks: { target: "legal move", check: "in check", last: "last move", pending: "pending", premove: "premove" },
    promote: "Promote the pawn to",
    moved: ({ piece, from, to, captures, becomes }) =>
      `${pieceName(piece)} ${captures ? `on ${from} captures on` : `moves from ${from} to`} ${to}` +
      `${becomes ? `, and becomes a ${becomes}` : ""}.`,
    castled: (colour, kingside) => `${COLOURS[colour]} castles ${kingside ? "kingside" : "queenside"}.`,
    takenBack: "A move is taken back.",
    lookingAt: (ply, san) => (ply ? `After half-move ${ply}, ${san}.` : "The first position."),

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
    askTakeback: "Takeback",
    takeBack: "Take back",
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

    talk: "Talk",
    spectatorsTalk: "Spectators' talk",
    sayHint: "Say something",
    say: "Say",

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
    share: "Share",
    shareTitle: "Share this game",
    shareAbout: "Whoever opens this address can watch",
    copy: "Copy",
    copied: "The address is copied.",
  },

  /** By `error.reason`. A function gets the error, with its fields. */
  refusals: {
    "id-length": ({ most }) => `An id has 1 to ${most} characters.`,
    "id-character": ({ character }) =>
      `An id cannot hold ${character === " " ? "a space" : `“${character}”`}. Use letters, digits, _, - and full stops.`,
    "members-only": "This server is for members only. Check the id, or ask whoever runs the server to add it.",
    "account-changed": "This id has just been given a new password elsewhere, or removed.",
    "id-removed": "This id has just been removed.",
    "password-missing": "This id has a password. Type it, or use another id if this one is not yours.",
    "password-wrong": "That password is wrong. If you have forgotten it, ask whoever runs this server for a new one.",
    "password-length": ({ most }) => `A password has 1 to ${most} characters.`,
    "guess-too-soon": ({ seconds }) => `Too many wrong passwords. Try again in ${counted(seconds, "second")}.`,
    "new-id-rate": "Too many new ids have come from your address. Use one that you have, or wait.",
    "too-many-games": ({ most }) => `You have ${most} unfinished games. End or delete some on the home page first.`,
    "storage-full": ({ most }) => `Your games fill the ${most} MiB that an id may store. Delete some to make room.`,
    "import-full": ({ most, game, line, kept }) =>
      `An id may store ${most} MiB, and game ${game} of the file, on line ${line}, does not fit. ` +
      `The import stopped there, and kept ${counted(kept, "game")}. Delete some games to make room.`,
    "no-such-game": ({ game }) => `There is no game ${game} that you can open.`,
    "no-own-game": ({ wanted }) => `You have no game “${wanted}”.`,
    "no-public-game": ({ game }) => `There is no game ${game} to watch.`,
    "game-deleted": ({ game }) => `Game ${game} has been deleted.`,
    "setup-damaged": damaged,
    "step-damaged": damaged,
    "game-over": "The game is over.",
    "moved-on": "The game has moved on, so nothing was done.",
    "no-seat": "You are only watching this game.",
    "solo-game": "That is only for a game against someone.",
    "shared-record": ({ game }) => `Game ${game} is your opponent's record too, so it stays.`,
    "name-length": ({ most }) => `A name has at most ${most} characters.`,
    "name-is-number": "A name cannot be just a number.",
    "name-taken": ({ game, name }) => `Your game ${game} is already called “${name}”.`,
    "no-pgn": "There is no PGN game in that file.",
    "clock-stopped": "A win can be claimed only while a clock runs.",
    "opponent-present": ({ name }) => `${name} is still here.`,
    "opponent-may-return": ({ name, seconds }) => `${name} has ${counted(seconds, "second")} to come back.`,
    "no-engine": "This server has no chess engine. Ask whoever runs it to install Stockfish.",
    "engine-silent": "The chess engine is not answering. The server's log says why.",
    "too-late-to-abort": "Both sides have moved, so it is too late to abort.",
    "no-draw-to-claim": "There is no draw to claim: no position has stood three times, and the 50 moves are not up.",
    "draw-too-early": "A rated game can be agreed drawn only once both sides have moved.",
    "takeback-lapsed": "That request lapsed with the last move.",
    "nothing-to-take-back": "You have made no move to take back.",
    "offer-gone": "That offer is no longer open.",
    adjourned: "The game is adjourned until both players have opened it.",
    paused: "An organiser has paused the game.",
    "self-challenge": "You cannot challenge yourself.",
    "no-such-id": ({ name }) => `Nobody has the id “${name}”.`,
    "seek-terms": "A seek needs a clock.",
    "no-rematch": "A rematch follows a finished game of yours against someone.",
    "opponent-removed": ({ name }) => `${name} has been removed from this server.`,
    "challenge-gone": "That challenge or seek has changed, or is no longer open.",
    "too-many-challenges": ({ most }) => `You have ${most} challenges open. Cancel some first.`,
    "challenge-rate": "You are asking too often. Give them time to answer.",
    "nobody-listens": "There is nobody to talk to in this game.",
    "talk-empty": "Type something to say.",
    "talk-length": ({ most }) => `Say at most ${most} characters at a time.`,
    "talk-rate": "You are talking too fast. Wait a few seconds.",

    "unreadable-fen": "That position cannot be read. Give it as FEN, with its eight ranks and the side to move.",
    "impossible-position": ({ fault }) => `That position is impossible: ${IMPOSSIBLE[fault] ?? "it breaks the rules"}.`,
    "unreadable-move": "That is not a move. Write it as e4, Nf3 or g1f3.",
    "no-piece": ({ source }) => `There is no piece on ${source}.`,
    "not-your-piece": (why) =>
      `It is ${COLOURS[why.colour]}'s turn, and the ${mover(why)} is ${OPPONENTS[why.colour]}'s.`,
    "no-such-piece": ({ colour, piece }) => `${COLOURS[colour]} has no ${piece}.`,
    "none-can-reach": ({ piece, target }) => `No ${piece} can reach ${target}.`,
    "none-there-can-reach": ({ piece, target }) => `There is no ${piece} there that can reach ${target}.`,
    "which-piece": ({ target, choices }) => `More than one piece can go to ${target}. Write ${choices.join(" or ")}.`,
    "castling-right": (why) => `${noCastling(why)}: the king or that rook has already moved.`,
    "castling-blocked": (why) => `${noCastling(why)}: the ${blocker(why)} is in the way.`,
    "castling-in-check": (why) => `${noCastling(why)} while the king is attacked.`,
    "castling-attacked": (why) => `${noCastling(why)}: the king would cross or land on an attacked square.`,
    "same-square": "A piece must move to another square.",
    "wrong-way": (why) => `The ${mover(why)} cannot go to ${why.target}. ${HOW_IT_MOVES[why.piece]}`,
    "cannot-jump": (why) => `The ${mover(why)} cannot jump over the ${blocker(why)}.`,
    "own-piece": (why) => `${COLOURS[why.colour]}'s own ${blocker(why)} is in the way.`,
    "pawn-blocked": (why) => `The ${blocker(why)} is in the way. A pawn captures only diagonally.`,
    "nothing-to-capture": ({ target }) => `There is nothing on ${target}. A pawn moves diagonally only to capture.`,
    "no-promotion": "Only a pawn that reaches the last rank is promoted.",
    "choose-promotion": "Say what the pawn becomes: add Q, R, B or N to the move.",
    "into-check": (why) => `The king may not step onto ${why.target}, which the ${blocker(why)} attacks.`,
    "in-check": (why) => `${COLOURS[why.colour]} is in check, and then the ${blocker(why)} would attack the king.`,
    pinned: (why) => `The ${mover(why)} is pinned: the ${blocker(why)} would attack the king.`,
  },

  /** By `error.code`, for a reason that has no words above. */
  codes: {
    offline: "There is no connection to the server just now.",
    "unknown-command": "The server does not know that request. Reload the page.",
    "bad-argument": "That cannot be used as it is.",
    "bad-id": "That cannot be an id.",
    "bad-password": "That password is wrong.",
    "no-game": "That game is not open.",
    "game-running": "Another game of yours is open here.",
    "illegal-move": "That move is not legal.",
    "not-your-turn": "It is not your turn.",
    "not-allowed": "That is not allowed here, or not just now.",
    stale: "Things have changed meanwhile, so nothing was done.",
    "too-long": "That is too long.",
    "too-fast": "That was too fast. Try again in a moment.",
    busy: "The server is busy. Try again in a moment.",
    storage: "The database did not confirm that. Check whether it was stored, and try again.",
  },
};

/** Why a request was refused, as a sentence, or nothing if it was not. */
export function reasonOf({ error }) {
  if (!error) return "";
  const entry = words.refusals[error.reason];
  if (entry) return typeof entry === "function" ? entry(error) : entry;
  const { code, message } = error;
  // With no words for its reason, only the message can say what is wrong with an input.
  // Backticks mark a command to type, which is no advice for a page.
  if (["bad-argument", "too-long"].includes(code) && !message.includes("`")) return sentence(message);
  return words.codes[code] ?? words.codes["not-allowed"];
}

/** One that begins with a square, such as e4, keeps its small letter. */
const sentence = (text) => (/^[a-z]+[ ']/.test(text) ? capitalised(text) : text) + (/[.?!]$/.test(text) ? "" : ".");

/** How a game between two sides ended, from its `result`, `ending` and `winner`. */
export function endingText(ended) {
  const how = (words.endings[ended.ending] ?? words.endings.other)(ended);
  return ended.result === "*" ? how : `${ended.result.replaceAll("1/2", "½")} · ${how}`;
}

/** Of a challenge, a seek or a game. */
export function termsText({ clock, rated, rules, set_position: setPosition }) {
  const { terms } = words;
  const parts = [clock ?? terms.noClock, rated && terms.rated, rules !== "standard" && RULES[rules]];
  return [...parts, setPosition && terms.setPosition].filter(Boolean).join(", ");
}

/** As the one who gets it sees it. Its `colour` is the sender's. */
export function challengeText(challenge) {
  const colour = { white: "black", black: "white" }[challenge.colour];
  return termsText(challenge) + (colour ? `, ${words.terms.youPlay(colour)}` : "");
}

export const addressOf = (kind, game) => `/${kind}?game=${game}`;
