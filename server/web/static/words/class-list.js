// What the page says that adds a class.

import "./encodings.js";
import "./organising.js";
import { counted, define } from "./catalogue.js";

const people = (count) => counted(count, "person", "people");
const column = ({ number, heading }) => (heading ? `“${heading}”` : `column ${number}`);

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
    madeFrom: "Made from the names in a column",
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
    known: "exists",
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
      repeat: "the same as an earlier row",
      "bad-rating": "the person is added, but the rating cannot be used",
      "no-id": "its id is missing",
      "no-name": "it has no name to make an id from",
      "bad-id": "an id has 1 to 32 letters, digits, _, - and full stops",
      "id-taken": "an earlier row has that id",
      "extra-cells": "it has more cells than the headings",
      other: "it cannot be used",
    },
    add: (count) => `Add ${people(count)}`,
  },

  refusals: {
    "column-needed": "It is not clear which column holds the ids or the names. Choose one under Ids.",
    "class-list": ({ message }) => `That list cannot be used: ${message}.`,
    encoding: "That file cannot be read in this encoding. Choose its own under Encoding.",
    "too-large": "That file is too large for a class list.",
    "id-just-taken": "Someone has just taken or given up one of these ids. Add the list again.",
  },
});
