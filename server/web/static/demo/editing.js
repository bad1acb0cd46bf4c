// The dialogs that change a board's comments, lines and chapters.

import { element } from "../common/dom.js";
import { openForm } from "../common/forms.js";
import { confirmed } from "../common/messages.js";
import { tr } from "../common/words.js";
import { nameField, setUpPosition } from "./boards.js";
import { now } from "./now.js";
import { report, send, steer } from "./steering.js";

// The server's own limits.
const LONGEST_COMMENT = 4000;
const LONGEST_TITLE = 100;

export const addChapter = () => setUpPosition(now.demo.fen, (fen) => send("setup", fen));

/** For a dialog: the step to send with it, which is refused if the board is elsewhere by then. */
function stepFor(/** @type {"node" | "chapter"} */ part) {
  const { step, place } = now;
  return () => (now.place[part] === place[part] ? now.step : step);
}

export function openComment() {
  const step = stepFor("node");
  const attributes = { name: "text", rows: 5, maxlength: LONGEST_COMMENT, dir: "auto" };
  const text = element("textarea", attributes, now.place.nodes.at(-1).comment);
  openForm("commenting", {
    title: tr("Comment on this position"),
    about: now.place.shows_comments
      ? tr("The class sees it while this position is on show.")
      : tr("The class does not see comments just now."),
    fields: [element("label", {}, tr("Your words"), text)],
    verb: tr("Save"),
    submit: (values) => send("comment", values.text.replace(/\s+/g, " "), step()),
  });
}

/** @param {string} [title] */
export function openChapterName(title) {
  const step = stepFor("chapter");
  openForm("naming", {
    title: tr("Name the chapter"),
    fields: [nameField(tr("Name"), title, LONGEST_TITLE)],
    verb: tr("Save"),
    submit: ({ name }) => send("chapter", `name ${name}`, step()),
  });
}

export async function cut() {
  const { step, demo } = now;
  const question = tr("Delete {move} and all that follows it?", { move: demo.played });
  if (await confirmed(question, tr("Delete"))) await steer("line", "cut", step);
}

/** @param {string} [title] */
export async function cutChapter(title) {
  const root = now.place.chapter;
  if (!(await confirmed(tr("Delete this chapter, with all its moves?"), tr("Delete"), title))) return;
  if (report(await send("goto", `#${root}`)) && now.place.node === root) await steer("line", "cut", now.step);
}
