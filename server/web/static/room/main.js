// The room: who is here and what they play, with the controls for a whole lesson.

import { groupWord, idWords } from "../common/commands.js";
import { $, onClick, setText } from "../common/dom.js";
import { field, openForm } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, toast } from "../common/messages.js";
import { resetPasswords } from "../organising/cards.js";
import { openOrganiserPage, pollAsOrganiser, ShownGroup } from "../organising/page.js";
import { removePeople } from "../organising/person.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/room.js";
import { Games } from "./games.js";
import { openAddToGroup, openRemoveGroup, takeOutOfGroup } from "./groups.js";
import { refreshNewIds, toggleNewIds } from "./new-ids.js";
import { openPairAll, openPairTwo } from "./pairing.js";
import { People } from "./people.js";
import { refreshRecords } from "./records.js";

const ROOM_EVERY_MS = 2000;
const RECORDS_EVERY_MS = 10_000;

const { room: said } = words;

const people = new People(refresh);
const games = new Games(refresh);
pollAsOrganiser(RECORDS_EVERY_MS, refreshNewIds);
const group = new ShownGroup(() => {
  games.forget();
  setText($("#paired"), "");
  refreshRoom();
});

const refreshRoom = pollAsOrganiser(ROOM_EVERY_MS, async () => {
  const reply = await group.ask("room");
  if (!reply) return;
  $("#remove-group").hidden = $("#take-out-ticked").hidden = !group.name;
  $("#more-people").hidden = !reply.more;
  $("#more-games").hidden = !reply.people.some((person) => person.more_games);
  people.show(reply.people, group.name);
  await games.show(reply.people);
});
const refreshRecordsNow = pollAsOrganiser(RECORDS_EVERY_MS, refreshRecords);

/** After the organiser has changed something. */
function refresh() {
  return Promise.all([refreshRoom(), group.refresh(), refreshRecordsNow()]);
}

/** `verb` is "pause" or "resume". */
async function setPause(verb, whose) {
  const reply = await attempt(`${verb} ${whose}`);
  if (!reply.error) toast(said[`${verb}d`](reply.games.length, reply.tournament_numbers.length));
  setText($("#paired"), "");
  await refresh();
}

function openAnnounce() {
  openForm("announcement", {
    title: said.announceTitle,
    about: said.announceAbout,
    fields: [field(said.announcement, { name: "text", required: "", maxlength: 400, autocomplete: "off" })],
    verb: said.announceTitle,
    async submit({ text }) {
      const reply = await link.ask(`announce ${text}`);
      if (reply.error) return reasonOf(reply);
      toast(said.announced);
      refresh();
    },
  });
}

/** For what uses up the selection. */
function untickAndRefresh() {
  people.tickAll(false);
  return refresh();
}

const tickedIds = () => people.ticked.map(({ id }) => id);
const isPlayer = ({ role }) => role !== "organiser";
const tickedPlayers = () => people.ticked.filter(isPlayer);

onClick("#pair-all", () => openPairAll(group.name, people.all, refresh));
onClick("#pair-two, #pair-ticked", () => openPairTwo(people.all, tickedIds(), untickAndRefresh));
onClick("#pause-all", () => setPause("pause", groupWord(group.name)));
onClick("#resume-all", () => setPause("resume", groupWord(group.name)));
onClick("#announce", openAnnounce);
onClick("#pause-ticked", () => setPause("pause", idWords(...tickedIds())));
onClick("#resume-ticked", () => setPause("resume", idWords(...tickedIds())));
onClick("#add-ticked", () => openAddToGroup(group, tickedIds(), untickAndRefresh));
onClick("#take-out-ticked", () => takeOutOfGroup(group, tickedIds(), people.all.length).then(refresh));
onClick("#reset-ticked", () => resetPasswords(tickedPlayers()).then(refresh));
onClick("#remove-ticked", () => removePeople(tickedPlayers()).then(refresh));
onClick("#remove-group", () => openRemoveGroup(group, people.all.filter(isPlayer), refresh));
onClick("#new-ids button", () => toggleNewIds().then(refresh));
link.on("report", refreshRecordsNow);
openOrganiserPage("room");
