// What the page says that adds a class.

import "./encodings.js";
import "./organising.js";
import { counted, define } from "./catalogue.js";

const people = (count) => counted(count, "person", "people");
const column = ({ number, heading }) => (heading ? `“${heading}”` : `column ${number}`);

function holder({ id, real_name: realName, groups, member, role }) {
  const facts = [
    groups.length && `in ${groups.join(", ")}`,
    role !== "player" && `${role === "bot" ? "a" : "an"} ${role}`,
    !member && "who took this id by logging in",
  ];
  return [realName ? `${realName} (${id})` : id, ...facts].filter(Boolean).join(", ");
}

export const words = define({
  classList: {
    title: "The class list",
    about:
      "Names, or ids, one to a row. Columns headed Group and Rating are used too. Save a spreadsheet as CSV first.",
    choose: "Choose a file…",
    file: "Class list",
    paste: "Or paste the rows here",
    group: "Group",
    groupHint: "Such as 7b",
    ids: "Ids",
    chooseColumn: "Choose…",
    fromNames: "Made from the names",
    takenFrom: "Taken from a column",
    names: "Names",
    surnames: "Joined with the surnames in",
    noColumn: "No column",
    column: ({ number, heading, examples }) => `${heading || `Column ${number}`}: ${examples.join(", ")}`,
    header: "Headings",
    hasHeader: "The list has a row of headings",
    noHeader: "The list has no headings",
    encoding: "Encoding",

    preview: "Preview",
    nothingYet: "Choose a file or paste the names. Nothing is stored until you have seen who gets which id.",
    reading: "Reading…",
    columns: { name: "Name", id: "Id", group: "Group", rating: "Rating" },
    found: (count) => `${people(count)}.`,
    madeIds: (columns) => `Ids are made from the names in ${columns.map(column).join(" and ")}.`,
    takenIds: (taken) => `Ids are taken from ${column(taken)}.`,
    notStored: "Nothing is stored yet.",
    willClose: "Adding this list closes the server: from then on, only ids that exist can log in.",
    idOf: (name) => `Id of ${name}`,
    whoIs: (name) => `Who is ${name}?`,
    same: (match) => `The same pupil as ${holder(match)}`,
    someoneElse: "Someone else",
    moreMatches: (count) => `${counted(count, "more has", "more have")} this name. Type their id to see them here.`,
    /** By the `why` of a row that waits for an answer. */
    doubts: {
      clash: (match) =>
        match.member ? `This id belongs to ${holder(match)}.` : "Someone took this id by logging in, as anyone could.",
      namesake: (match) => `There is already ${holder(match)}.`,
      "id-taken": () => "That id is taken. Type another.",
      "bad-id": () => "An id has 1 to 32 letters, digits, _, - and full stops.",
      "no-match": () => "That account is gone, or is another row's.",
    },
    questions: (count) => `${counted(count, "row needs", "rows need")} an answer.`,
    allSame: "All are the same pupils",
    allNew: "All are someone else",
    changed: "Who is who has changed. Check the list, and add it then.",
    someKnown: (count) =>
      `${counted(count, "id exists", "ids exist")} already, and ${count === 1 ? "keeps its" : "keep their"} games and any password.`,
    possibleHeader: (line) => `Line ${line} is taken for a person. If it is a heading, say so under Headings.`,
    guessed: "This file is not Unicode. If a name looks wrong, choose another encoding.",
    leftOut: (count) => `${counted(count, "row gets", "rows get")} no id`,
    passedOver: (count) => `${counted(count, "row")} passed over`,
    row: ({ line, text }, why) => `Line ${line}, “${text}”: ${why}.`,
    /** By a row's `why`. */
    reasons: {
      title: "a title",
      header: "the headings again",
      comment: "a comment",
      "no-person": "not a person",
      repeat: "the same as an earlier row. If they are two people, have the ids made from the names",
      "bad-rating": "the person is added, but the rating cannot be used",
      "no-id": "its id is missing",
      "no-name": "it has no name to make an id from",
      "bad-id": "an id has 1 to 32 letters, digits, _, - and full stops",
      "id-taken": "an earlier row has that id",
      "extra-cells": "it has more cells than the headings",
      "too-long": "its name or its group is too long",
      other: "it cannot be used",
    },
    add: (count) => `Add ${people(count)}`,
  },

  closing: {
    title: "The server is closed to new ids",
    justNow: "The server is now closed to new ids",
    about: "Only ids that exist can log in. You can open it again in the room.",
    noPassword: (count) =>
      `${counted(count, "id has", "ids have")} no password, so anyone can still log in as ${count === 1 ? "it" : "them"}:`,
    person: (person) => holder({ ...person, member: true }),
    more: (count) => `${counted(count, "more is", "more are")} shown once these are removed.`,
    remove: "Remove the ticked ids…",
    nobody: "None of the ticked ids is without a password.",
  },

  refusals: {
    "column-needed": "It is not clear which column holds the ids or the names. Choose one under Ids or Names.",
    "class-list": ({ message }) => `That list cannot be used: ${message}.`,
    encoding: "That file cannot be read in this encoding. Choose its own under Encoding.",
    "too-large": "That file is too large for a class list.",
    "id-just-taken": ({ ids }) =>
      `Someone has just taken, changed or given up ${ids.join(", ")}. Press Done to see the list again.`,
  },
});
