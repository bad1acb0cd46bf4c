// The part of a player's page that is only for them and their staff: homework, days here, games against the computer.

import { $, element, fill } from "../common/dom.js";
import { dayOf } from "../common/format.js";
import { detailLine } from "../common/games.js";
import { link } from "../common/link.js";
import { FeedList, List, row } from "../common/lists.js";
import { tr } from "../common/words.js";
import { dueText, lateText, statusBadge, zoneAt } from "../homework/dates.js";
import { calendar } from "../records/calendar.js";

/** @param {string} id @param {(game: Wire.PlayersGame) => Element} gameRow */
export function followRecord(id, gameRow) {
  const homework = new List($("#homework"), tr("No homework."), homeworkRow);
  /** @param {Wire.PupilRecord} record */
  function show(record) {
    for (const part of document.querySelectorAll(".private")) part.toggleAttribute("hidden", !record);
    homework.show(record?.homework ?? []);
    fill($("#calendar"), ...calendar(record?.days ?? []));
  }
  $("#report").href = `/records?${new URLSearchParams({ id })}`;
  link.follow("read-record", { id, zone_minutes: zoneAt() }, show, () => show(null));
  new FeedList($("#computer-games"), tr("None yet."), gameRow, "list-computer-games", {
    itemsOf: ({ games }) => games,
    nextOf: ({ games, more }) => more && { before: games.at(-1).game },
  }).follow({ id });
}

function homeworkRow(/** @type {Wire.AssignedPack} */ work) {
  const { pack, solved, total, finished_ms: finishedMs } = work;
  const finished = finishedMs && tr("finished {day}", { day: dayOf(finishedMs) });
  const details = [tr("{solved} of {total} solved", { solved, total }), dueText(work), finished, lateText(work)];
  return row(element("bdi", {}, pack), detailLine(details), null, statusBadge(work));
}
