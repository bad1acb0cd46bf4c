// Talk between the players, or among the spectators, and what to do about someone who is rude.

import { toggleBlock } from "../common/blocking.js";
import { $, onClick, onSubmit, setText } from "../common/dom.js";
import { field, openForm } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, isAsking, toast } from "../common/messages.js";
import { poll } from "../common/poll.js";
import { isOrganiser } from "../common/shell.js";
import { Transcript } from "../common/talk.js";
import { words } from "../words/chess.js";
import { reasonOf } from "../words/refusals.js";
import { otherThan } from "./position.js";

// An organiser may read the players' talk, but as a spectator gets no events for it.
const OVERHEAR_EVERY_MS = 3000;

const { blocking, common, talk: said } = words;

let game = null;
/** Null unless the game is between two people. */
let transcript = null;
let isBlocked = false;

const opponent = () => game.facts.side && game.facts.players[otherThan(game.facts.side)];

/** At each connection, once the game has caught up. */
export async function openTalk(shown) {
  game = shown;
  $("#talk").hidden = !game || game.solo || Boolean(game.facts.computer);
  if ($("#talk").hidden) {
    transcript = null;
    return;
  }
  if (transcript?.game !== game.number) transcript = new Transcript($("#said"), game.number, isOrganiser);
  setText($("#talk-title"), game.watching && !isOrganiser ? said.spectatorsTitle : said.title);
  $("#block").hidden = game.watching;
  const [kept, { muted }, { blocked }] = await Promise.all([transcript.load(), link.ask("player"), link.ask("block")]);
  if (kept.error || !transcript) return;
  drawBlock(Boolean(blocked?.includes(opponent())));
  $("#talk form").hidden = !kept.talk_on;
  setText($("#readers"), kept.talk_on ? said.readers(game.watching, kept.kept_days) : words.refusals["talk-off"]);
  setText($("#silenced"), muted ? words.refusals.muted(muted) : "");
}

function drawBlock(isNow) {
  isBlocked = isNow;
  setText($("#block"), isBlocked ? blocking.unblock : blocking.block);
}

function openReport() {
  const { number } = game;
  openForm("reporting", {
    title: said.reportTitle,
    about: said.reportAbout,
    fields: [field(said.reportText, { name: "text", maxlength: 400, autocomplete: "off" })],
    verb: said.report,
    async submit({ text }) {
      const reply = await link.ask(`report ${number} ${text}`);
      if (reply.error) return reasonOf(reply);
      toast(reply.has_organisers ? said.reported : said.reportedToNobody);
    },
  });
}

link.on("talk", ({ said: line }) => {
  transcript?.add(line);
  const outOfView = $("#said").getBoundingClientRect().bottom > innerHeight;
  if (outOfView && !isAsking()) toast(common.said(line.name, line.text));
});
poll(OVERHEAR_EVERY_MS, () => isOrganiser && game?.watching && transcript?.load());

// A mute can be lifted at any time with no event, so the field stays usable.
onSubmit($("#talk form"), async ({ text }) => {
  const reply = await attempt(`say ${text}`);
  setText($("#silenced"), reply.error?.reason === "muted" ? reasonOf(reply) : "");
  if (reply.error) return;
  transcript?.add(reply.said);
  $("#talk form").reset();
});
onClick("#report", openReport);
onClick("#block", async () => drawBlock(await toggleBlock(opponent(), isBlocked)));
