// Who is online, and the ladder.

import { addressOf } from "../common/addresses.js";
import { $, button, element, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { user } from "../common/shell.js";
import { words } from "../words/home.js";
import { openChallenge } from "./challenge.js";

const { home } = words;

const online = new List($("#online"), home.alone, ({ name, playing }) => {
  const attributes = { class: "small", "aria-label": home.challengeName(name) };
  const challenge = button(home.challenge, () => openChallenge(name), attributes);
  return row(name, playing && home.playing(playing), playing && addressOf("chess", playing), challenge);
});

const ladder = new List($("#ladder"), home.noRatings, (rung) => {
  const rating = element(
    "span",
    { class: "rating", title: rung.provisional && home.provisional },
    `${rung.rating}${rung.provisional ? "?" : ""}`,
  );
  const made = row(rung.name, home.ratedGames(rung.games), null, rating);
  made.prepend(element("span", { class: "place" }, rung.place));
  return made;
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
  const reply = await link.ask("top");
  if (!reply.error) ladder.show(reply.ladder);
}
