// The last backup, and where its copies go.

import { $, button, element, onClick, setText } from "../common/dom.js";
import { numberText, reasonOf, timeOf } from "../common/format.js";
import { field, openForm, VERBATIM } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { ownerToken } from "../common/owner.js";
import { tr } from "../common/words.js";
import { backupWarning } from "../organising/backup-warning.js";
import { perform } from "../organising/requests.js";

const megabytes = (/** @type {number} */ bytes) =>
  numberText(bytes / 1e6, { style: "unit", unit: "megabyte", maximumFractionDigits: 1 });

function show(/** @type {Wire.BackupState} */ state) {
  const { folder, last, second_folder: second, copied_ms: copiedMs } = state;
  $("#backups-off").hidden = Boolean(folder);
  $("#backups-on").hidden = !folder;
  if (!folder) return;
  setText($("#backup-warning"), backupWarning(state));
  $("#backup-warning").hidden = !backupWarning(state);
  const made = last && tr("The last one: {time}, {size}.", { time: timeOf(last.made_ms), size: megabytes(last.size) });
  setText($("#last"), made ?? tr("There is no backup yet."));
  setText(
    $("#folder"),
    tr("One is made at each start and each day, if anything has changed. They are in {folder}", { folder }),
  );
  const copied = copiedMs ? tr("The last copy or download: {time}.", { time: timeOf(copiedMs) }) : "";
  const where = second
    ? tr("Each backup is also copied to {folder}", { folder: second })
    : tr("If this computer breaks, its backups go with it. Have them copied to a stick or a synced folder.");
  $("#second").replaceChildren(where, element("br"), copied);
  $("#same-disk").hidden = !state.stays_on_this_disk;
  $("#no-second").hidden = !second;
  $("#second-choice").hidden = !ownerToken();
  $("#own-machine-only").hidden = Boolean(ownerToken());
}

/** With all that has happened until now. If no new one can be made, the last one is still worth having. */
async function download() {
  const { error } = await attempt("back-up", { only_if_changed: true });
  if (!error || error.code === "storage") element("a", { href: "/backup.db", download: "" }).click();
}

async function choose(/** @type {string} */ folder) {
  const answer = await link.request("choose-second-folder", { token: ownerToken(), folder });
  if (!answer.error) show(answer);
  return reasonOf(answer);
}

async function openChoice() {
  const { error, places } = await attempt("list-places", { token: ownerToken() });
  if (error) return;
  const path = field(tr("The folder"), { name: "folder", required: "", ...VERBATIM });
  const fillIn = (/** @type {string} */ place) => () => Object.assign($("input", path), { value: place }).focus();
  const none = tr("No stick or synced folder was found. Plug one in and come back, or type a folder's path.");
  openForm("second-folder", {
    title: tr("A second folder"),
    about: places.length ? tr("Press one of these, or type a folder's path.") : none,
    fields: [element("div", { class: "row" }, ...places.map((place) => button(place, fillIn(place)))), path],
    verb: tr("Copy backups there"),
    submit: ({ folder }) => choose(folder),
  });
}

export function followBackups() {
  link.follow("show-backups", {}, show);
  onClick("#back-up", () => perform("back-up", {}));
  onClick("#download", download);
  onClick("#choose-second", openChoice);
  onClick("#no-second", () => attempt("choose-second-folder", { token: ownerToken(), folder: null }));
}
