// What is on record: open reports, the talk of a game, and the log.

import { addressOf } from "../common/addresses.js";
import { $, button, element } from "../common/dom.js";
import { closeRow, openDialog } from "../common/forms.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { attempt, dismiss } from "../common/messages.js";
import { Transcript } from "../common/talk.js";
import { callAttention } from "../common/title.js";
import { openPerson } from "../organising/person.js";
import { timeOf } from "../words/catalogue.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/room.js";

const { common, deeds, room: said } = words;

class Log extends List {
  async refresh() {
    const entries = [];
    let reply;
    do {
      reply = await link.ask(reply ? `log before ${entries.at(-1).number}` : "log");
      if (reply.error) return;
      entries.push(...reply.log);
    } while (reply.more && entries.length < this.shown);
    this.show(entries, reply.more);
  }

  async unfold() {
    await super.unfold();
    await this.refresh();
  }
}

const log = new Log($("#log"), said.emptyLog, (entry) => {
  const text = `${entry.organiser ?? said.removedOrganiser} ${(deeds[entry.deed] ?? deeds.other)(entry)}`;
  return row(text, timeOf(entry.at_ms), entry.game && addressOf("chess", entry.game));
});

const reports = new List($("#reports"), "", ({ game, title, by, text, at_ms: atMs }) => {
  const close = async () => {
    await attempt(`reports close ${game}`);
    dismiss(`report ${game}`);
    await refreshRecords();
  };
  const heading = `${common.game(game)}: ${text || title}`;
  const detail = [text && title, said.reportedBy(by, timeOf(atMs))].filter(Boolean).join(" · ");
  const talk = button(said.talk, () => openTalk(game, refreshRecords), { class: "small" });
  return row(heading, detail, addressOf("chess", game), talk, button(said.closeReport, close, { class: "small" }));
});

export async function refreshRecords() {
  const [reply] = await Promise.all([link.ask("reports"), log.refresh()]);
  if (reply.error) return;
  reports.show(reply.reports);
  $("#reports").hidden = !reply.reports.length;
  callAttention("reports", reply.reports.length && said.reportsCall(reply.reports.length));
}

/** With a button for each speaker, since muting one is what usually follows. */
export async function openTalk(game, changed) {
  const lines = element("div", { class: "transcript", tabindex: 0 });
  const transcript = new Transcript(lines, game, true);
  const reply = await transcript.load();
  const speakers = [...new Set(reply.talk?.map(({ name }) => name))].map((name) =>
    button(said.dealWith(name), () => openPerson(name, changed), { class: "small" }),
  );
  openDialog(
    "transcript",
    said.talkTitle(game),
    speakers.length ? lines : element("p", { class: "muted" }, reasonOf(reply) || said.silence(reply.kept_days)),
    element("div", { class: "row" }, ...speakers),
    closeRow({ autofocus: "" }),
  );
  transcript.scrollToEnd();
}
