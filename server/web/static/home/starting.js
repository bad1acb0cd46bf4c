// The dialogs that begin a game of chess.

import { $, onSubmit } from "../common/dom.js";
import { link } from "../common/link.js";
import { speak } from "../common/messages.js";
import { addressOf, reasonOf } from "../common/words.js";
import { refreshLobby } from "./lobby.js";

// In quotes, so that no ending of it can be read as a guard.
const fromPosition = (fen) => (fen.trim() ? `fen "${fen.trim()}"` : "");

export function setUpStarting() {
  for (const opener of document.querySelectorAll("[data-opens]")) {
    opener.addEventListener("click", () => open(opener.dataset.opens));
  }
  onSubmit($("#solo form"), ({ rules, fen }) => start(`${rules} ${fromPosition(fen)}`));
  onSubmit($("#computer form"), ({ level, colour, rules }) => start(`computer ${level} ${colour} ${rules}`));
  onSubmit($("#challenge form"), challenge);
}

export function openChallenge(name) {
  const { opponent, minutes } = $("#challenge form").elements;
  opponent.value = name;
  open("challenge");
  minutes.focus();
}

function open(name) {
  $(`#${name} .problem`).replaceChildren();
  $(`#${name}`).showModal();
}

async function start(words) {
  const reply = await link.ask(`start ${words}`);
  if (reply.error) return reasonOf(reply);
  $("dialog[open]")?.close();
  location.assign(addressOf(reply.kind, reply.game));
}

async function challenge({ opponent, minutes, added, colour, rules, fen, rated = "" }) {
  const clock = minutes || Number(added) ? `${minutes || 0}+${added || 0}` : "";
  const reply = await link.ask(
    `challenge ${opponent.trim()} ${clock} ${colour} ${rated} ${rules} ${fromPosition(fen)}`,
  );
  if (reply.error) return reasonOf(reply);
  $("#challenge").close();
  speak(reply.lines[0]);
  await refreshLobby();
  $("#challenges").scrollIntoView({ block: "nearest" });
}
