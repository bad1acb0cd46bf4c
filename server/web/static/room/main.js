// The room: who is here and what they play, with the controls for a whole lesson.

import { groupAddress } from "../common/addresses.js";
import { $, onClick, setText } from "../common/dom.js";
import { field, openForm } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { tr } from "../common/words.js";
import { backupWarning } from "../organising/backup-warning.js";
import { resetPasswords } from "../organising/cards.js";
import { openLeaving } from "../organising/leaving.js";
import { followNewIds } from "../organising/new-ids.js";
import { markOutdated, openOrganiserPage, ShownGroup } from "../organising/page.js";
import { mayLeaveClass } from "../organising/person.js";
import { named, perform, submit } from "../organising/requests.js";
import { openRetire } from "../organising/retiring.js";
import { marksAddress } from "../records/addresses.js";
import { showGames } from "./games.js";
import { openAddToGroup } from "./groups.js";
import { endLesson, voidLeftovers } from "./hour.js";
import { openPairAll, openPairTwo } from "./pairing.js";
import { People } from "./people.js";
import { followRecords } from "./records.js";

const ABOUT_THE_PEOPLE = "#people, #pair-all, #pair-two, #void-leftovers";

const people = new People();
const group = new ShownGroup(follow);
const wanted = () => ({ group: group.name || null, ended_too: true });
const feed = link.follow("show-room", wanted(), show, group.refused);

function follow() {
  setText($("#paired"), "");
  markOutdated(ABOUT_THE_PEOPLE, true);
  feed.change(wanted());
}

function show(/** @type {Wire.InTheRoom} */ room) {
  markOutdated(ABOUT_THE_PEOPLE, false);
  $("#remove-group").hidden = $("#take-out-ticked").hidden = $("#class-records").hidden = !group.name;
  $("#for-parents").href = groupAddress("/records", group.name);
  $("#marks").href = marksAddress(group.name);
  $("#more-people").hidden = !room.more;
  people.show(room.people, group.name);
  showGames(room);
}

/** @param {"pause-games" | "resume-games"} request @param {Wire.Named} which */
function pauseOrResume(request, which) {
  setText($("#paired"), "");
  return perform(request, { which });
}

function openAnnounce() {
  const everyone = isOrganiser
    ? tr("Everyone who is online sees it at the top of their page, in whatever group.")
    : tr("All of your pupils who are online see it at the top of their page.");
  openForm("announcement", {
    title: tr("Announce"),
    about: group.name
      ? tr("Those of {group} who are online see it at the top of their page.", { group: group.name })
      : everyone,
    fields: [field(tr("Your words"), { name: "text", required: "", maxlength: 400, dir: "auto", autocomplete: "off" })],
    verb: tr("Announce"),
    submit: ({ text }) => submit("announce", { text, group: group.name || null }),
  });
}

let followsServer = false;

/** What concerns the whole server is for organisers. */
function followServer() {
  if (followsServer || !isOrganiser) return;
  followsServer = true;
  followNewIds();
  link.follow("show-backups", {}, (state) => {
    setText($("#backup-warning span"), backupWarning(state));
    $("#backup-warning").hidden = !backupWarning(state);
  });
}

/** A code that is still open is kept, since children may be tapping it in. */
async function showClassCode() {
  const { name } = group;
  if (name && (await attempt("open-class-code", { group: name, keep: true })).error) return;
  location.assign(groupAddress("/code", name));
}

const untick = () => people.tickAll(false);
const shownGroup = () => (group.name ? { groups: [group.name] } : null);
const playersAmong = (/** @type {Wire.Member[]} */ some) => some.filter(({ role }) => role !== "organiser");

onClick("#class-code", showClassCode);
onClick("#pair-all", () => openPairAll(group.name, people.all));
onClick("#pair-two, #pair-ticked", () => openPairTwo(people.all, people.ticked, untick));
onClick("#pause-all", () => pauseOrResume("pause-games", shownGroup()));
onClick("#resume-all", () => pauseOrResume("resume-games", shownGroup()));
onClick("#void-leftovers", () => voidLeftovers(shownGroup(), people.all));
onClick("#end-lesson", () => endLesson(group.name));
onClick("#announce", openAnnounce);
onClick("#pause-ticked", () => pauseOrResume("pause-games", named(people.ticked)));
onClick("#resume-ticked", () => pauseOrResume("resume-games", named(people.ticked)));
onClick("#add-ticked", () => openAddToGroup(group.names, people.ticked, untick));
onClick("#take-out-ticked", async () => {
  const [name, { ticked }] = [group.name, people];
  if (await mayLeaveClass(ticked, name)) await perform("remove-from-group", { group: name, people: named(ticked) });
});
onClick("#reset-ticked", () => resetPasswords(playersAmong(people.ticked)));
onClick("#remove-ticked", () => openLeaving(playersAmong(people.ticked)));
onClick("#remove-group", () => openRetire(group.name));
followRecords();
link.on("greeting", followServer);
openOrganiserPage("room");
