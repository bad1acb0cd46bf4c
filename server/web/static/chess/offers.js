// What is open between the players: offers, a rematch, and a win to claim. Those that need an answer come first.

import { otherThan } from "../board/position.js";
import { $, button, element } from "../common/dom.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { goToGame } from "../common/starting.js";
import { callAttention } from "../common/title.js";
import { tr } from "../common/words.js";
import { replaceIfChanged } from "./buttons.js";

/** @import { Game } from "./game.js" */
/** @typedef {{ text: string, id?: string, calls?: boolean, answers?: Record<string, () => unknown> }} Note */

/** As the user's own, and as the opponent's. */
const OFFERS = {
  draw: [tr("You offer a draw"), tr("Your opponent offers a draw")],
  takeback: [tr("You ask for a takeback"), tr("Your opponent asks for a takeback")],
  adjourn: [tr("You offer to adjourn"), tr("Your opponent offers to adjourn")],
};

/** @type {{ stop(): unknown }} */
let challenges = null;

/** @param {Game} game @param {() => void} changed */
export function followRematch(game, changed) {
  challenges?.stop();
  const { side, computer, in_tournament: place } = game?.facts ?? {};
  if (!side || computer || place) return;
  challenges = link.follow("list-challenges", {}, ({ challenges, sent }) => {
    const [theirs, mine] = [challenges, sent].map((list) => list.find((each) => each.rematch_of === game.number));
    game.rematch = theirs ? { id: theirs.id, by: otherThan(side) } : mine && { id: mine.id, by: side };
    changed();
  });
}

/** @param {Game} game */
export function drawOffers(game) {
  const notes = game ? [...offers(game), rematch(game), absence(game)].filter(Boolean) : [];
  notes.sort((one, other) => Number(Boolean(other.calls)) - Number(Boolean(one.calls)));
  callAttention("offer", notes[0]?.calls && notes[0].text);
  replaceIfChanged($("#offers"), JSON.stringify([game?.number, notes]), () => notes.map(rowOf));
}

/** @type {(text: string, accept: () => unknown, decline: () => unknown) => Note} */
const question = (text, accept, decline) => ({
  text,
  calls: true,
  answers: { [tr("Accept")]: accept, [tr("Decline")]: decline },
});

/** @param {Game} game @returns {Note[]} */
function offers(game) {
  return Object.entries(game.facts.offers ?? {}).map(([name, by]) => {
    const offer = /** @type {Wire.Propose["offer"]} */ (name);
    const answer = (/** @type {"Accept" | "Decline"} */ type) => () => game.act({ type, offer }, game.step);
    const [mine, theirs] = OFFERS[offer];
    return by === game.facts.side ? { text: mine } : question(theirs, answer("Accept"), answer("Decline"));
  });
}

/** @param {Game} game @returns {Note} */
function rematch(game) {
  if (!game.rematch) return null;
  const { by, id } = game.rematch;
  const cancel = () => attempt("cancel-challenge", { id });
  if (by === game.facts.side) return { id, text: tr("You offer a rematch"), answers: { [tr("Cancel")]: cancel } };
  const accept = async () => goToGame(await attempt("accept-challenge", { id }));
  return { id, ...question(tr("Your opponent offers a rematch"), accept, () => attempt("decline-challenge", { id })) };
}

/** @param {Game} game @returns {Note} */
function absence(game) {
  if (!game.claimAt || !game.mine || game.movesStopped) return null;
  if (performance.now() < game.claimAt)
    return { text: tr("Your opponent has left. Unless they come back soon, you can claim the win") };
  const claim = () => game.act({ type: "ClaimWin" }, game.step);
  return { text: tr("Your opponent has left"), answers: { [tr("Claim the win")]: claim }, calls: true };
}

/** @param {Note} note */
function rowOf({ text, answers = {}, calls }) {
  const buttons = Object.entries(answers).map(([label, answer], index) =>
    button(label, answer, { class: calls && !index ? "small primary" : "small" }),
  );
  const row = element("div", { class: "row" }, ...buttons);
  return element("div", { class: `offer row ${calls ? "calls" : ""}` }, element("p", {}, text), row);
}
