// For organisers: the position on the board becomes a puzzle in a pack.

import { diagram } from "../board/diagram.js";
import { typedMove } from "../board/notation.js";
import { turnIn } from "../board/position.js";
import { element } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { field, openForm, VERBATIM } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { tr } from "../common/words.js";

/** @import { Review } from "./review.js" */

/** The moves that the teacher has made on the board are offered as the solution, from where they began. */
export async function openCompose(/** @type {Review} */ review) {
  const { from, san } = review.ownLine;
  const [{ position }, { packs = [] }] = await Promise.all([
    attempt("show-position", { game: review.game, ply: from }),
    link.request("list-all-packs", {}),
  ]);
  if (!position) return;
  const own = packs.filter(({ pack_kind: kind, stored }) => kind === "puzzle" && stored);
  const text = { required: "", ...VERBATIM };
  const solutionLabel =
    turnIn(position.fen) === "white"
      ? tr("The solution, with both sides' moves. White begins")
      : tr("The solution, with both sides' moves. Black begins");
  const packField = { name: "pack", list: "own-packs", value: localStorage.getItem("pack"), ...text };
  openForm("composing", {
    title: tr("Make a puzzle of this position"),
    fields: [
      diagram(position.fen),
      field(solutionLabel, { name: "moves", value: san.join(" "), placeholder: "Qh7+ Kf8 Qh8#", ...text }),
      field(tr("A pack, or the name of a new one"), packField),
      element("datalist", { id: "own-packs" }, ...own.map(({ pack }) => element("option", { value: pack }))),
    ],
    verb: tr("Add to the pack"),
    submit: ({ pack, moves }) =>
      add({ pack, solution: typedMove(moves), position: position.fen, add: "unless-doubted" }),
  });
}

/** Resolves as a form's `submit` does. @param {Wire.ComposeExercise} request @returns {Promise<string | boolean>} */
async function add(request) {
  const reply = await link.request("compose-exercise", request);
  if (reply.error) return reasonOf(reply);
  if (!reply.added) {
    const question = tr("Is this the solution that you mean?");
    const isMeant = await confirmed(question, tr("Add it anyway"), reply.warnings.join(" "));
    return !isMeant || add({ ...request, add: "always" });
  }
  const { pack, number } = reply.added;
  const unchecked = reply.doubts ? [] : [tr("No engine has checked the solution.")];
  localStorage.setItem("pack", pack);
  toast([tr("It is puzzle {number} of {pack}.", { number, pack }), ...unchecked].join(" "));
}
