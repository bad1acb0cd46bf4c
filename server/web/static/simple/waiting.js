// What waits for the pupil, above all else on the page: games against people, challenges, tournaments, and their last
// game against the computer.

import { addressOf, tournamentAddress } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { $, button, element, onClick } from "../common/dom.js";
import { short } from "../common/format.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { callAttention } from "../common/title.js";
import { tr } from "../common/words.js";
import { fenOf, known, variantOf, whenKnown } from "./games.js";
import { armies, arrow, cross, pause, tick } from "./pictures.js";
import { isChoosing, robot } from "./play.js";

/**
 * One has an `address` to go to, or else a `challenge` to answer. The rest choose its picture and its look.
 * @typedef {{ text: string, address?: string, challenge?: string, fen?: string, level?: number, hasCup?: boolean,
 *   isPaused?: boolean, isUrgent?: boolean }} Call
 */

const MOST_AT_FIRST = 3;

// A card that has not changed stays in place, and so keeps the focus, or a press that has begun.
const cards = new Keyed($("#waiting"), (/** @type {Call} */ call) => JSON.stringify(call), card);
/** @type {Wire.OwnTournaments["playing_in"]} */
let tournaments = [];
/** @type {Wire.Challenges["challenges"]} */
let challenges = [];
let showsAll = false;

/** @param {Wire.OwnGame} game @returns {Call} */
function gameCall(game) {
  const { kind, number, players, side, setup, paused, my_turn: isMyTurn } = game;
  const call = { address: addressOf(kind, number), fen: fenOf(variantOf(game)), isPaused: paused === "organiser" };
  if (setup.computer) return { ...call, text: tr("Go on with your game"), level: setup.computer };
  const values = { name: short(players[side === "white" ? 1 : 0]) };
  return {
    ...call,
    text: isMyTurn && !paused ? tr("Your turn with {name}", values) : tr("Your game with {name}", values),
    hasCup: tournaments.some((each) => each.own_game === number),
    isUrgent: !call.isPaused,
  };
}

/** @param {Wire.Invitation} challenge @returns {Call} */
const challengeCall = ({ id, from, rules }) => ({
  text: tr("Play with {name}?", { name: short(from) }),
  challenge: id,
  fen: fenOf(rules),
  isUrgent: true,
});

/** @param {Wire.PlayingIn} playing @returns {Call} */
const tournamentCall = ({ tournament, name }) => ({
  text: short(name, 32),
  address: tournamentAddress(tournament),
  hasCup: true,
});

/** The most pressing come first. */
function calls() {
  const withPeople = known.games.filter(({ side, setup }) => side && !setup.computer);
  const games = withPeople.sort((one, other) => Number(other.my_turn) - Number(one.my_turn)).map(gameCall);
  const lastAlone = isChoosing() ? [] : known.games.filter(({ setup }) => setup.computer).slice(0, 1);
  return [
    ...games.filter((call) => call.isUrgent && call.hasCup),
    ...games.filter((call) => call.isUrgent && !call.hasCup),
    ...challenges.map(challengeCall),
    ...tournaments.filter((each) => !each.own_game).map(tournamentCall),
    ...games.filter((call) => !call.isUrgent),
    ...lastAlone.map(gameCall),
  ];
}

/** Accepting brings the event `start`, which leads to the board. @param {string} id */
function answers(id) {
  const yes = button(tick(), () => attempt("accept-challenge", { id }), { class: "go primary" });
  const no = button(cross(), () => attempt("decline-challenge", { id }), { class: "go" });
  yes.append(tr("Yes"));
  no.append(tr("No"));
  return element("span", { class: "offer" }, yes, no);
}

/** @param {Call} call */
function card({ text, address, challenge, fen, level, hasCup, isPaused, isUrgent }) {
  const look = `call ${isUrgent ? "urgent" : ""}`;
  const parts = [
    hasCup ? element("span", { class: "cup" }) : armies(fen),
    level ? robot(level) : null,
    element("strong", {}, isolated(text)),
  ];
  const onward = isPaused
    ? element("span", { class: "go button" }, pause(), tr("Paused"))
    : element("span", { class: "go button primary" }, arrow(), tr("Go"));
  const made = challenge
    ? element("div", { class: look }, ...parts, answers(challenge))
    : element("a", { class: look, href: address }, ...parts, onward);
  return { root: element("li", {}, made), draw() {} };
}

function draw() {
  const all = calls();
  cards.show(showsAll ? all : all.slice(0, MOST_AT_FIRST));
  $("#more").hidden = cards.views.length === all.length;
  callAttention("waiting", all.find((call) => call.isUrgent)?.text);
}

onClick("#more", () => {
  showsAll = true;
  draw();
});
whenKnown(draw);
addEventListener("hashchange", draw);
link.follow("my-tournaments", {}, (own) => {
  tournaments = own.playing_in;
  draw();
});
link.follow("list-challenges", {}, (open) => {
  challenges = open.challenges;
  draw();
});
