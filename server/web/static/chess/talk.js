// Talk between the players, or among the spectators, and what to do about someone who is rude.
// It is fetched for the first game between two people.

import { otherThan } from "../board/position.js";
import { $, finishSyllable, onClick, onSubmit, setText } from "../common/dom.js";
import { reasonOf, short, timeOf } from "../common/format.js";
import { link } from "../common/link.js";
import { attempt, isAsking, toast } from "../common/messages.js";
import { isStaff } from "../common/shell.js";
import { Transcript } from "../common/talk.js";
import { tr, trn } from "../common/words.js";

/** @type {import("./game.js").Game} */
let game = null;
/** Null unless the game is between two people. @type {Transcript} */
let transcript = null;
/** Staff may read the players' talk, but as a spectator gets no events for it. @type {{ stop(): unknown }} */
let overheard = null;
/** @type {{ stop(): unknown }} */
let setting = null;
let isBlocked = false;

const opponent = () => game.facts.side && game.facts.players[otherThan(game.facts.side)];

/** At each connection, once the game has caught up. @param {typeof game} shown */
export async function openTalk(shown) {
  game = shown;
  overheard?.stop();
  setting?.stop();
  overheard = setting = null;
  $("#talk").hidden = !game || game.solo || Boolean(game.facts.computer);
  if ($("#talk").hidden) {
    transcript = null;
    return;
  }
  const { number, watching } = game;
  if (transcript?.game !== number) transcript = new Transcript($("#said"), number, isStaff);
  if (watching && isStaff) overheard = link.follow("read-talk", { game: number }, (talk) => transcript.show(talk));
  setText($("#talk-title"), watching ? tr("Spectators' talk") : tr("Talk"));
  $("#block").hidden = watching;
  setting = link.follow("show-talk-setting", {}, ({ talk_on: isOn, kept_days: days }) => {
    $("#talk form").hidden = !isOn;
    setText($("#readers"), isOn ? readers(watching, days) : tr("Talk is switched off on this server."));
  });
  const [kept, { muted }, list] = await Promise.all([
    transcript.load(),
    link.request("read-player", {}),
    watching ? null : link.request("list-blocked", {}),
  ]);
  if (kept.error || !transcript) return;
  drawBlock(Boolean(list?.blocked?.includes(opponent())));
  const until =
    muted?.until_ms && tr("A teacher or organiser has muted you until {time}.", { time: timeOf(muted.until_ms) });
  setText($("#silenced"), muted ? until || tr("A teacher or organiser has muted you.") : "");
}

// A forgotten player's lines have gone, and so has their name from the rest.
link.on("renamed", () => {
  transcript = null;
  openTalk(game);
});

/** @param {boolean} watching @param {number} days */
function readers(watching, days) {
  const who = watching
    ? tr("Spectators, teachers and organisers can read what you say.")
    : tr("Your opponent, teachers and organisers can read what you say.");
  return `${who} ${trn("It is kept for {days} day.", "It is kept for {days} days.", { days })}`;
}

/** @param {boolean} isNow */
function drawBlock(isNow) {
  isBlocked = isNow;
  setText($("#block"), isBlocked ? tr("Unblock") : tr("Block"));
}

async function openReport() {
  const { number } = game;
  const { field, openForm } = await import("../common/forms.js");
  openForm("reporting", {
    title: tr("Report this game"),
    about: tr("The teachers and organisers are asked to look at the game and its talk. They see who asked."),
    fields: [field(tr("What is wrong? (optional)"), { name: "text", maxlength: 400, autocomplete: "off" })],
    verb: tr("Report"),
    async submit({ text }) {
      const reply = await link.request("report", { game: number, text });
      if (reply.error) return reasonOf(reply);
      if (reply.has_organisers) toast(tr("The teachers and organisers are told."));
      else toast(tr("The report is kept, but this server has no organiser yet."));
    },
  });
}

link.on("talk", ({ said }) => {
  if (!overheard) transcript?.add(said);
  const outOfView = $("#said").getBoundingClientRect().bottom > innerHeight;
  if (outOfView && !isAsking()) toast(`${short(said.name)}: ${short(said.text, 64)}`);
});

// A mute can be lifted at any time with no event, so the field stays usable.
onSubmit($("#talk form"), async ({ text }) => {
  const field = $("#talk input");
  field.value = ""; // now, since a later change would break up a syllable that is being typed
  const reply = await attempt("say", { game: game.number, text });
  setText($("#silenced"), reply.error?.reason === "muted" ? reasonOf(reply) : "");
  if (reply.error) {
    finishSyllable();
    field.value = text + field.value;
  } else if (!overheard) transcript?.add(reply.said);
});
onClick("#report", openReport);
onClick("#block", async () => {
  const { toggleBlock } = await import("../common/blocking.js");
  drawBlock(await toggleBlock(opponent(), isBlocked));
});
