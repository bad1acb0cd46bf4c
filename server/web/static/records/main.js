// Reports for parents, to print: a class's, or one pupil's. With neither in the address, it is the user's own.

import { $, fill, onClick, setText } from "../common/dom.js";
import { alphabetically, reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { openPage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { zoneAt } from "../homework/dates.js";
import { marksAddress } from "./addresses.js";
import { sheet } from "./sheet.js";

const address = new URLSearchParams(location.search);
const group = address.get("group");
const nameOf = (/** @type {Wire.PupilRecord} */ { id, real_name: name }) => name ?? id;

/** @param {Wire.PupilRecord[]} records @param {string} title @param {string} problem */
function show(records, title, problem) {
  setTitle(title);
  setText($("#title"), title);
  setText($("#problem"), problem);
  $("#tools").hidden = !records.length;
  fill($("#sheets"), ...records.sort((one, other) => alphabetically(nameOf(one), nameOf(other))).map(sheet));
}

async function showClass() {
  const reply = await link.request("read-class-records", { group, zone_minutes: zoneAt() });
  const problem = reasonOf(reply) || (reply.records.length ? "" : tr("This class has no pupils yet."));
  show(reply.records ?? [], tr("Reports for parents: {group}", { group: reply.group ?? group }), problem);
}

async function showPupil() {
  const reply = await link.request("read-record", { id: address.get("id") ?? "", zone_minutes: zoneAt() });
  show(reply.error ? [] : [reply], tr("Report for parents"), reasonOf(reply));
}

$("#marks").hidden = !group;
$("#marks").href = marksAddress(group);
onClick("#print", () => print());
link.on("greeting", group ? showClass : showPupil);
link.game = 0;
openPage();
