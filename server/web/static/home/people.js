// Who is online, and the ladder.

import { addressOf, groupAddress, playerAddress } from "../common/addresses.js";
import { groupWord } from "../common/commands.js";
import { $, botMark, button, element, setText } from "../common/dom.js";
import { GroupChoice } from "../common/groups.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { recall, remember } from "../common/place.js";
import { user } from "../common/shell.js";
import { ratingText } from "../words/catalogue.js";
import { words } from "../words/home.js";
import { openChallenge } from "./challenge.js";
import { PagedList } from "./paged.js";

const { home } = words;

const challengeButton = (name) =>
  button(home.challenge, () => openChallenge(name), { class: "small", "aria-label": home.challengeName(name) });

const withMark = (name, isBot) => element("span", {}, name, isBot && botMark());

const bots = new List($("#bots"), "", ({ name, rating }) =>
  row(withMark(name, true), String(rating), playerAddress(name), challengeButton(name)),
);

const online = new List($("#online"), home.alone, ({ name, real_name: realName, playing, bot }) => {
  const game = { class: "small watch", href: addressOf("chess", playing), title: home.playing(playing) };
  return row(
    withMark(name, bot),
    realName,
    playerAddress(name),
    playing && element("a", game, home.watch),
    challengeButton(name),
  );
});

const moreBots = noteIn("#bots");
const moreOnline = noteIn("#online");
const ladder = new PagedList($("#ladder"), home.noRatings, ladderRow, refreshLadder);

function noteIn(card) {
  return $(card).appendChild(element("p", { class: "muted", hidden: "" }));
}

function ladderRow(entry) {
  const rating = element("span", { class: "rating", title: entry.provisional && home.provisional }, ratingText(entry));
  const detail = [entry.real_name, home.ratedGames(entry.games)].filter(Boolean).join(" · ");
  const made = row(withMark(entry.name, entry.bot), detail, playerAddress(entry.name), rating);
  made.prepend(element("span", { class: "place" }, entry.place));
  return made;
}

const group = new GroupChoice($("#ladder-group"), recall("ladder"), () => {
  remember("ladder", group.name);
  refreshLadder();
});

const withoutBots = $("#ladder-bots input");
withoutBots.checked = Boolean(localStorage.getItem("without bots"));
withoutBots.addEventListener("change", () => {
  localStorage.setItem("without bots", withoutBots.checked ? "yes" : "");
  refreshLadder();
});

export async function refreshOnline() {
  const [reply, { online_bots: onlineBots, more: hasMoreBots }] = await Promise.all([
    link.ask("who"),
    link.ask("bots"),
  ]);
  if (reply.error || !onlineBots) return;
  const otherBots = onlineBots.filter(({ name }) => name !== user);
  bots.show(otherBots);
  $("#bots").hidden = !otherBots.length;
  const others = reply.online.filter(({ name }) => name !== user);
  online.show(others);
  setText(moreBots, home.moreBots(onlineBots.length));
  moreBots.hidden = !hasMoreBots;
  setText(moreOnline, home.moreOnline(reply.online.length));
  moreOnline.hidden = !reply.more;
  setText($("#online-title"), home.onlineCount(reply.count));
  if (!$("#challenge").open)
    $("#online-names").replaceChildren(...others.map(({ name }) => element("option", { value: name })));
}

export async function refreshLadder() {
  const { name } = group;
  const command = `ladder ${groupWord(name)} ${withoutBots.checked ? "-bots" : ""}`;
  const reply = await link.ask(command);
  if (reply.error?.reason === "no-such-group") {
    group.name = "";
    return refreshLadder();
  }
  if (reply.error) return;
  const pageOf = ({ ladder: entries, places_after: after }) => ({ items: entries, after });
  // The first page ends with the user's own place if that is lower, and a later page has that again.
  const first = { ...pageOf(reply), items: reply.ladder.slice(0, reply.places_after) };
  await ladder.showFrom(first, async (after) => pageOf(await link.ask(`${command} after ${after}`)));
  group.offer(reply.groups);
  $("#ladder-group").hidden = !reply.groups.length;
  $("#ladder-file").hidden = !reply.ladder.length;
  $("#ladder-bots").hidden = !withoutBots.checked && !reply.ladder.some(({ bot }) => bot);
  const file = new URL(groupAddress("/ladder.csv", name), location);
  if (withoutBots.checked) file.searchParams.set("bots", 0);
  $("#ladder-file").href = file.pathname + file.search;
}
