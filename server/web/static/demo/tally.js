// The class's answers as a list, each with a bar as long as its share.

import { withFigures } from "../board/notation.js";
import { element, fill } from "../common/dom.js";
import { numberText } from "../common/format.js";
import { trn } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */

/** What each list shows. One that is the same is left alone, and so keeps the focus. @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * @param {Element} list @param {Wire.Tally[]} answers commonest first
 * @param {{ own?: string, beside?: (answer: Wire.Tally) => Child }} options
 */
export function drawTally(list, answers, { own, beside } = {}) {
  const key = JSON.stringify([answers, own]);
  if (drawn.get(list) === key) return;
  drawn.set(list, key);
  const rows = answers.map((answer) => {
    const { move, san, count } = answer;
    const bar = element("span", { class: "share" });
    bar.style.setProperty("--share", String(count / answers[0].count));
    return element(
      "li",
      { "aria-current": move === own && "true" },
      element("span", { class: "unseen" }, tallyLine(answer)),
      element("strong", { "aria-hidden": "true" }, withFigures(san)),
      bar,
      element("span", { class: "count", "aria-hidden": "true" }, numberText(count)),
      beside?.(answer),
    );
  });
  fill(list, ...rows);
}

/** @param {Wire.Tally} answer */
export const tallyLine = ({ san: move, count }) =>
  trn("{move}: {count} answer", "{move}: {count} answers", { move, count });

/** Someone who has answered may have left since. @param {Wire.Audience} audience */
export const answeredText = ({ answered, here }) =>
  trn("{answered} of {all} has answered", "{answered} of {all} have answered", {
    answered,
    all: numberText(Math.max(here, answered)),
  });
