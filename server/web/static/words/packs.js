// What organisers read about packs and homework.

import "./encodings.js";
import { COLOURS, capitalised, counted, define, listed } from "./catalogue.js";

const UNITS = { puzzle: "puzzle", sokoban: "Sokoban level" };
const exercises = (count, kind) => counted(count, UNITS[kind] ?? "exercise");
const everyone = (people) => people.map(({ id, real_name: name }) => (name ? `${name} (${id})` : id)).join(", ");
const FAULTS = { inaccuracy: "an inaccuracy", mistake: "a mistake", blunder: "a blunder" };

export const words = define({
  packs: {
    title: "Packs",
    about: ({ size, pack_kind: kind, assigned }) =>
      `${exercises(size, kind)}${assigned ? ` · homework for ${assigned}` : ""}`,
    add: "Add a pack…",
    addTitle: "Add a pack",
    addAbout: "From Lichess's puzzle CSV (.csv or .zst), a PGN of positions or a study, EPD, or Sokoban levels.",
    file: "File",
    name: "Name",
    limit: "At most so many",
    all: "All",
    filters: "Only for Lichess's CSV",
    themes: "Themes",
    themesHint: "fork, mateIn2…",
    lowest: "Lowest rating",
    highest: "Highest rating",
    addVerb: "Add",
    reading: "Reading the file…",
    replaceQuestion: (name) => `Replace the pack ${name}?`,
    replaceDetail: (people) =>
      people.length
        ? `It stays homework for ${everyone(people)}. They go on in the new one, and their work on any exercise that stays is kept.`
        : "It is nobody's homework. What it holds now cannot be brought back.",
    replaceVerb: "Replace",
    kept: ({ pack, kept, pack_kind: kind, replaces }) =>
      `${pack} ${replaces ? "now " : ""}has ${exercises(kept, kind)}.`,
    unusable: (count) => `${counted(count, "entry", "entries")} cannot be used`,
    problem: ({ line, why }) => `Line ${line}: ${why.replaceAll("`", "")}.`,
    remarks: "What was left out of the rest, or changed",
    remark: (text) => `${capitalised(text)}.`,
    moreProblems: (count) => `And ${count.toLocaleString("en")} more.`,
    remove: "Remove…",
    removeQuestion: (name) => `Remove the pack ${name}?`,
    removeDetail: (people) =>
      `${people.length ? `It will no longer be homework for ${everyone(people)}` : "It is nobody's homework"}. Games and progress are kept.`,
    removeVerb: "Remove",
  },

  homework: {
    assign: (group) => (group ? `Assign to ${group}` : "Assign…"),
    assignTitle: (pack) => `Set ${pack} as homework`,
    assignVerb: "Assign",
    assigned: (names) => `It is homework for ${listed(names, 3)}.`,
    unassign: "Unassign…",
    unassignTitle: (pack) => `Take ${pack} off the homework`,
    unassignVerb: "Unassign",
    unassigned: (names) => `It is no longer homework for ${listed(names, 3)}.`,
    try: "Try it",
    file: "CSV",
    fileHint: "Download the grid for a spreadsheet",
    nobody: "This is nobody's homework yet. Assign it, and their work appears here.",
    others: (names) => `It is not the homework of ${listed(names, 8)}.`,
    pupil: "Pupil",
    solved: "Solved",
    wrong: "Wrong",
    range: "Exercises on show",
    rangeName: (first, last) => `${first} to ${last}`,
    /** By the server's mark: a sign, and what it means. */
    marks: {
      "+": ["✓", "solved at once"],
      o: ["○", "solved after tries or a hint"],
      c: ["=", "solved after seeing the solution"],
      s: ["»", "skipped"],
      "?": ["✗", "tried"],
      h: ["?", "only took a hint"],
      b: ["…", "begun"],
      ".": ["", "not reached"],
      x: ["–", "broken"],
    },
    cell: (name, number, meaning) => `${name}, exercise ${number}: ${meaning}`,
    cellTitle: (name, number) => `${name}, exercise ${number}`,
    solution: (moves) => `The solution: ${moves.map(({ san }) => san).join(" ")}`,
    outcomes: {
      begun: "Began it",
      right: "Right",
      wrong: "Wrong",
      hint: "Asked for a hint",
      skipped: "Asked for the solution",
      solved: "Solved",
    },
    unlisted: (count) => `And ${count.toLocaleString("en")} more, of which only the count is kept.`,
    untried: "Not tried yet.",
  },

  composing: {
    title: "Make a puzzle of this position",
    solution: (colour) => `The solution, with both sides' moves. ${COLOURS[colour]} begins`,
    solutionHint: "Qh7+ Kf8 Qh8#",
    pack: "A pack, or the name of a new one",
    add: "Add to the pack",
    added: ({ added: { pack, number }, doubts }) =>
      `It is puzzle ${number} of ${pack}.${doubts ? "" : " No engine has checked it."}`,
    doubtQuestion: "Is this the solution that you mean?",
    doubtVerb: "Add it anyway",
    doubt: ({ number, san, judgement, best_san: best }) =>
      `The engine calls ${number} ${san} ${FAULTS[judgement]}: ${best} is better.`,
    turnedRound: "The side that moves first is mated, so that move will be played, and the pupil gets the other side.",
  },

  refusals: {
    "pack-name-length": ({ most }) => `A pack's name has 1 to ${most} characters.`,
    "too-many-packs": ({ most }) => `A server keeps at most ${most} packs. Remove some first.`,
    "pack-full": ({ most }) => `Positions can be added only to a pack of fewer than ${most}.`,
    "pack-busy": ({ name }) => `Others keep changing ${name}, so nothing was done. Try again.`,
    "pack-line-too-long": ({ line, most }) =>
      `Line ${line} has over ${counted(most, "character")}, but each puzzle takes one short line. Nothing was stored.`,
    "packed-too-tightly": ({ most }) =>
      `That file unpacks to over ${most} times its size, which no file of exercises does. Nothing was stored.`,
    "pack-not-stored": ({ name }) => `${name} comes with the server, so it cannot be removed.`,
    "other-kind-of-pack": ({ name }) => `${name} is a pack of another game. Choose another name.`,
    "no-such-exercise": ({ pack, number }) => `${pack} has no exercise ${number} that can be played.`,
    "not-assigned": ({ name, pack }) => `${pack} is not ${name}'s homework, so their work on it is private.`,
    "no-solution": "Give at least one move.",
    "bad-move": ({ move }) => `“${move}” cannot be played at that point.`,
    "bad-ratings": "The lowest rating is above the highest.",
    "no-filters": "Only Lichess's CSV has themes and ratings to filter by.",
    "nothing-kept": "Nothing in that file can be used, or passes the filters. Nothing was stored.",
    "pack-too-large": ({ most }) =>
      `A pack holds at most ${counted(most, "exercise")}. Choose among them by theme or rating, or say how many.`,
    "upload-too-large": ({ most_mib: most }) =>
      `An upload holds at most ${most} MiB. Whoever runs the server can read a file of any size with “adjourn pack add FILE”.`,
  },
});
