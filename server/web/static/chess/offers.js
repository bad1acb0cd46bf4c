// What is open between the players: offers, a rematch, and a win to claim. Those that need an answer come first.

import { $, button, element } from "../common/dom.js";
import { attempt } from "../common/messages.js";
import { callAttention } from "../common/title.js";
import { words } from "../words/chess.js";
import { replaceIfChanged } from "./buttons.js";

const { chess, common } = words;

export function drawOffers(game) {
  const notes = game ? [...offers(game), rematch(game), absence(game)].filter(Boolean) : [];
  notes.sort((one, other) => Boolean(other.calls) - Boolean(one.calls));
  callAttention("offer", notes[0]?.calls && notes[0].text);
  replaceIfChanged($("#offers"), JSON.stringify([game?.number, notes]), () => notes.map((note) => rowOf(game, note)));
}

/** `answers` holds labels and commands. */
function offer(game, what, by, id) {
  if (by === game.facts.side) return { text: chess.youOffer[what], answers: {} };
  const answers = { [common.accept]: `accept #${id}`, [common.decline]: `decline #${id}` };
  return { text: chess.offered[what], answers, calls: true };
}

function offers(game) {
  return Object.entries(game.facts.offers ?? {}).map(([what, by]) => offer(game, what, by, what));
}

function rematch(game) {
  if (!game.rematch) return null;
  const { by, id } = game.rematch;
  const note = offer(game, "rematch", by, id);
  return note.calls ? note : { ...note, answers: { [common.cancel]: `cancel #${id}` } };
}

function absence(game) {
  if (!game.claimAt || !game.mine || game.halted) return null;
  if (performance.now() < game.claimAt) return { text: chess.leftJustNow, answers: {} };
  return { text: chess.left, answers: { [chess.claimWin]: "claim" }, calls: true };
}

function rowOf(game, { text, answers, calls }) {
  const buttons = Object.entries(answers).map(([label, line], index) =>
    button(label, () => answer(game, line), { class: calls && !index ? "small primary" : "small" }),
  );
  const row = element("div", { class: "row" }, ...buttons);
  return element("div", { class: `offer row ${calls ? "calls" : ""}` }, element("p", {}, text), row);
}

async function answer(game, line) {
  game.take(await attempt(game.guarded(line)));
  await game.askRematch();
}
