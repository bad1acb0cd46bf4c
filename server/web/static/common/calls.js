// What calls for the user from outside the page's own game: challenges, their other games, announcements and reports.
// A call goes by itself once it no longer holds.

import { listen as listenForTournaments } from "../tournaments/calls.js";
import { addressOf, packAddress } from "./addresses.js";
import { isolated } from "./bidi.js";
import { $, setText } from "./dom.js";
import { reasonOf, resultText, short } from "./format.js";
import { link } from "./link.js";
import { dismiss, inform, toast } from "./messages.js";
import { isAtRest } from "./rest.js";
import { isSimpleHome } from "./simple.js";
import { tr, trn } from "./words.js";

/** The ids of the challenges that are on show. @type {Set<string>} */
const shown = new Set();
/** What each call follows to know whether it holds, by its key. @type {Map<string, { stop(): unknown }>} */
const followed = new Map();
const MOST_FOLLOWED = 8;
let user = "";

// A challenge that was put off stays so on the tab's next page too. The home page still lists it.
const putOff = (/** @type {string} */ id) => sessionStorage.setItem(`later ${id}`, "yes");
const isPutOff = (/** @type {string} */ id) => sessionStorage.getItem(`later ${id}`);

/** @param {Wire.Replies["list-challenges"]["challenges"][number]} challenge */
function showChallenge(challenge) {
  const { id, from, rematch_of: rematchOf } = challenge;
  // A game's own page shows its rematch beside the board.
  if (shown.has(id) || isPutOff(id) || (rematchOf && rematchOf === link.game)) return;
  shown.add(id);
  /** @param {"accept-challenge" | "decline-challenge"} request */
  const answer = (request) => async () => {
    const reply = await link.request(request, { id });
    const { error } = reply;
    if (error && error.code !== "stale" && shown.delete(id)) showChallenge(challenge); // it is still open
    if (error) toast(reasonOf(reply), { refused: true }); // last, since a question clears it
  };
  const values = { name: short(from), terms: challenge.brief };
  toast(rematchOf ? tr("{name} offers a rematch: {terms}.", values) : tr("{name} challenges you: {terms}.", values), {
    key: `challenge ${id}`,
    call: tr("You are challenged"),
    topic: "challenge",
    actions: { [tr("Accept")]: answer("accept-challenge"), [tr("Decline")]: answer("decline-challenge") },
    putOff: () => putOff(id),
  });
}

/** @param {Wire.Replies["list-challenges"]} open */
function showChallenges({ challenges }) {
  for (const id of shown)
    if (!challenges.some((each) => each.id === id) && shown.delete(id)) dismiss(`challenge ${id}`);
  challenges.forEach(showChallenge);
}

/** @param {string} key @param {{ stop(): unknown }} [feed] */
function keepFollowing(key, feed) {
  followed.get(key)?.stop();
  followed.delete(key);
  if (feed) followed.set(key, feed);
  if (followed.size > MOST_FOLLOWED) keepFollowing(followed.keys().next().value);
}

function withdraw(/** @type {string} */ key) {
  keepFollowing(key);
  dismiss(key);
}

/** @param {string} address @param {string} text @param {Parameters<typeof toast>[1]} options */
const callTo = (address, text, options) =>
  toast(text, {
    actions: { [tr("Open")]: () => location.assign(address) },
    putOff: () => keepFollowing(options.key),
    ...options,
  });

/**
 * @param {string} kind @param {number} game @param {string} text @param {{ call: string, topic?: string }} options
 * @param {(now: Wire.Attendance) => boolean} holds
 */
function callToBoard(kind, game, text, options, holds = () => true) {
  const key = `game ${game}`;
  const check = (/** @type {Wire.Attendance} */ now) => (now.is_over || now.is_here || !holds(now)) && withdraw(key);
  const feed = link.follow(
    "read-attendance",
    { game },
    check,
    ({ error }) => error.code === "no-game" && withdraw(key),
  );
  keepFollowing(key, feed);
  return callTo(addressOf(kind, game), text, { key, ...options });
}

const isOnTheClock = (/** @type {Wire.Attendance} */ now) => now.is_on_the_clock;

