// What is on record: open reports, the talk of a game, and the log.

import { addressOf } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { $, button, element, setText } from "../common/dom.js";
import { reasonOf, timeOf } from "../common/format.js";
import { closeRow, openDialog } from "../common/forms.js";
import { FeedList, row } from "../common/lists.js";
import { attempt } from "../common/messages.js";
import { Transcript } from "../common/talk.js";
import { callAttention } from "../common/title.js";
import { tr, trn } from "../common/words.js";
import { openPerson } from "../organising/person.js";

const details = (/** @type {string[]} */ ...parts) => isolated(parts.filter(Boolean).join(" · "));

/** @param {Wire.WordedLogLine} line */
function logRow({ deed, text, at_ms: atMs, game, game_label: title }) {
  // An announcement is prose, which has its own direction.
  const heading = deed === "announce" ? text : isolated(text);
  return row(heading, details(timeOf(atMs), title), game && addressOf("chess", game));
}

/** @param {Wire.WordedReport} report */
function reportRow({ game, game_label: title, by, text, at_ms: atMs }) {
  return row(
    tr("Game {game}: {about}", { game, about: text || isolated(title) }),
    details(text && title, tr("Reported by {name}, {time}", { name: by, time: timeOf(atMs) })),
    addressOf("chess", game),
    button(tr("Talk"), () => openTalk(game), { class: "small" }),
    button(tr("Close report"), () => attempt("close-reports", { game }), { class: "small" }),
  );
}

export function followRecords() {
  new FeedList($("#log"), tr("Nothing yet. Whatever teachers and organisers do is noted here."), logRow, "read-log", {
    itemsOf: ({ log }) => log,
    nextOf: ({ log, more }) => more && { before: log.at(-1).number },
  }).follow({});
  new FeedList($("#reports"), "", reportRow, "list-reports", {
    itemsOf: ({ reports }) => reports,
    nextOf: ({ page, more }) => more && { page: page + 1 },
    drawn: ({ reports, older }) => showCount(reports.length + older),
  }).follow({});
}

function showCount(/** @type {number} */ count) {
  const call = trn("{count} open report", "{count} open reports", { count });
  $("#reports").hidden = !count;
  setText($("#reports-title"), count > 1 ? call : tr("Reports"));
  callAttention("reports", count ? call : "");
}

/** With a button for each speaker, since muting one is what usually follows. @param {number} game */
export async function openTalk(game) {
  const lines = element("div", { class: "transcript", tabindex: 0 });
  const transcript = new Transcript(lines, game, true);
  const answer = await transcript.load();
  const speakers = [...new Set(answer.talk?.map(({ name }) => name))].map((name) =>
    button(tr("Mute or suspend {name}…", { name }), () => openPerson(name), { class: "small" }),
  );
  const silence =
    reasonOf(answer) ||
    trn("Nothing was said in the last {days} day.", "Nothing was said in the last {days} days.", {
      days: answer.kept_days,
    });
  openDialog(
    "transcript",
    tr("Talk in game {game}", { game }),
    speakers.length ? lines : element("p", { class: "muted" }, silence),
    element("div", { class: "row" }, ...speakers),
    closeRow({ autofocus: "" }),
  );
  transcript.scrollToEnd();
}
