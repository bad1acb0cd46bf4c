// What every page says: its header, the login, and the terms and endings of games.

import { COLOURS, counted, define, OPPONENTS, RULES, short } from "./catalogue.js";

const wins = (how) => (ended) => `${COLOURS[ended.winner]} wins ${how}`;
const winsOrCannot = (how, what) => (ended) =>
  ended.winner ? wins(how)(ended) : `Draw: one side ${what}, and the other cannot mate`;

export const words = define({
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
    group: "Group",
    everyone: "Everyone",
    earlier: "Earlier talk",
    watching: "(watching)",
    bot: "BOT",
    colours: COLOURS,
    rules: RULES,
    versus: ({ white, black }) => `${white} – ${black}`,
  },

  shell: {
    games: "Games",
    chess: "Chess",
    sokoban: "Sokoban",
    race: "Race",
    puzzles: "Puzzles",
    tournaments: "Tournaments",
    room: "Room",
    tokens: "Tokens for bots",
    menu: "Menu",
    myPage: "My rating and record",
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
    begunIn: (game, { name, noshow }) =>
      `Your game in the tournament ${name} has begun: game ${game}.` +
      (noshow ? ` You have ${counted(noshow, "second")} for your first move, or you forfeit.` : ""),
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
    homework: (pack) => `You have homework: ${short(pack, 32)}.`,
    homeworkCall: "Homework",
    resumed: (game) => `${game}: an organiser lets it go on.`,
    missedTalk: (game, said) => `In game ${game}, while you were away: ${said}`,
    missedTalkCall: "A message",
    report: (name, game, text) => `${short(name)} reports game ${game}${text ? `: ${short(text, 48)}` : "."}`,
    reportCall: "A game is reported",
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
    noNewIds: "Type the id and the password that are on your card. If you have none, ask your teacher.",
    fromCard: "Type the password that is on your card.",
    logOut: "Log out",
    /** By the reason of a `logout`. */
    ended: {
      "account-changed": "This login has ended: the id has a new password, or was suspended or removed.",
      suspended: "An organiser has suspended this id.",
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
    notYou: (user, id) => `This browser is logged in as ${short(user)}, not ${short(id)}.`,
  },

  blocking: {
    block: "Block",
    unblock: "Unblock",
    question: (id) => `Block ${short(id)}?`,
    detail: "You get no talk and no challenge from them. An organiser can still pair you.",
    blocked: (id) => `${short(id)} is blocked.`,
    unblocked: (id) => `${short(id)} is no longer blocked.`,
  },

  starting: {
    computer: "Play the computer",
    solo: "Move both sides",
    level: "Level",
    levelName: (level) => ({ 1: "1, for beginners", 8: "8, the strongest" })[level] ?? String(level),
    colour: "My colour",
    rules: "Rules",
    minutes: "Minutes each",
    noClock: "No clock",
    added: "Seconds added",
    rated: "Rated",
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
    forfeit: ({ winner }) => (winner ? `${COLOURS[winner]} wins by forfeit` : "Both sides forfeit"),
    ruling: (ended) => `${words.endings.other(ended)}, by an organiser's ruling`,
    other: ({ winner, result }) => (winner ? `${COLOURS[winner]} wins` : result === "*" ? "No result" : "Draw"),
  },
});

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
