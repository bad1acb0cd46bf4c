// Who is online, and the ladder.

import { addressOf, groupAddress, playerAddress } from "../common/addresses.js";
import { groupWord } from "../common/commands.js";
import { $, button, element, setText } from "../common/dom.js";
import { GroupChoice } from "../common/groups.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { recall, remember } from "../common/place.js";
import { user } from "../common/shell.js";
import { ratingText } from "../words/catalogue.js";
import { words } from "../words/home.js";
import { openChallenge } from "./challenge.js";

const { home } = words;

const online = new List($("#online"), home.alone, ({ name, real_name: realName, playing }) => {
  const attributes = { class: "small", "aria-label": home.challengeName(name) };
  const challenge = button(home.challenge, () => openChallenge(name), attributes);
  const game = { class: "small watch", href: addressOf("chess", playing), title: home.playing(playing) };
  return row(name, realName, playerAddress(name), playing && element("a", game, home.watch), challenge);
});

const ladder = new List($("#ladder"), home.noRatings, (rung) => {
  const rating = element("span", { class: "rating", title: rung.provisional && home.provisional }, ratingText(rung));
  const detail = [rung.real_name, home.ratedGames(rung.games)].filter(Boolean).join(" · ");
  const made = row(rung.name, detail, playerAddress(rung.name), rating);
  made.prepend(element("span", { class: "place" }, rung.place));
  return made;
});

const group = new GroupChoice($("#ladder-group"), recall("ladder"), () => {
  remember("ladder", group.name);
  refreshLadder();
});

export async function refreshOnline() {
  const reply = await link.ask("who");
  if (reply.error) return;
  const others = reply.online.filter(({ name }) => name !== user);
  online.show(others);
  setText($("#online-title"), home.onlineCount(reply.count));
  if (!$("#challenge").open)
    $("#online-names").replaceChildren(...others.map(({ name }) => element("option", { value: name })));
}

export async function refreshLadder() {
  const { name } = group;
  const reply = await link.ask(`ladder ${groupWord(name)}`);
  if (reply.error?.reason === "no-such-group") {
    group.name = "";
    return refreshLadder();
  }
  if (reply.error) return;
  ladder.show(reply.ladder);
  group.offer(reply.groups);
  $("#ladder-group").hidden = !reply.groups.length;
  $("#ladder-file").hidden = !reply.ladder.length;
  $("#ladder-file").href = groupAddress("/ladder.csv", name);
}
