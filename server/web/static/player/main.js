// A player's page: their rating, record and games. With no id in the address, it is the user's own.

import { addressOf, playerAddress } from "../common/addresses.js";
import { toggleBlock } from "../common/blocking.js";
import { $, button, element, fill, onClick, setText } from "../common/dom.js";
import { dayOf, reasonOf, signed, timeOf } from "../common/format.js";
import { detailLine, numbered, outcomeBadge } from "../common/games.js";
import { link } from "../common/link.js";
import { FeedList, List, row } from "../common/lists.js";
import { returnToPlace } from "../common/place.js";
import { isOrganiser, isStaff, openPage, user } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr, trn } from "../common/words.js";
import { RatingChart } from "./chart.js";
import { followRecord } from "./record.js";

const named = { id: new URLSearchParams(location.search).get("id")?.trim() ?? "" };

/** @type {Wire.PlayerProfile} */
let player = null;
/** @type {string[]} */
let blocked = [];
let followsRecord = false;

const chart = new RatingChart($("#chart"), $("#pointed"));
const blocks = new List($("#blocked"), "", (/** @type {string} */ id) => {
  const unblock = button(tr("Unblock"), () => toggleBlock(id, true), { class: "small" });
  return row(id, null, playerAddress(id), unblock);
});

/** @param {Wire.PlayerProfile} found @param {string} problem */
function showPlayer(found, problem = "") {
  player = found;
  setText($("#problem"), problem);
  $("#player").hidden = !player;
  if (!player) return;
  drawHeading();
  if (followsRecord || !(isStaff || player.id === user)) return;
  followsRecord = true;
  followRecord(player.id, gameRow);
}

link.follow("list-blocked", {}, (reply) => {
  blocked = reply.blocked;
  if (player) drawHeading();
});
link.follow("read-player", named, showPlayer, (answer) => showPlayer(null, reasonOf(answer)));

new FeedList($("#games"), tr("None yet."), gameRow, "list-players-games", {
  itemsOf: ({ games }) => games,
  nextOf: ({ games, more }) => more && { before: games.at(-1).game },
  drawn({ record, rating_history: points, rating_history_full: isCut }) {
    for (const [outcome, count] of Object.entries(record)) setText($(`#${outcome}`), String(count));
    chart.show(points);
    const latest = trn("Rating over the last {count} rated game", "Rating over the last {count} rated games", {
      count: points.length,
    });
    setText($("#chart-title"), isCut ? latest : tr("Rating over time"));
    $("#unrated").hidden = points.length > 0;
    returnToPlace();
  },
}).follow(named);

function gameRow(/** @type {Wire.PlayersGame} */ played) {
  const { game, side, result, rating_change: change } = played;
  const colour = side === "white" ? tr("As White") : tr("As Black");
  const detail = detailLine([colour, ...played.details, dayOf(played.started_ms), numbered(game)]);
  const gain = change && element("span", { class: "gain muted" }, signed(change.after - change.before));
  const badge = result ? outcomeBadge(result, side) : element("span", { class: "badge plain" }, tr("Unfinished"));
  return row(played.heading, detail, addressOf(played.kind, game), gain, badge);
}

function drawHeading() {
  const { id, real_name: realName, role, muted, suspended } = player;
  const isBlocked = blocked.includes(id);
  const about = [
    realName && id,
    player.online ? tr("online") : tr("away"),
    role === "organiser" && tr("organiser"),
    role === "teacher" && tr("teacher"),
    role === "bot" && tr("bot"),
    ...player.groups,
    muted && (muted.until_ms ? tr("muted until {time}", { time: timeOf(muted.until_ms) }) : tr("muted")),
    suspended &&
      (suspended.until_ms ? tr("suspended until {time}", { time: timeOf(suspended.until_ms) }) : tr("suspended")),
  ];
  setTitle(id);
  setText($("#name"), realName ?? id);
  fill($("#about"), detailLine(about));
  setText($("#rating"), String(player.rating));
  setText($("#rating-label"), player.provisional ? tr("Provisional rating") : tr("Rating"));
  setText($("#block"), isBlocked ? tr("Unblock") : tr("Block"));
  $("#block").hidden = id === user;
  $("#challenge").hidden = id === user || isBlocked;
  $("#challenge").href = `/?${new URLSearchParams({ challenge: id })}`;
  $("#edit").hidden = !(isOrganiser || (isStaff && player.groups.length && id !== user)); // a teacher is told only their own
  blocks.show(blocked);
  $("#blocked").hidden = id !== user || !blocked.length;
}

onClick("#block", () => toggleBlock(player.id, blocked.includes(player.id)));
onClick("#edit", async () => (await import("../organising/person.js")).openPerson(player.id));
link.game = 0;
openPage();
