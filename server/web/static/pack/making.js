// The dialog in which a teacher makes a puzzle of a position, or changes one that is in a pack.

import { element } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { field, openForm } from "../common/forms.js";
import { link } from "../common/link.js";
import { confirmed, toast } from "../common/messages.js";
import { tr } from "../common/words.js";
import { styled } from "./playing-board.js";
import { Solutions } from "./solutions.js";

/** @import { Child } from "../common/dom.js" */
/** @typedef {Wire.MakePuzzle["store"]} Store */

// The server's own limits.
const LONGEST = { title: 100, task: 1000, pack: 60 };

/** Resolves when the dialog has closed. @param {{ fen: string, is960?: boolean }} position */
export async function makePuzzle({ fen, is960: is_960 = false }) {
  const { packs = [] } = await link.request("list-all-packs", {});
  const own = packs.filter(({ pack_kind: kind, stored, may_change }) => kind === "puzzle" && stored && may_change);
  const last = localStorage.getItem("pack");
  const isColleagues = packs.some(({ pack, may_change }) => pack === last && !may_change);
  const naming = { name: "pack", list: "own-packs", required: "", maxlength: LONGEST.pack, autocomplete: "off" };
  await openDraft({
    heading: tr("Make a puzzle of this position"),
    puzzle: { fen, is_960, title: "", task: "", lines: [] },
    more: [
      field(tr("A pack, or the name of a new one"), { ...naming, value: !isColleagues && last }),
      element("datalist", { id: "own-packs" }, ...own.map(({ pack }) => element("option", { value: pack }))),
    ],
    verbs: [tr("Add to the pack"), tr("Add it anyway")],
    send: (draft, store, { pack }) => link.request("make-puzzle", { pack, fen, is_960, draft, store }),
    stored({ pack, number }) {
      localStorage.setItem("pack", pack);
      return tr("It is puzzle {number} of {pack}.", { number, pack });
    },
  });
}

/**
 * Resolves when the dialog has closed. `spotNow` finds the puzzle again, since a colleague may move it meanwhile.
 * @param {string} pack @param {Wire.ListedExercise} exercise @param {() => Wire.Spot} spotNow
 */
export function changePuzzle(pack, { spot, puzzle }, spotNow) {
  return openDraft({
    heading: tr("Change puzzle {number}", { number: spot.number }),
    puzzle,
    more: [],
    verbs: [tr("Save"), tr("Save it anyway")],
    send: (draft, store) => link.request("change-puzzle", { pack, spot: spotNow(), draft, store }),
    stored: ({ number }) => tr("Puzzle {number} is saved.", { number }),
  });
}

/**
 * `verbs` label the button that stores it, and the one that does so in spite of a warning. `stored` says that it is done.
 * @param {{ heading: string, puzzle: import("./solutions.js").Start & { title: string, task: string }, more: Child[],
 *   verbs: string[], stored: (place: Wire.PlaceInPack) => string,
 *   send: (draft: Wire.Draft, store: Store, values: Record<string, string>) => Promise<Wire.Answer<Wire.PuzzleStored>> }} form
 */
async function openDraft({ heading, puzzle, more, verbs: [verb, anyway], send, stored }) {
  const old = puzzle.lines.map(({ moves }) => moves);
  const afresh = element("p", { class: "note warning small", role: "status" });
  const solutions = new Solutions(puzzle, () => {
    const isOther = old.length > 0 && solutions.lines[0] !== old[0];
    afresh.textContent = isOther ? tr("With a different solution it is a new puzzle, which pupils solve afresh.") : "";
  });
  const [isPlayable] = await Promise.all([solutions.open(), styled]);
  if (!isPlayable) return;

  /** Resolves as a form's `submit` does. @type {(values: Record<string, string>, store: Store) => Promise<string | boolean>} */
  async function submit(values, store) {
    const { lines } = solutions;
    if (!lines.length) return tr("Play the solution on the board first.");
    const draft = {
      title: values.title === puzzle.title ? null : values.title,
      task: values.task === puzzle.task ? null : values.task,
      lines: lines.join() === old.join() ? null : lines,
    };
    const reply = await send(draft, store, values);
    if (reply.error) return reasonOf(reply);
    if (!reply.stored) {
      const question = tr("Is this the solution that you mean?");
      const isMeant = dialog.open && (await confirmed(question, anyway, reply.warnings.join(" ")));
      return !isMeant || submit(values, "always");
    }
    const unchecked = reply.is_unchecked ? [tr("No engine has checked the solution.")] : [];
    toast([stored(reply.stored), ...unchecked].join(" "));
  }

  const task = element("textarea", { name: "task", rows: 2, maxlength: LONGEST.task, dir: "auto" }, puzzle.task);
  const title = { name: "title", value: puzzle.title, maxlength: LONGEST.title, autocomplete: "off", dir: "auto" };
  const beside = element(
    "div",
    { class: "stack" },
    solutions.controls,
    afresh,
    element("label", {}, tr("The task, which pupils see (optional)"), task),
    field(tr("A title, for teachers (optional)"), title),
    ...more,
  );
  const dialog = openForm("making", {
    title: heading,
    fields: [element("div", { class: "board-beside" }, solutions.board.root, beside)],
    verb,
    submit: (values) => submit(values, "unless-warned"),
  });
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
}
