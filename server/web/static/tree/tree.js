// A list of moves with their variations, comments and marks.
//
// The moves are kept in reading order, as PGN has them, and cut into short parts. A part is drawn only once it is
// near the view, and a change redraws one part, so neither costs more in a large tree than in a small one.

import { plyOf } from "../board/position.js";
import { element } from "../common/dom.js";
import { inWords, rowsOf } from "./rows.js";

/** @import { Entry, Line } from "./rows.js" */
/** @typedef {{ entries: Entry[], box: HTMLElement, isDrawn: boolean }} Part */

const PART = 30; // entries, and one that grows to twice as many is cut in two
const REM_PER_ENTRY = 0.7; // a guess at the height of a part that is not drawn yet

let isStyled = false; // until then the list does not scroll, and all of it would seem to be in view
const styled = new Promise((resolve) => {
  const href = new URL("tree.css", import.meta.url).href;
  document.head.append(element("link", { rel: "stylesheet", href, load: resolve, error: resolve }));
}).then(() => {
  isStyled = true;
});

export class MoveTree {
  /** @type {Map<number, Entry>} */
  #entries = new Map();
  /** @type {WeakMap<Entry | Element, Part>} */
  #partOf = new WeakMap();
  /** @type {Entry} */
  #selected = null;
  #container;

  /** The container scrolls, so give it a height. @param {HTMLElement} container @param {{ onPick(id: number): unknown }} page */
  constructor(container, { onPick }) {
    this.#container = container;
    container.classList.add("tree");
    container.addEventListener("click", ({ target }) => {
      const id = /** @type {Element} */ (target).closest("[data-node]")?.getAttribute("data-node");
      if (id) onPick(Number(id));
    });
    container.addEventListener("scroll", () => this.#drawNearView());
    new ResizeObserver(() => this.#reveal()).observe(container);
    styled.then(() => this.#reveal());
  }

  /** The first position is then selected. @param {Wire.Node[]} nodes @param {string} firstFen */
  show(nodes, firstFen) {
    const hadFocus = this.#hasFocus;
    this.#entries.clear();
    this.#selected = null;
    if (!nodes.length) return this.#container.replaceChildren();
    /** @type {Entry} */
    const first = { node: nodes[0], line: newLine(0), ply: plyOf(firstFen), children: [] };
    this.#entries.set(first.node.id, first);
    for (const node of nodes.slice(1)) this.#add(node);
    const boxes = document.createDocumentFragment();
    for (const entries of inParts(inReadingOrder(first))) boxes.append(this.#newPart(entries).box);
    this.#container.replaceChildren(boxes);
    this.#select(first, hadFocus);
  }

  /** Adds a node as its parent's last child, or redraws one that has changed. @param {Wire.Node} node */
  put(node) {
    const known = this.#entries.get(node.id);
    if (known) {
      [known.node, known.isNumbered] = [node, null];
      return this.#redraw(this.#partOf.get(known));
    }
    const entry = this.#add(node);
    const [main] = this.#entries.get(node.parent).children;
    // A variation follows the other alternatives to the main move, and so comes just before the main move's answer.
    const next = main.children[0] ?? main.line.end;
    const part = this.#partOf.get(next);
    const added = entry.opens ? [entry, entry.line.end] : [entry];
    part.entries.splice(part.entries.indexOf(next), 0, ...added);
    for (const each of added) this.#partOf.set(each, part);
    if (part.entries.length < 2 * PART) return this.#redraw(part);
    const hadFocus = this.#hasFocus;
    const rest = this.#newPart(part.entries.splice(cutIn(part.entries, 0)));
    part.box.after(rest.box);
    if (part.isDrawn) for (const each of [part, rest]) this.#draw(each, hadFocus);
  }

  /** Marks a node, and scrolls it into view. The keyboard's focus follows if it is in the list. @param {number} id */
  select(id) {
    const entry = this.#entries.get(id);
    if (entry && entry !== this.#selected) this.#select(entry, this.#hasFocus);
  }

  /** @param {number} id */
  has(id) {
    return this.#entries.has(id);
  }

  /** @param {number} id */
  node(id) {
    return this.#entries.get(id)?.node;
  }

  /** The nodes that follow it, the main move first. @param {number} id */
  children(id) {
    return this.#entries.get(id)?.children.map(({ node }) => node) ?? [];
  }

  /** The move with its number and its marks, as a screen reader should say it. @param {number} id */
  inWords(id) {
    return inWords(this.#entries.get(id));
  }

  get #hasFocus() {
    return this.#container.contains(document.activeElement);
  }

  /** @param {Wire.Node} node */
  #add(node) {
    const parent = this.#entries.get(node.parent);
    const opens = parent.children.length > 0;
    const line = opens ? newLine(parent.line.depth + 1) : parent.line;
    /** @type {Entry} */
    const entry = { node, line, opens, ply: parent.ply + 1, children: [] };
    parent.children.push(entry);
    this.#entries.set(node.id, entry);
    return entry;
  }

  /** @param {Entry[]} entries */
  #newPart(entries) {
    const part = { entries, box: element("div"), isDrawn: false };
    part.box.style.height = `${entries.length * REM_PER_ENTRY}rem`;
    for (const key of [part.box, ...entries]) this.#partOf.set(key, part);
    return part;
  }

  /** @param {Part} part */
  #redraw(part) {
    if (part.isDrawn) this.#draw(part, this.#hasFocus);
  }

  /** @param {Part} part */
  #draw(part, hadFocus = false) {
    part.isDrawn = true;
    part.box.style.removeProperty("height");
    part.box.replaceChildren(...rowsOf(part.entries));
    if (this.#partOf.get(this.#selected) === part) this.#mark(hadFocus);
  }

  /**
   * What is in view stays where it is while a part above it takes its real height.
   * An IntersectionObserver would look at every part for each frame, where this halves its way to the first.
   */
  #drawNearView() {
    const list = this.#container;
    const [boxes, height] = [/** @type {HTMLCollectionOf<HTMLElement>} */ (list.children), list.clientHeight];
    let [low, high] = [0, boxes.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (boxes[middle].offsetTop > list.scrollTop - height / 2) high = middle - 1;
      else low = middle;
    }
    for (let index = low; height && boxes[index]?.offsetTop < list.scrollTop + 1.5 * height; index++) {
      const part = this.#partOf.get(boxes[index]);
      if (part.isDrawn) continue;
      const [{ offsetTop, offsetHeight }, { scrollTop }] = [part.box, list];
      this.#draw(part);
      if (offsetTop < scrollTop) list.scrollTop = scrollTop + part.box.offsetHeight - offsetHeight;
    }
  }

  /** @param {Entry} entry @param {boolean} withFocus */
  #select(entry, withFocus) {
    this.#selected?.button.removeAttribute("aria-current");
    this.#selected?.button.setAttribute("tabindex", "-1");
    this.#selected = entry;
    const part = this.#partOf.get(entry);
    if (part.isDrawn) this.#mark(withFocus);
    else this.#draw(part, withFocus);
    this.#reveal();
  }

