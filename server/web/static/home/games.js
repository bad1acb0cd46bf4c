// The games under way: the user's own, and those to watch.

import { addressOf, playerAddress } from "../common/addresses.js";
import { $, element, setText } from "../common/dom.js";
import { deletableRow, GameList, gameRow } from "../common/games.js";
import { link } from "../common/link.js";
import { FeedList } from "../common/lists.js";
import { callAttention } from "../common/title.js";
import { tr, trn } from "../common/words.js";

/** A slow game may wait for the user behind hundreds of newer ones. @type {Wire.OwnGame[]} */
let olderOnMyTurn = [];
let followsOlder = false;

const isMyTurn = (/** @type {Wire.OwnGame} */ game) => Boolean(game.my_turn) && !game.paused;

export const mine = new GameList(
  $("#mine"),
  tr("No game is under way. Whatever you begin waits for you here."),
  {},
  {
    makeRow: deletableRow,
    arrange: myTurnFirst,
    drawn({ more }) {
      if (more && !followsOlder) link.follow("list-games", { my_turn: true }, showOlder);
      followsOlder ||= more;
      callToTurn(myTurnFirst(mine.items).filter(isMyTurn));
    },
  },
);

export const running = new FeedList($("#running"), tr("Nobody is playing just now."), gameRow, "list-running-games", {
  itemsOf: (reply) => reply.running_games,
  nextOf: ({ running_games: games, more }) => more && { before: games.at(-1).number },
  arrange: (games) => [...fairly(games.filter((game) => !game.paused)), ...games.filter((game) => game.paused)],
  drawn: ({ left_out: names }) => showLeftOut(names),
}).follow({});

const leftOut = $("#running").appendChild(element("p", { class: "muted", hidden: "" }));

/**
 * Everyone's newest game comes before anyone's second, so that nobody can fill the rows on show.
 * @param {Wire.GameEntry[]} games
 */
function fairly(games) {
  const counts = new Map();
  const turns = new Map();
  for (const game of games) {
    for (const name of game.players) counts.set(name, (counts.get(name) ?? 0) + 1);
    turns.set(game, Math.max(...game.players.map((name) => counts.get(name))));
  }
  return [...games].sort((one, other) => turns.get(one) - turns.get(other));
}

function showLeftOut(/** @type {string[]} */ names) {
  if (leftOut.dataset.names === names.join()) return;
  leftOut.dataset.names = names.join();
  leftOut.hidden = !names.length;
  const links = names.flatMap((name) => [" ", element("a", { href: playerAddress(name), dir: "auto" }, name)]);
  leftOut.replaceChildren(tr("These players have more games, which their own pages list:"), ...links);
}

function showOlder(/** @type {Wire.OwnGames} */ { games }) {
  olderOnMyTurn = games.filter(isMyTurn);
  mine.redraw();
}

function myTurnFirst(/** @type {Wire.OwnGame[]} */ games) {
  const older = olderOnMyTurn.filter((game) => game.number < games.at(-1)?.number);
  return [...games.filter(isMyTurn), ...older, ...games.filter((game) => !isMyTurn(game))];
}

/** At the top of the page and in its title, since the list may be below the screen. @param {Wire.OwnGame[]} games */
function callToTurn([first, ...others]) {
  callAttention("turn", first && tr("Your turn"));
  $("#turn").hidden = !first;
  if (!first) return;
  const values = { name: first.players[first.side === "white" ? 1 : 0], count: others.length };
  const text = others.length
    ? trn(
        "Your turn against {name}, and in {count} other game",
        "Your turn against {name}, and in {count} other games",
        values,
      )
    : tr("Your turn against {name}", values);
  $("#turn").href = addressOf(first.kind, first.number);
  setText($("#turn"), text);
}
