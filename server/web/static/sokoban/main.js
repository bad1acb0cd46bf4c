// The Sokoban page. One line of keys is on its way at a time, and those pressed meanwhile make up the next.

import { $, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { speak } from "../common/messages.js";
import { nameGame, openGamePage } from "../common/shell.js";
import { capitalised, reasonOf } from "../common/words.js";
import { listenForKeys } from "./controls.js";
import { MapView } from "./map.js";
import { onChoice, refreshBests, refreshPacks, score } from "./packs.js";

const MOST_KEYS_AHEAD = 20;
const CLEARED_SHOWN_MS = 900;
const SAMPLE = ["#######", "#     #", "# Po O#", "#     #", "#######"];

const map = new MapView($("#map"));
let game = null;
let keys = "";
let sending = false;
let celebration = null;

function press(key) {
  if (!game || game.result || celebration || keys.length >= MOST_KEYS_AHEAD) return;
  keys += key;
  if (!sending) send();
}

async function send() {
  sending = true;
  while (keys && game) {
    const line = `${keys} @${game.game}:${game.step}`;
    keys = "";
    const reply = await link.ask(line);
    if (reply.error) {
      await refresh();
      setText($("#news"), reasonOf(reply));
    } else take(reply);
  }
  sending = false;
}

async function refresh() {
  keys = "";
  take(await link.ask("board"));
}

function take(message) {
  if (!game || message.game !== game.game || !(message.map || message.result)) return;
  game = { ...game, cleared: null, ...message };
  if (game.cleared) celebrate(game.cleared);
  else if (!celebration) draw();
  if (message.map && !game.cleared && !game.warnings.length) speak(`At ${game.player.join(", ")}.`);
}

/** The cleared stage stays for a moment, and keys that were meant for it are dropped. */
function celebrate(cleared) {
  keys = "";
  map.draw(cleared.map);
  setText($("#counts"), score(cleared));
  setText($("#news"), news());
  $("#yard").classList.add("cleared");
  clearTimeout(celebration);
  celebration = setTimeout(draw, CLEARED_SHOWN_MS);
  refreshBests();
}

function draw() {
  clearTimeout(celebration);
  celebration = null;
  map.draw(game?.map ?? SAMPLE, { onHole: game?.on_hole, stuck: game?.stuck });
  $("#yard").classList.toggle("cleared", game?.result === "solved");
  $("#yard").classList.toggle("idle", !game);
  $("#controls").hidden = !game || Boolean(game.result);
  setText($("#title"), game?.stage ?? "Sokoban");
  setText(
    $("#whereabouts"),
    game ? `Level ${game.level} of ${game.levels} in ${game.pack}` : "Push every ball into a hole.",
  );
  setText($("#counts"), game ? score(game) : "");
  setText($("#map-text"), game?.map.join("\n") ?? "");
  setText($("#news"), news());
  document.title = `${game ? `${game.stage} · ` : ""}Sokoban · Adjourn`;
}

function news() {
  if (!game) return "Choose a pack, and start.";
  const cleared = game.cleared ? `You cleared ${game.cleared.stage} in ${score(game.cleared)}. ` : "";
  if (game.result) return `${cleared}${capitalised(game.result)} ${game.reason}`;
  if (cleared) return cleared;
  if (game.warnings.length) return `${capitalised(game.warnings.at(-1))}.`;
  return game.stuck.length ? "A ball is in a corner for good. Undo, or reset." : "";
}

function show(message) {
  game = message;
  keys = "";
  draw();
}

listenForKeys(press);
onChoice((reply) => {
  nameGame("sokoban", reply.game);
  show(reply);
  $("#yard").focus();
});
link.on("step", take);
link.on("heartbeat", ({ step }) => game && step !== game.step && refresh());
openGamePage("sokoban", (greeting) => {
  show(greeting);
  refreshPacks(greeting?.pack);
  refreshBests();
});
