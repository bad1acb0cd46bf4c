// Talk between the players, or among the spectators.

import { $, element, onSubmit, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { appendAtMost, attempt, isAsking, toast } from "../common/messages.js";
import { words } from "../words/chess.js";

const MOST_KEPT = 200;

export function drawTalk(game) {
  $("#talk").hidden = !game || game.solo || Boolean(game.facts.computer);
  setText($("#talk-title"), game?.watching ? words.chess.spectatorsTalk : words.chess.talk);
}

function note({ name, text }) {
  const log = $("#said");
  appendAtMost(
    log,
    element("p", {}, element("strong", {}, element("bdi", {}, name)), " ", element("bdi", {}, text)),
    MOST_KEPT,
  );
  log.scrollTop = log.scrollHeight;
}

link.on("talk", ({ said }) => {
  note(said);
  const outOfView = $("#said").getBoundingClientRect().bottom > innerHeight;
  if (outOfView && !isAsking()) toast(words.common.said(said.name, said.text));
});

onSubmit($("#talk form"), async ({ text }) => {
  const { said } = await attempt(`say ${text}`);
  if (!said) return;
  note(said);
  $("#talk form").reset();
});