  /** The parts that are drawn round the selected move can push it away, hence the second scroll. */
  #reveal() {
    if (!this.#selected || !isStyled) return;
    this.#scroll();
    this.#drawNearView();
    this.#scroll();
  }

  /** @param {boolean} withFocus */
  #mark(withFocus) {
    const { button } = this.#selected;
    button.setAttribute("aria-current", "step");
    button.tabIndex = 0;
    if (withFocus) button.focus({ preventScroll: true });
  }

  /** Only the list scrolls, never the page. The move goes near the top, which leaves room for its comment. */
  #scroll() {
    const [list, { top, bottom }] = [this.#container, this.#selected.button.getBoundingClientRect()];
    const view = list.getBoundingClientRect();
    const isInView = top >= view.top && bottom <= view.top + view.height * 0.6;
    if (!isInView) list.scrollTop += top - view.top - view.height * 0.15;
  }
}

/** @param {number} depth */
function newLine(depth) {
  /** @type {Line} */
  const line = { depth, end: null };
  line.end = { line };
  return line;
}

/** Each move, then the alternatives to it, then its answer. A stack stands in for recursion. @param {Entry} first */
function inReadingOrder(first) {
  const ordered = [first];
  const ahead = [{ after: first, isListed: true }];
  while (ahead.length) {
    const { after, isListed } = ahead.pop();
    if (!isListed) ordered.push(after);
    const [main, ...others] = after.children;
    ordered.push(main ?? after.line.end);
    if (main) ahead.push({ after: main, isListed: true });
    for (const other of others.reverse()) ahead.push({ after: other, isListed: false });
  }
  return ordered;
}

/** Where the part that begins at `start` ends: if it can, not between White's move and Black's. @param {Entry[]} entries @param {number} start */
const cutIn = (entries, start) => start + PART + Number(entries[start + PART]?.ply % 2 === 0);

/** @param {Entry[]} entries */
function* inParts(entries) {
  for (let start = 0; start < entries.length; start = cutIn(entries, start))
    yield entries.slice(start, cutIn(entries, start));
}
