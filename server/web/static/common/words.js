// Everything that the pages say, by section. An entry is a text, or a function from values to a text.
// A page's HTML names its entries in `data-text` and the like: see `fillWords` in dom.js.

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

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
  },

  /** By `error.reason`. A function gets the error, with its fields. */
  refusals: {
    "id-length": ({ most }) => `An id has 1 to ${most} characters.`,
    "id-character": ({ character }) => `An id holds only letters, digits and _ - . so it cannot have “${character}”.`,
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
    "not-allowed": "That cannot be done just now.",
    stale: "Things have changed meanwhile, so nothing was done.",
    "too-long": "That is too long.",
    "too-fast": "That was too fast. Try again in a moment.",
    busy: "The server is busy. Try again in a moment.",
    storage: "The database did not confirm that. Check whether it was stored, and try again.",
  },
};

// With these codes a game's rules say something particular, such as which piece is in the way.
const EXPLAINED = ["bad-argument", "illegal-move", "not-allowed", "too-long"];

/** Why a request was refused, as a sentence, or nothing if it was not. */
export function reasonOf({ error }) {
  if (!error) return "";
  const entry = words.refusals[error.reason];
  if (entry) return typeof entry === "function" ? entry(error) : entry;
  const { code, message } = error;
  // Backticks mark a command to type, which is no advice for a page.
  if (message && !message.includes("`") && (EXPLAINED.includes(code) || !error.reason)) return sentence(message);
  return words.codes[code] ?? words.codes["not-allowed"];
}

/** One that begins with a square, such as e4, keeps its small letter. */
const sentence = (text) => (/^[a-z]+[ ']/.test(text) ? capitalised(text) : text) + (/[.?!]$/.test(text) ? "" : ".");

/** An outcome such as 1/2-1/2, with its reason. */
export const resultText = (outcome, reason) =>
  `${outcome === "*" ? "" : `${capitalised(outcome.replaceAll("1/2", "½"))} · `}${capitalised(reason)}`;

export const addressOf = (kind, game) => `/${kind}?game=${game}`;
