// What several of the organisers' pages say.

import { counted, define, listed, until } from "./catalogue.js";

const named = (people) =>
  people.length === 1 ? (people[0].real_name ?? people[0].id) : counted(people.length, "person", "people");

export const words = define({
  organising: {
    label: "Organising",
    pages: { room: "Room", wall: "Wall", homework: "Homework", class: "Add a class" },
    barred: "This page is for organisers. Whoever runs the server can make you one.",
  },

  naming: {
    group: "A group",
    noGroup: "None",
    ids: "Ids, with spaces or commas between them",
    nobody: "Choose a group, or type an id.",
  },

  person: {
    name: "Real name",
    save: "Save",
    saved: "The name is saved.",
    groups: "Groups",
    joined: (group) => `Now in ${group}.`,
    left: (group) => `No longer in ${group}.`,
    durations: {
      "30m": "For 30 minutes",
      "2h": "For 2 hours",
      "1d": "For a day",
      "7d": "For a week",
      "": "Until I undo it",
    },
    mute: {
      about: "Let them say nothing",
      duration: "How long to mute",
      state: (muted) => `Muted${until(muted)}.`,
      impose: "Mute",
      imposed: "They are muted.",
      lift: "Unmute",
      lifted: "They may talk again.",
    },
    suspend: {
      about: "Log them out, and keep them out",
      duration: "How long to suspend",
      state: (suspended) => `Suspended${until(suspended)}.`,
      impose: "Suspend",
      imposed: "They are suspended. Their games and rating stay.",
      lift: "Let in",
      lifted: "They may log in again.",
    },
    isOrganiser: "Only whoever runs the server can change an organiser's password or role.",
    newPassword: "New password",
    page: "Rating and games",
    remove: "Remove…",
    removeQuestion: (people) => `Remove ${named(people)} for good?`,
    removeDetail:
      "The id, its rating and its own games are deleted. Opponents keep their games, and an unfinished one is void. " +
      "This cannot be undone.",
    removeVerb: "Remove",
    removed: (ids) => `Removed: ${listed(ids)}.`,
  },

  cards: {
    title: "Login cards",
    progress: "Progress",
    making: (done, all) => `Making passwords: ${done} of ${all}…`,
    made: (count) =>
      count
        ? `${counted(count, "card")}. Print or copy ${count === 1 ? "it" : "them"} now: passwords are not shown again.`
        : "No new passwords.",
    stopped: (count) => `${counted(count, "person", "people")} may not be done yet.`,
    goOn: "Try the rest again",
    kept: (ids) => `No card for those who keep the password that they had: ${listed(ids)}.`,
    resetKept: "Give them new passwords",
    noAddress:
      "Only this computer can reach the server, so the cards have no address. " +
      "It must be started with --host 0.0.0.0, or with --public-url behind a proxy.",
    whichAddress: "The address on the cards",
    address: "Address",
    qr: "QR code of the login page",
    print: "Print",
    done: "Done",
    leaveQuestion: "Close the cards without printing?",
    leaveDetail: "These passwords cannot be shown again. You can make new ones in the room.",
    resetQuestion: (people) => `Give ${named(people)} ${people.length === 1 ? "a new password" : "new passwords"}?`,
    resetDetail: "The old one stops working, and its logins end.",
    resetVerb: "Reset",
  },

  refusals: {
    "is-organiser": ({ name }) => `${name} is an organiser. Only whoever runs the server can change that id.`,
    "people-changed": "Someone has just begun a game, been removed or become an organiser. Try again.",
    "nobody-named": "There is no player among those.",
    "too-many-people": ({ most }) => `That is more than ${most} people at a time.`,
    "real-name-length": ({ most }) => `A name has at most ${most} characters.`,
    "group-name-length": ({ most }) => `A group's name has 1 to ${most} characters.`,
    "group-full": ({ most }) => `A group has at most ${most} members.`,
    "not-in-group": ({ name, group }) => `${name} is not in ${group}.`,
    "paired-with-self": "A game takes two different people.",
    "not-free": ({ name, game }) => `${name} is playing game ${game}. Pause it or give it a result first.`,
    "player-suspended": ({ name }) => `${name} is suspended.`,
    "still-reported": ({ name, game }) =>
      `${name} has a part in the open report of game ${game}. Close that first, or suspend them meanwhile.`,
    "no-report": ({ game }) => `Game ${game} has no open report any more.`,
  },
});
