// Who is online, and the ladder.

import { $, button, element, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { user } from "../common/shell.js";
import { addressOf, counted } from "../common/words.js";
import { openChallenge } from "./starting.js";

const online = new List($("#online"), "Nobody else is here just now.", ({ name, playing }) => {
  const challenge = button("Challenge", () => openChallenge(name), {
    class: "small",
    "aria-label": `Challenge ${name}`,
  });
  return row(name, playing && `Playing game ${playing}`, playing && addressOf("chess", playing), challenge);
});

const ladder = new List($("#ladder"), "Nobody has a rating yet. Play a rated game to get one.", (rung) => {
  const rating = element(
    "span",
    { class: "rating", title: rung.provisional && "Provisional" },
    `${rung.rating}${rung.provisional ? "?" : ""}`,
  );
  const made = row(rung.name, counted(rung.games, "game"), null, rating);
  made.prepend(element("span", { class: "place" }, rung.place));
  return made;
});

export async function refreshOnline() {
  const reply = await link.ask("who");
  if (reply.error) return;
  const others = reply.online.filter(({ name }) => name !== user);
  online.show(others);
  setText($("#online-title"), `Online (${reply.count})`);
  if (!$("#challenge").open)
    $("#online-names").replaceChildren(...others.map(({ name }) => element("option", { value: name })));
}

export async function refreshLadder() {
  const reply = await link.ask("top");
  if (!reply.error) ladder.show(reply.ladder);
}
