// A list of remarks under a summary, which is folded away unless it is short.

import { isolated } from "../common/bidi.js";
import { element } from "../common/dom.js";

const MOST_UNFOLDED = 5;

/** Null if there are no lines. @param {string} summary @param {string[]} lines */
export function fold(summary, lines, look = "") {
  if (!lines.length) return null;
  return element(
    "details",
    { class: `fold ${look}`, open: lines.length <= MOST_UNFOLDED && "" },
    element("summary", {}, summary),
    element("ul", { class: "small", tabindex: 0 }, ...lines.map((line) => element("li", {}, isolated(line)))),
  );
}