/** @param {Wire.Elsewhere} event */
function remind(event) {
  const { other_game: game, other_kind: kind, other_players: players, news } = event;
  const values = { game, name: short(players.find((name) => name !== user) ?? user) };
  const urgently = { call: tr("Return to game {game}", { game }), topic: "clock" };
  if (news === "finished") {
    const ending = `${resultText(String(event.other_result.result))} · ${event.other_ending}`;
    keepFollowing(`game ${game}`);
    toast(tr("Game {game} against {name} has ended: {ending}.", { ...values, ending }), { key: `game ${game}` });
  } else if (news === "turn") {
    const text = event.clock_runs
      ? tr("Game {game} against {name}: it is your turn, and your clock runs.", values)
      : tr("Game {game} against {name}: it is your turn.", values);
    const call = tr("Your turn in game {game}", { game });
    if (event.clock_runs) callToBoard(kind, game, text, { call, topic: "clock" }, isOnTheClock);
    else callToBoard(kind, game, text, { call });
  } else if (news === "missed") {
    const endsAt = performance.now() + event.return_within_ms;
    const text = () => returnWithin(endsAt, values);
    countDown(callToBoard(kind, game, text(), urgently, isOnTheClock), text);
  } else if (news === "resumed") {
    callToBoard(kind, game, tr("Game {game} against {name}: a teacher or organiser lets it go on.", values), urgently);
  } else {
    const text = tr("{name} is waiting to go on with your adjourned game {game}.", values);
    callToBoard(kind, game, text, { call: tr("{name} is waiting", values) }, (now) => now.is_awaited);
  }
}

/** @param {number} endsAt @param {{ game: number, name: string }} values */
function returnWithin(endsAt, values) {
  const seconds = Math.ceil((endsAt - performance.now()) / 1000);
  if (seconds <= 0) return tr("Game {game} against {name}: return now, or you may lose it.", values);
  return trn(
    "Game {game} against {name}: return within {seconds} second, or you may lose it.",
    "Game {game} against {name}: return within {seconds} seconds, or you may lose it.",
    { seconds, ...values },
  );
}

/** @param {Element} call @param {() => string} text */
function countDown(call, text) {
  const timer = setInterval(() => {
    if (!call.isConnected) clearInterval(timer);
    $("p", call).setAttribute("aria-live", "off"); // or a screen reader would say it every second
    setText($("p", call), isolated(text()));
  }, 500);
}

/** @param {Wire.Waiting} event */
function goOrCall({ waiting: game, other_kind: kind, other_tournament: tournament, on_the_clock: isPlaying }) {
  if (!isPlaying && isAtRest()) return location.assign(addressOf(kind, game));
  const said = [
    tournament
      ? tr("Your game in the tournament {name} has begun: game {game}.", { name: tournament.name, game })
      : tr("A game of yours has begun: game {game}.", { game }),
  ];
  if (tournament?.noshow)
    said.push(
      trn(
        "You have {seconds} second for your first move, or you forfeit.",
        "You have {seconds} seconds for your first move, or you forfeit.",
        { seconds: tournament.noshow },
      ),
    );
  callToBoard(kind, game, said.join(" "), { call: tr("A game has begun"), topic: "clock" });
}

/** A long one would not fit the header, so it opens in a dialog. @param {Wire.Events["announcement"]} event */
function announce({ announcement: { by, text } }) {
  const call = tr("Announcement from {name}", { name: short(by) });
  const actions = { [tr("Read")]: () => inform(call, text) };
  toast(`${short(by)}: ${short(text, 64)}`, { key: `announcement ${text}`, call, topic: "announcement", actions });
}

/** The last line of each game, but for the one whose talk is on this page. @param {Wire.TalkMissed} event */
function showMissedTalk({ talk }) {
  for (const [game, { name, text }] of new Map(talk.map((line) => [line.game, line]))) {
    const values = { game, name: short(name), text: short(text, 64) };
    const said = tr("In game {game}, while you were away: {name}: {text}", values);
    if (game !== link.game) callTo(addressOf("chess", game), said, { key: `talk ${game}`, call: tr("A message") });
  }
}

/** @param {Wire.Events["homework"]} event */
function showHomework({ assigned: { pack, kind } }) {
  const text = tr("You have homework: {pack}.", { pack: short(pack, 32) });
  callTo(packAddress({ pack, pack_kind: kind }), text, { key: text, call: tr("Homework") });
}

export function listenForCalls() {
  link.on("greeting", (greeting) => {
    if (greeting.role !== "player" && !user) import("../organising/reports.js").then(({ listen }) => listen());
    user = greeting.user;
  });
  if (!isSimpleHome) link.follow("list-challenges", {}, showChallenges); // that page has large pictures for them
  link.on("declined", ({ by }) => toast(tr("{name} declines your challenge.", { name: short(by) })));
  link.on("start", ({ kind, game, follows }) => {
    // The puzzle page goes there by itself, once it has shown how the last puzzle ended.
    if (!(follows && kind === "puzzle")) location.assign(addressOf(kind, game));
  });
  link.on("waiting", goOrCall);
  link.on("elsewhere", remind);
  link.on("announcement", announce);
  link.on("looked-on", ({ onlooker: { by, game } }) =>
    toast(tr("{name} has opened your game {game} against the computer.", { name: short(by), game })),
  );
  link.on("missed-talk", showMissedTalk);
  link.on("homework", showHomework);
  listenForTournaments();
}
