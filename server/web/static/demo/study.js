// The teacher's card of chapters, moves and comments. Steps keep the tree up to date, so it is seldom read whole.

import { $, fill, onClick } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { link } from "../common/link.js";
import { tr } from "../common/words.js";
import { MoveTree } from "../tree/tree.js";
import { now, whenShown } from "./now.js";
import { goTo, steer } from "./steering.js";

const tree = new MoveTree($("#tree"), { onPick: (id) => goTo(`#${id}`) });
/** What the list was drawn from. @type {Wire.DemoTree} */
let read = null;
let isReading = false;
/** A step has come since the tree was asked for, and that answer may lack it. */
let hasMissed = false;

const chapterName = (/** @type {Wire.ChapterName} */ { title }, /** @type {number} */ index) =>
  title ? `${index + 1}. ${title}` : tr("Chapter {number}", { number: index + 1 });
const chapterTitle = () => read?.chapters.find(({ root }) => root === now.place.chapter)?.title;
const editing = () => import("./editing.js");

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
onClick("#make-main", () => steer("line", "main", now.step));
onClick("#pass", () => steer("pass", "", now.step));
onClick("#edit-comment", async () => (await editing()).openComment());
onClick("#cut", async () => (await editing()).cut());
onClick("#add-chapter", async () => (await editing()).addChapter());
onClick("#name-chapter", async () => (await editing()).openChapterName(chapterTitle()));
onClick("#cut-chapter", async () => (await editing()).cutChapter(chapterTitle()));
