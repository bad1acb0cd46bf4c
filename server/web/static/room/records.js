// What is on record: open reports, the talk of a game, and the log.

import { addressOf } from "../common/addresses.js";
import { $, button, element, setText } from "../common/dom.js";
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

/** What `command` lists in its field of the same name. `nextPage` gives the words that follow so many pages. */
class Paged extends List {
  constructor(command, nextPage, whenEmpty, makeRow) {
    super($(`#${command}`), whenEmpty, makeRow);
    Object.assign(this, { command, nextPage });
  }

  /** Resolves with the first page. */
  async refresh() {
    const [pages, items] = [[], []];
    do {
      pages.push(await link.ask(`${this.command} ${pages.length ? this.nextPage(items, pages.length) : ""}`));
      if (pages.at(-1).error) return null;
      items.push(...pages.at(-1)[this.command]);
    } while (pages.at(-1).more && items.length < this.shown);
    this.show(items, pages.at(-1).more);
    return pages[0];
  }

  async unfold() {
    await super.unfold();
    await this.refresh();
  }
}

const olderEntries = (entries) => `before ${entries.at(-1).number}`;
const olderReports = (_, pages) => `page ${pages + 1}`;

const log = new Paged("log", olderEntries, said.emptyLog, (entry) => {
  const text = `${entry.organiser ?? said.removedOrganiser} ${(deeds[entry.deed] ?? deeds.other)(entry)}`;
  return row(text, timeOf(entry.at_ms), entry.game && addressOf("chess", entry.game));
});

const reports = new Paged("reports", olderReports, "", ({ game, title, by, text, at_ms: atMs }) => {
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
  const [first] = await Promise.all([reports.refresh(), log.refresh()]);
  if (!first) return;
  const count = first.reports.length + first.older;
  $("#reports").hidden = !count;
  setText($("#reports-title"), count > 1 ? said.reportsCall(count) : said.reports);
  callAttention("reports", count && said.reportsCall(count));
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
