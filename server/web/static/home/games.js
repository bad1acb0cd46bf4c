// The games under way: the user's own, and those to watch.

import { addressOf, playerAddress } from "../common/addresses.js";
import { $, element, setText } from "../common/dom.js";
import { deletableRow, GameList, isMyTurn, opponentIn } from "../common/games.js";
import { link } from "../common/link.js";
import { callAttention } from "../common/title.js";
import { words } from "../words/home.js";
import { refreshFinished } from "./search.js";

let olderOnMyTurn = [];
let hasOlder = false;

const mine = new GameList($("#mine"), words.home.noneUnderWay, "games", {
  makeRow: (game) => deletableRow(game, () => Promise.all([refreshMine(), refreshFinished()])),
  arrange: myTurnFirst,
});
const running = new GameList($("#running"), words.home.noneRunning, "watch", {
  arrange: (games) => [...fairly(games.filter((game) => !game.paused)), ...games.filter((game) => game.paused)],
});
const leftOut = $("#running").appendChild(element("p", { class: "muted", hidden: "" }));

/** Everyone's newest game comes before anyone's second, so that nobody can fill the rows on show. */
function fairly(games) {
  const counts = new Map();
  const turns = new Map();
  for (const game of games) {
    for (const name of game.players) counts.set(name, (counts.get(name) ?? 0) + 1);
    turns.set(game, Math.max(...game.players.map((name) => counts.get(name))));
  }
  return [...games].sort((one, other) => turns.get(one) - turns.get(other));
}

function myTurnFirst(games) {
  const older = olderOnMyTurn.filter((game) => game.number < games.at(-1)?.number);
  return [...games.filter(isMyTurn), ...older, ...games.filter((game) => !isMyTurn(game))];
}

export async function refreshRunning() {
  const names = (await running.refresh())?.left_out;
  if (!names || leftOut.names === names.join()) return;
  leftOut.names = names.join();
  leftOut.hidden = !names.length;
  const links = names.flatMap((name) => [" ", element("a", { href: playerAddress(name) }, name)]);
  leftOut.replaceChildren(words.home.moreGamesOf, ...links);
}

export async function refreshMine() {
  const reply = await mine.refresh();
  if (!reply || reply.error) return;
  hasOlder = reply.more;
  callToTurn(myTurnFirst(mine.games).filter(isMyTurn));
}

/** At the top of the page and in its title, since the list may be below the screen. */
function callToTurn([first, ...others]) {
  callAttention("turn", first && words.common.yourTurn);
  $("#turn").hidden = !first;
  if (!first) return;
  $("#turn").href = addressOf(first.kind, first.number);
  setText($("#turn"), words.home.turn(opponentIn(first), others.length));
}

/** A slow game may wait for the user behind hundreds of newer ones. */
export async function searchOlderGames() {
  const found = [];
  for (let before = hasOlder && mine.games.at(-1).number; before; ) {
    const { games = [], more } = await link.ask(`games before ${before}`);
    found.push(...games.filter(isMyTurn));
    before = more && games.at(-1).number;
  }
  const changes = found.length || olderOnMyTurn.length;
  olderOnMyTurn = found;
  if (changes) await refreshMine();
}

link.on("elsewhere", refreshMine);
