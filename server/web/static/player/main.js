// A player's page: their rating, record and games. With no id in the address, it is the user's own.

import { addressOf, playerAddress } from "../common/addresses.js";
import { toggleBlock } from "../common/blocking.js";
import { idWords } from "../common/commands.js";
import { $, button, element, onClick, setText } from "../common/dom.js";
import { outcomeBadge } from "../common/games.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { recall, remember, returnToPlace } from "../common/place.js";
import { isOrganiser, openPage, user } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { dayOf, signed } from "../words/catalogue.js";
import { words } from "../words/player.js";
import { reasonOf } from "../words/refusals.js";
import { RatingChart } from "./chart.js";

const { blocking, common, player: said } = words;
const named = new URLSearchParams(location.search).get("id")?.trim();

let shown = null;
let isBlocked = false;

class PlayedGames extends List {
  async unfold() {
    await super.unfold();
    remember("rows", this.shown);
    await refresh();
  }
}

const chart = new RatingChart($("#chart"), $("#pointed"));
const games = new PlayedGames($("#games"), said.noGames, gameRow);
const blocks = new List($("#blocked"), "", (id) => {
  const unblock = button(blocking.unblock, () => toggleBlock(id, true).then(refresh), { class: "small" });
  return row(id, null, playerAddress(id), unblock);
});

function gameRow({ game, kind, side, result, started_ms: startedMs, rating_change: change, ...players }) {
  const opponent = players[side === "white" ? "black" : "white"];
  const detail = [said.as(side), dayOf(startedMs), common.game(game)].join(" · ");
  const gain = change && element("span", { class: "gain muted" }, signed(change.after - change.before));
  const badge = result ? outcomeBadge(result, side) : element("span", { class: "badge plain" }, said.unfinished);
  return row(words.games.against(opponent), detail, addressOf(kind, game), gain, badge);
}

/** With as many games as the list has room for. */
async function askPlayer(id) {
  if (/\s/.test(id)) return { error: { reason: "no-such-id", name: id } };
  const player = await link.ask(`player ${idWords(id)}`);
  while (player.more && player.games.length < games.shown) {
    const older = await link.ask(`player ${idWords(id)} before ${player.games.at(-1).game}`);
    if (older.error) break;
    Object.assign(player, { games: [...player.games, ...older.games], more: older.more });
  }
  return player;
}

async function refresh() {
  const [player, { blocked = [] }] = await Promise.all([askPlayer(named || user), link.ask("block")]);
  setText($("#problem"), reasonOf(player));
  $("#player").hidden = Boolean(player.error);
  if (player.error) return;
  shown = player.id;
  isBlocked = blocked.includes(shown);
  drawHeading(player);
  for (const [outcome, count] of Object.entries(player.record)) setText($(`#${outcome}`), String(count));
  chart.show(player.rating_history);
  setText($("#chart-title"), player.rating_history_full ? said.latest(player.rating_history.length) : said.history);
  $("#unrated").hidden = player.rating_history.length > 0;
  games.show(player.games, player.more);
  blocks.show(blocked);
  $("#blocked").hidden = shown !== user || !blocked.length;
  returnToPlace();
}

function drawHeading({ id, real_name: realName, role, online, groups, muted, suspended, rating, provisional }) {
  const about = [
    realName && id,
    online ? said.online : said.away,
    role === "organiser" && said.organiser,
    role === "bot" && said.bot,
    ...groups,
    muted && said.muted(muted),
    suspended && said.suspended(suspended),
  ];
  setTitle(id);
  setText($("#name"), realName ?? id);
  setText($("#about"), about.filter(Boolean).join(" · "));
  setText($("#rating"), String(rating));
  setText($("#rating-label"), provisional ? said.provisional : said.rating);
  setText($("#block"), isBlocked ? blocking.unblock : blocking.block);
  $("#block").hidden = id === user;
  $("#challenge").hidden = id === user || isBlocked;
  $("#challenge").href = `/?${new URLSearchParams({ challenge: id })}`;
  $("#edit").hidden = !isOrganiser;
}

games.shown = recall("rows") ?? games.shown;
onClick("#block", () => toggleBlock(shown, isBlocked).then(refresh));
onClick("#edit", async () => (await import("../organising/person.js")).openPerson(shown, refresh));
link.on("greeting", refresh);
link.game = 0;
openPage();
