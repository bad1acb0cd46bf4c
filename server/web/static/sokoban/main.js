// The Sokoban page. One line of keys is on its way at a time, and those pressed meanwhile make up the next.

import { takeFromAddress } from "../common/addresses.js";
import { $, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { attempt, speak } from "../common/messages.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { bestAt, followBestsIn, score } from "./bests.js";
import { listenForKeys } from "./controls.js";
import { MapView } from "./map.js";
import { onChoice, showChoice } from "./packs.js";

/** @typedef {Wire.GameShown & Wire.SokobanPosition} Sokoban */

const MOST_KEYS_AHEAD = 20;
const CLEARED_SHOWN_MS = 900;
const SAMPLE = ["#######", "#     #", "# Po O#", "#     #", "#######"];
/** @type {Record<string, string>} */
const DID_NOTHING = {
  w: tr("Cannot move up."),
  a: tr("Cannot move left."),
  s: tr("Cannot move down."),
  d: tr("Cannot move right."),
  u: tr("Nothing to undo."),
  U: tr("Nothing to redo."),
};

const map = new MapView($("#map"));
/** @type {Sokoban} */
let game = null;
let remark = ""; // on the last step
let keys = "";
let sending = false;
let celebration = 0;
let namedPack = takeFromAddress("pack"); // by a link to homework
let mayResume = !new URLSearchParams(location.search).get("game");

function press(/** @type {string} */ key) {
  if (!game || game.result || celebration || keys.length >= MOST_KEYS_AHEAD) return;
  keys += key;
  if (!sending) send();
}

async function send() {
  sending = true;
  while (keys && game) {
    const [sent, best] = [keys, bestAt(game.level)]; // a new best may be announced before the reply comes
    keys = "";
    const reply = await link.request("play", { game: game.game, step: game.step, arguments: sent });
    if (reply.error) {
      await refresh();
      setText($("#news"), reasonOf(reply));
    } else take(reply, sent, best);
  }
  sending = false;
}

async function refresh() {
  keys = "";
  if (game) take(await link.request("show", { game: game.game }));
}

/**
 * `sent` holds the keys that led to it, if they were pressed here, and `best` is the level's before them.
 * @param {Wire.Replies["play"]} message
 */
function take(message, sent = "", best = bestAt(game?.level)) {
  if (!game || message.game !== game.game) return;
  const didNothing = message.step === game.step && DID_NOTHING[sent.at(-1)];
  game = /** @type {Sokoban} */ ({ ...game, cleared: null, ...message }); // the step that ends a game has no position
  if (game.cleared) return celebrate(game.cleared, best);
  remark = didNothing || (sent.endsWith("r") ? tr("Back at the start. Redo walks the same way again.") : "");
  if (!celebration) draw();
  if (!game.result && !didNothing) speak(tr("At {column}, {row}.", { column: game.player[0], row: game.player[1] }));
}

/**
 * The cleared stage stays for a moment, and keys that were meant for it are dropped.
 * @param {Wire.ClearedStage} cleared @param {Wire.LevelBest} best
 */
function celebrate(cleared, best) {
  keys = "";
  remark = tr("You cleared {stage} in {score}.", { stage: cleared.stage, score: score(cleared) });
  if (best && (cleared.turns < best.turns || cleared.pushes < best.pushes)) remark += ` ${tr("That is a new best!")}`;
  map.draw(cleared.map);
  setText($("#counts"), score(cleared));
  setText($("#news"), news());
  $("#yard").classList.add("cleared");
  clearTimeout(celebration);
  celebration = setTimeout(draw, CLEARED_SHOWN_MS);
}

function draw() {
  clearTimeout(celebration);
  celebration = 0;
  map.draw(game?.map ?? SAMPLE, { onHole: game?.on_hole, stuck: game?.dead });
  $("#yard").classList.toggle("cleared", game?.result === "solved");
  $("#page").classList.toggle("idle", !game);
  $("#controls").hidden = !game || Boolean(game.result);
  setText($("#title"), game?.stage ?? tr("Sokoban"));
  setText($("#whereabouts"), game ? whereabouts(game) : tr("Push every ball into a hole."));
  setText($("#counts"), game ? score(game) : "");
  setText($("#map-text"), game?.map.join("\n") ?? "");
  setText($("#news"), news());
  setTitle([game?.stage, tr("Sokoban")].filter(Boolean).join(" · "));
  drawBest();
  showChoice(game);
}

function drawBest() {
  const best = bestAt(game?.level);
  if (!celebration) setText($("#best"), best ? tr("Best: {score}", { score: score(best) }) : "");
}

const whereabouts = (/** @type {Sokoban} */ { level, levels, pack }) =>
  tr("Level {level} of {levels} in {pack}", { level, levels, pack });

function news() {
  if (!game) return tr("Choose a pack, and start.");
  const { result, pack, dead } = game;
  if (result === "solved") return `${remark} ${tr("That was the last level of {pack}. Congratulations!", { pack })}`;
  if (result) return tr("This game has ended. Start another when you like.");
  return remark || (dead.length ? tr("A ball can no longer reach any hole. Undo, or reset.") : "");
}

function show(/** @type {Wire.Replies["open-pack"]} */ front) {
  game = /** @type {Sokoban} */ (front);
  keys = remark = "";
  nameGame("sokoban", game?.game ?? 0);
  followBestsIn(game?.pack, drawBest);
  draw();
}

/** An address that names no game means an unfinished one, whatever was last in front. @param {Sokoban} front */
async function arrive(front) {
  const [pack, resumes] = [namedPack, mayResume && (!front || front.result)];
  [namedPack, mayResume] = [null, false];
  const opened = pack ? await attempt("open-pack", { kind: "sokoban", pack }) : null;
  if (opened && !opened.error) show(opened);
  else show(resumes ? (await attempt("resume-sokoban", {})).front : front);
}

listenForKeys(press);
onChoice((opened) => {
  show(opened);
  scrollTo(0, 0);
  $("#yard").focus({ preventScroll: true });
});
link.on("step", take);
link.on("heartbeat", ({ step }) => game && step !== game.step && refresh());
openGamePage("sokoban", arrive);
