// Who is online, and the ladder.

import { addressOf, groupAddress, playerAddress } from "../common/addresses.js";
import { $, botMark, button, element, setText } from "../common/dom.js";
import { ratingText } from "../common/format.js";
import { detailLine } from "../common/games.js";
import { GroupChoice } from "../common/groups.js";
import { link } from "../common/link.js";
import { FeedList, List, row } from "../common/lists.js";
import { recall, remember } from "../common/place.js";
import { user } from "../common/shell.js";
import { tr, trn } from "../common/words.js";
import { openChallenge } from "./challenge.js";

const challengeButton = (/** @type {string} */ name) =>
  button(tr("Challenge"), () => openChallenge(name), {
    class: "small",
    "aria-label": tr("Challenge {name}", { name }),
  });

/** @param {string} name @param {boolean} isBot */
const withMark = (name, isBot) => element("span", {}, element("bdi", {}, name), isBot && botMark());

const bots = new List($("#bots"), "", (/** @type {Wire.OnlineBot} */ { name, rating }) =>
  row(withMark(name, true), String(rating), playerAddress(name), challengeButton(name)),
);

const online = new List($("#online"), tr("Nobody else is here just now."), (/** @type {Wire.OnlineUser} */ person) => {
  const { name, playing: game } = person;
  const watch = { class: "small watch", href: addressOf("chess", game), title: tr("Playing game {game}", { game }) };
  const beside = [game && element("a", watch, tr("Watch")), challengeButton(name)];
  return row(withMark(name, person.bot), person.real_name, playerAddress(name), ...beside);
});

const [moreBots, moreOnline] = ["#bots", "#online"].map((card) =>
  $(card).appendChild(element("p", { class: "muted", hidden: "" })),
);

link.follow("list-online", {}, (reply) => {
  const others = reply.online.filter(({ name }) => name !== user);
  online.show(others);
  const count = reply.online.length;
  setText(
    moreOnline,
    trn(
      "Only the first {count} is listed. You can challenge anyone by their id.",
      "Only the first {count} are listed. You can challenge anyone by their id.",
      { count },
    ),
  );
  moreOnline.hidden = !reply.more;
  setText($("#online-title"), tr("Online ({count})", { count: reply.count }));
  if (!($("#challenge").open && $("#online-names").children.length))
    $("#online-names").replaceChildren(...others.map(({ name }) => element("option", { value: name })));
});

link.follow("list-bots", {}, ({ online_bots: all, more }) => {
  const others = all.filter(({ name }) => name !== user);
  bots.show(others);
  $("#bots").hidden = !others.length;
  setText(
    moreBots,
    trn("Only the first {count} bot is listed.", "Only the first {count} bots are listed.", { count: all.length }),
  );
  moreBots.hidden = !more;
});

const group = new GroupChoice($("#ladder-group"), recall("ladder"), followLadder);
const withoutBots = $("#ladder-bots input");
withoutBots.checked = Boolean(localStorage.getItem("without bots"));
withoutBots.addEventListener("change", () => {
  localStorage.setItem("without bots", withoutBots.checked ? "yes" : "");
  followLadder();
});

/** @type {string[]} */
let groupNames = [];

link.follow("list-ladder-groups", {}, ({ groups }) => {
  groupNames = groups;
  group.offer(groups);
  $("#ladder-group").hidden = !groups.length;
});

export const ladder = new FeedList(
  $("#ladder"),
  tr("Nobody has a rating yet. Play a rated game to get one."),
  ladderRow,
  "read-ladder",
  {
    itemsOf: (reply) => reply.ladder,
    nextOf: ({ places_after: after }) => after && { after },
    drawn({ ladder: places }) {
      $("#ladder-file").hidden = !places.length;
      $("#ladder-bots").hidden = !withoutBots.checked && !places.some(({ bot }) => bot);
    },
    refused({ error }) {
      if (error.reason !== "no-such-group") return;
      group.name = "";
      group.offer(groupNames);
      followLadder();
    },
  },
);

function ladderRow(/** @type {Wire.LadderPlace} */ entry) {
  const rating = element("span", { class: "rating", title: entry.provisional && tr("Provisional") }, ratingText(entry));
  const detail = detailLine([entry.real_name, trn("{count} game", "{count} games", { count: entry.games })]);
  const made = row(withMark(entry.name, entry.bot), detail, playerAddress(entry.name), rating);
  made.prepend(element("span", { class: "place" }, entry.place));
  return made;
}

function followLadder() {
  remember("ladder", group.name);
  ladder.follow({ group: group.name || null, bots: !withoutBots.checked });
  const file = new URL(groupAddress("/ladder.csv", group.name), location.href);
  if (withoutBots.checked) file.searchParams.set("bots", "0");
  $("#ladder-file").href = file.pathname + file.search;
}

followLadder();
