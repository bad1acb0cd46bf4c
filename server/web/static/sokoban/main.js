// The Sokoban page. One line of keys is on its way at a time, and those pressed meanwhile make up the next.

import { takeFromAddress } from "../common/addresses.js";
import { quoted } from "../common/commands.js";
import { $, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { attempt, speak } from "../common/messages.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/sokoban.js";
import { bestOf, refreshBests } from "./bests.js";
import { listenForKeys } from "./controls.js";
import { MapView } from "./map.js";
import { onChoice, refreshPacks, refreshUnfinished } from "./packs.js";

const MOST_KEYS_AHEAD = 20;
const CLEARED_SHOWN_MS = 900;
const SAMPLE = ["#######", "#     #", "# Po O#", "#     #", "#######"];

const { sokoban } = words;
const map = new MapView($("#map"));
let game = null;
let keys = "";
let sending = false;
let celebration = null;
let namedPack = takeFromAddress("pack");
let mayResume = !new URLSearchParams(location.search).get("game");

function press(key) {
  if (!game || game.result || celebration || keys.length >= MOST_KEYS_AHEAD) return;
  keys += key;
  if (!sending) send();
}

async function send() {
  sending = true;
  while (keys && game) {
    const sent = keys;
    keys = "";
    const reply = await link.ask(`${sent} @${game.game}:${game.step}`);
    if (reply.error) {
      await refresh();
      setText($("#news"), reasonOf(reply));
    } else take(reply, sent);
  }
  sending = false;
}

async function refresh() {
  keys = "";
  take(await link.ask("board"));
}

/** `sent` holds the keys that led to it, if they were pressed here. */
function take(message, sent = "") {
  if (!game || message.game !== game.game || !(message.map || message.result)) return;
  const [best, { step }] = [bestOf(game), game];
  game = { ...game, cleared: null, ...message };
  game.inVain = game.step === step && sokoban.inVain[sent.at(-1)];
  game.wasReset = sent.endsWith("r");
  game.isNewBest = game.cleared && best && (game.cleared.turns < best.turns || game.cleared.pushes < best.pushes);
  if (game.cleared) celebrate(game.cleared);
  else if (!celebration) draw();
  if (game.result) refreshUnfinished();
  if (message.map && !game.cleared && !game.inVain) speak(sokoban.at(game.player));
}

/** The cleared stage stays for a moment, and keys that were meant for it are dropped. */
function celebrate(cleared) {
  keys = "";
  map.draw(cleared.map);
  setText($("#counts"), sokoban.score(cleared));
  setText($("#news"), news());
  $("#yard").classList.add("cleared");
  clearTimeout(celebration);
  celebration = setTimeout(draw, CLEARED_SHOWN_MS);
  showBests();
}

function draw() {
  clearTimeout(celebration);
  celebration = null;
  map.draw(game?.map ?? SAMPLE, { onHole: game?.on_hole, stuck: game?.dead });
  $("#yard").classList.toggle("cleared", game?.result === "solved");
  $("#page").classList.toggle("idle", !game);
  $("#controls").hidden = !game || Boolean(game.result);
  setText($("#title"), game?.stage ?? words.shell.sokoban);
  setText($("#whereabouts"), game ? sokoban.whereabouts(game) : sokoban.aim);
  setText($("#counts"), game ? sokoban.score(game) : "");
  setText($("#map-text"), game?.map.join("\n") ?? "");
  setText($("#news"), news());
  setTitle([game?.stage, words.shell.sokoban].filter(Boolean).join(" · "));
  drawBest();
}

function drawBest() {
  const best = game && bestOf(game);
  setText($("#best"), best ? sokoban.best(best) : "");
}

async function showBests() {
  await refreshBests(game?.pack);
  if (!celebration) drawBest();
}

function news() {
  if (!game) return sokoban.invitation;
  const { cleared, isNewBest, result, inVain, wasReset, dead } = game;
  const feats = [
    cleared && sokoban.cleared(cleared),
    isNewBest && sokoban.newBest,
    sokoban.results[result]?.(game.pack),
  ];
  const hint = inVain || (wasReset && sokoban.wasReset) || (dead.length ? sokoban.stuck : "");
  return feats.filter(Boolean).join(" ") || hint;
}

function show(message) {
  game = message;
  keys = "";
  draw();
  showBests();
}

/** Homework's link names a pack. Resolves with its game, or with null. */
async function openNamedPack() {
  const pack = namedPack;
  namedPack = null;
  const reply = pack && (await attempt(`homework ${quoted(pack)}`));
  if (!reply?.map || reply.error) return null;
  nameGame("sokoban", reply.game);
  return reply;
}

/** Another kind of game has been in front since, so the latest unfinished one comes back. */
async function arrive(inFront) {
  const greeting = (await openNamedPack()) ?? inFront;
  const resumes = mayResume && !greeting;
  mayResume = false;
  if (!resumes) show(greeting);
  const [latest] = await refreshUnfinished();
  if (resumes && latest) {
    link.game = latest.number;
    return link.connect();
  }
  if (resumes) show(null);
  await refreshPacks(greeting?.pack);
}

listenForKeys(press);
onChoice((reply) => {
  nameGame("sokoban", reply.game);
  show(reply);
  scrollTo(0, 0);
  $("#yard").focus({ preventScroll: true });
});
link.on("step", take);
link.on("heartbeat", ({ step }) => game && step !== game.step && refresh());
openGamePage("sokoban", arrive);
