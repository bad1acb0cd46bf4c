// Why the server turned something down.

import { COLOURS, capitalised, counted, define, OPPONENTS, until } from "./catalogue.js";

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

export const words = define({
  /** By `error.reason`. A function gets the error, with its fields. */
  refusals: {
    "id-length": ({ most }) => `An id has 1 to ${most} characters.`,
    "id-character": ({ character }) =>
      `An id cannot hold ${character === " " ? "a space" : `“${character}”`}. Use letters, digits, _, - and full stops.`,
    "members-only": "This server is for members only. Check the id, or ask whoever runs the server to add it.",
    "no-new-ids": "That id is not known here. Type your id just as it is on your card, or ask your teacher.",
    "account-changed": "This id has just been given a new password elsewhere, or suspended or removed.",
    "id-removed": "This id has just been removed.",
    "password-missing": "This id has a password. Type it, or use another id if this one is not yours.",
    "password-wrong":
      "That password is wrong. If you have forgotten it, ask an organiser, or whoever runs this server.",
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
    "tournament-game": "A tournament game cannot be aborted, taken back or adjourned.",
    "tournament-rematch": "A tournament game has no rematch.",
    "tournament-busy": "The next round is being paired. Try again in a moment.",
    "still-being-played": "A game against someone can be studied once it is over.",
    "self-challenge": "You cannot challenge yourself.",
    "no-such-id": ({ name }) => `Nobody has the id “${name}”.`,
    "rated-is-standard": "Only a standard game from the usual position can be rated.",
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
    "talk-off": "Talk is switched off on this server.",
    muted: (why) => `An organiser has muted you${until(why)}.`,
    suspended: (why) => `An organiser has suspended this id${until(why)}.`,
    "report-rate": "You have reported many games. Try again later.",
    "too-many-reports": ({ most }) => `${most} of your reports are still open. Please tell an organiser yourself.`,
    "report-full": "Your report of this game holds no more words. Please tell an organiser yourself.",
    "on-the-clock": ({ game }) => `You are on the clock in game ${game}, so no engine may help you now.`,
    "position-in-play": ({ game }) =>
      `This reaches the position of your game ${game}, so no engine may help you with it now.`,
    "too-many-blocks": ({ most }) => `You have blocked ${most} ids, which is the most. Unblock one first.`,
    blocked: ({ name }) => `${name} takes no challenge from you.`,
    "organisers-only": "Only an organiser may do that.",
    "no-such-pack": "That pack is not on this server.",
    "no-such-group": ({ name }) => `There is no group “${name}” that you can see.`,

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
});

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
