// The teacher's card of chapters, moves and comments. Steps keep the tree up to date, so it is seldom read whole.

import { $, element, fill, onClick } from "../common/dom.js";
import { openForm, optionsOf } from "../common/forms.js";
import { link } from "../common/link.js";
import { confirmed } from "../common/messages.js";
import { tr } from "../common/words.js";
import { MoveTree } from "../tree/tree.js";
import { nameField, setUpPosition } from "./boards.js";
import { now, whenShown } from "./now.js";
import { goTo, report, send, steer } from "./steering.js";

const LONGEST_COMMENT = 4000;
const LONGEST_TITLE = 100;

const tree = new MoveTree($("#tree"), { onPick: (id) => goTo(`#${id}`) });
/** What the list was drawn from. @type {Wire.DemoTree} */
let read = null;
let isReading = false;
/** A step has come since the tree was asked for, and that answer may lack it. */
let hasMissed = false;

const chapterName = (/** @type {Wire.ChapterName} */ { title }, /** @type {number} */ index) =>
  title ? `${index + 1}. ${title}` : tr("Chapter {number}", { number: index + 1 });
const chapterIndex = () => read?.chapters.findIndex(({ root }) => root === now.place.chapter) ?? -1;

/** Whether the step's own nodes are enough to bring the list up to date. */
function fits() {
  const { version, chapter, nodes } = now.place;
  const isSameTree = read?.version === version && read.chapter.nodes[0].id === chapter;
  return isSameTree && (tree.has(nodes[0].id) || tree.has(nodes[0].parent));
}

async function readTree() {
  hasMissed = isReading;
  if (isReading) return;
  isReading = true;
  const answer = await link.request("read-demo-tree", { game: now.game });
  isReading = false;
  if (answer.error) return; // the next step or connection asks again
  read = answer;
  tree.show(read.chapter.nodes, read.chapter.fen);
  fill($("#chapter"), ...optionsOf(read.chapters.map((each, index) => [each.root, chapterName(each, index)])));
  $("#chapter").hidden = read.chapters.length === 1 && !read.chapters[0].title;
  if (fits()) showPlace();
  if (hasMissed) readTree();
}

function isOnMainLine(/** @type {number} */ id) {
  for (let node = tree.node(id); tree.has(node.parent); node = tree.node(node.parent))
    if (tree.children(node.parent)[0].id !== node.id) return false;
  return true;
}

function showPlace() {
  const { node: id, nodes, chapter } = now.place;
  for (const node of nodes) if (JSON.stringify(node) !== JSON.stringify(tree.node(node.id))) tree.put(node);
  tree.select(id);
  $("#chapter").value = chapter;
  $("#make-main").disabled = isOnMainLine(id);
  $("#cut").disabled = id === chapter;
}

/** For a dialog: the step to send with it, which is refused if the board is elsewhere by then. */
function stepFor(/** @type {"node" | "chapter"} */ part) {
  const { step, place } = now;
  return () => (now.place[part] === place[part] ? now.step : step);
}

function openComment() {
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

function openChapterName() {
  const step = stepFor("chapter");
  openForm("naming", {
    title: tr("Name the chapter"),
    fields: [nameField(tr("Name"), read?.chapters[chapterIndex()]?.title, LONGEST_TITLE)],
    verb: tr("Save"),
    submit: ({ name }) => send("chapter", `name ${name}`, step()),
  });
}

async function cut() {
  const { step, demo } = now;
  const question = tr("Delete {move} and all that follows it?", { move: demo.played });
  if (await confirmed(question, tr("Delete"))) await steer("line", "cut", step);
}

async function cutChapter() {
  const [root, index] = [now.place.chapter, chapterIndex()];
  if (index < 0) return;
  const name = chapterName(read.chapters[index], index);
  if (!(await confirmed(tr("Delete this chapter, with all its moves?"), tr("Delete"), name))) return;
  if (report(await send("goto", `#${root}`)) && now.place.node === root) await steer("line", "cut", now.step);
}

whenShown((before) => {
  $("#comments").checked = now.place.shows_comments;
  if (before && !isReading && fits()) showPlace();
  else readTree();
});

$("#chapter").addEventListener("change", async () => {
  await goTo(`#${$("#chapter").value}`);
  $("#chapter").value = now.place.chapter;
});
$("#comments").addEventListener("change", async () => {
  await steer("comments", $("#comments").checked ? "on" : "off");
  $("#comments").checked = now.place.shows_comments;
});
onClick("#edit-comment", openComment);
onClick("#make-main", () => steer("line", "main", now.step));
onClick("#pass", () => steer("pass", "", now.step));
onClick("#cut", cut);
onClick("#add-chapter", () => setUpPosition(now.demo.fen, (fen) => send("setup", fen)));
onClick("#name-chapter", openChapterName);
onClick("#cut-chapter", cutChapter);
