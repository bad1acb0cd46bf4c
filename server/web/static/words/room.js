// What the room's page says.

import "./arbiter.js";
import "./organising.js";
import { COLOURS, counted, define, listed, resultText, until } from "./catalogue.js";

const UNITS = { m: "minute", h: "hour", d: "day" };
const lasting = (detail) => (detail ? ` for ${counted(Number.parseInt(detail, 10), UNITS[detail.at(-1)])}` : "");
const who = ({ subject }) => subject ?? "someone who has been removed";

function whichGames(entry) {
  if (entry.game) return `game ${entry.game}`;
  if (entry.detail === "all") return "all games";
  return `the games of ${entry.detail.replace(/^group:/, "") || who(entry)}`;
}

function homeworkOf(entry, relation) {
  const [pack, group] = entry.detail.split(", group:");
  return `${pack} ${relation} ${group ?? who(entry)}`;
}

const affected = (games, events) =>
  [games && counted(games, "game"), events && counted(events, "tournament")].filter(Boolean).join(" and ");

export const words = define({
  room: {
    pairAll: "Pair all…",
    pairTwo: "Pair two…",
    pauseAll: "Pause all",
    resumeAll: "Resume all",
    paused: (games, events) => (games || events ? `${affected(games, events)} paused.` : "No game was running."),
    resumed: (games, events) => (games || events ? `${affected(games, events)} resumed.` : "No game was paused."),
    announce: "Announce…",
    announceTitle: "Announce",
    announceAbout: "Everyone who is online sees it at the top of their page, in whatever group.",
    announcement: "Your words",
    announced: "Everyone who is online is told.",

    people: "People",
    counts: ({ playing, free, away }) => `${playing + free} online: ${playing} playing, ${free} free. ${away} away.`,
    find: "Find a name",
    nobodyFound: "Nobody here has that name.",
    firstClass: "Nobody else has an id yet. Add a class from a list of names.",
    morePeople: "There are more people than these. Choose a group to see all of it.",
    tickAll: "Select all",
    tick: (name) => `Select ${name}`,
    ticked: (count) => `${count} selected`,
    doing: { playing: "Playing", free: "Free", away: "Away" },
    organiser: "organiser",
    bot: "bot",
    muted: (muted) => `muted${until(muted)}`,
    suspended: (suspended) => `suspended${until(suspended)}`,
    noPassword: "no password",
    password: "Password",
    passwordOf: (name) => `New password for ${name}`,
    edit: "Edit",
    editOf: (name) => `Edit ${name}`,
    newPasswords: "New passwords",
    addToGroup: "Add to group…",
    addTitle: (count) => `Add ${counted(count, "person", "people")} to a group`,
    groupName: "A group, or the name of a new one",
    add: "Add",
    added: (count, group) => `${counted(count, "person", "people")} added to ${group}.`,
    takeOut: "Take out of group",
    takenOut: (count, group) => `${counted(count, "person", "people")} taken out of ${group}.`,
    removeGroup: "Remove this group…",
    removeGroupTitle: (group) => `Remove the group ${group}?`,
    removeGroupAbout: "Its members keep their ids and games, unless you tick the box.",
    withMembers: "Also delete its members for good, even those who are in other groups too",
    groupRemoved: (group) => `The group ${group} is removed.`,

    games: "Games",
    noGames: "No game is under way.",
    moreGames: "Some have more unfinished games than these. Their own pages list them all.",
    waitsFor: (names) => `Waits for ${listed(names)}`,
    pauses: { organiser: "Paused", adjourned: "Adjourned" },
    talk: "Talk",
    talkTitle: (game) => `Talk in game ${game}`,
    dealWith: (name) => `Mute or suspend ${name}…`,
    silence: (days) => `Nothing was said in the last ${days} days.`,
    reports: "Reports",
    reportsCall: (count) => counted(count, "open report"),
    reportedBy: (name, time) => `Reported by ${name}, ${time}`,
    closeReport: "Close report",
    log: "Log",
    emptyLog: "Nothing yet. Whatever organisers do is noted here.",
    removedOrganiser: "Someone who has been removed",
  },

  newIds: {
    states: { open: "Anyone who reaches the server can make an id.", closed: "Only those who have an id can log in." },
    changes: { open: "Close to new ids", closed: "Open to new ids…" },
    question: "Let anyone make an id?",
    detail: "Whoever can reach the server will be able to log in, watch the games and challenge the players.",
    verb: "Open",
  },

  pairing: {
    allTitle: (group) => (group ? `Pair all of ${group}` : "Pair everyone"),
    allAbout: (count) => `${counted(count, "person is", "people are")} online and free. Near ratings play each other.`,
    twoTitle: "Pair two",
    choose: "Choose…",
    person: ({ id, real_name: realName }, doing) =>
      `${realName ? `${realName} (${id})` : id}${doing ? ` – ${doing}` : ""}`,
    start: "Start",
    tooFew: "No two are online and free.",
    begun: (count) => `${counted(count, "game")} begun.`,
    leftOver: {
      odd: (names) => `Left over: ${listed(names)}.`,
      playing: (names) => `Still playing: ${listed(names)}.`,
      away: (names) => `Away: ${listed(names)}.`,
    },
  },

  /** By `deed`. Each gets an entry of the log, and follows the organiser's name. */
  deeds: {
    add: (entry) => `added ${who(entry)}`,
    name: (entry) => `changed the name of ${who(entry)}`,
    "reset-password": (entry) => `gave ${who(entry)} a new password`,
    remove: ({ detail }) => `removed ${detail}`,
    "new-ids": ({ detail }) => (detail === "open" ? "opened the server to new ids" : "closed the server to new ids"),
    "group-add": (entry) => `put ${who(entry)} in ${entry.detail}`,
    "group-remove": (entry) => `took ${who(entry)} out of ${entry.detail}`,
    "group-delete": ({ detail }) => `removed the group ${detail}`,
    pair: ({ game, title }) => `paired game ${game}${title ? `: ${title}` : ""}`,
    pause: (entry) => `paused ${whichGames(entry)}`,
    resume: (entry) => `resumed ${whichGames(entry)}`,
    result: ({ game, detail }) => `set the result of game ${game}: ${resultText(detail)}`,
    clock: ({ game, detail }) => {
      const [colour, change] = detail.split(" ");
      const seconds = counted(Math.abs(change), "second");
      return `${change < 0 ? `took ${seconds} from` : `added ${seconds} to`} ${COLOURS[colour]}'s clock in game ${game}`;
    },
    announce: ({ detail }) => `announced “${detail}”`,
    mute: (entry) => `muted ${who(entry)}${lasting(entry.detail)}`,
    unmute: (entry) => `unmuted ${who(entry)}`,
    suspend: (entry) => `suspended ${who(entry)}${lasting(entry.detail)}`,
    unsuspend: (entry) => `let ${who(entry)} in again`,
    "close-reports": ({ game }) => `closed the reports of game ${game}`,
    "pack-add": ({ detail }) => `stored the pack ${detail}`,
    "pack-remove": ({ detail }) => `removed the pack ${detail}`,
    assign: (entry) => `set ${homeworkOf(entry, "as homework for")}`,
    unassign: (entry) => `took ${homeworkOf(entry, "off the homework of")}`,
    tournament: (entry) => {
      const [verb, number, round, board, result] = entry.detail.split(" ");
      const which = `tournament ${number}`;
      const deeds = {
        new: "made a tournament",
        join: `entered ${who(entry)} in ${which}`,
        withdraw: `withdrew ${who(entry)} from ${which}`,
        bye: `gave ${who(entry)} a bye in ${which}`,
        start: `started ${which}`,
        next: `started a round of ${which}`,
        stop: `stopped ${which}`,
        resume: `resumed ${which}`,
        result: `gave board ${board} in round ${round} of ${which} the result ${result}`,
      };
      return deeds[verb] ?? words.deeds.other(entry);
    },
    other: ({ deed, subject, game, detail }) =>
      [deed, subject, game && `game ${game}`, detail].filter(Boolean).join(" "),
  },
});
