// The games that a form offers. One value names each: chess's rules, a mini-game in the box, or the goal of one's own.

import { element } from "./dom.js";
import { rulesName } from "./format.js";
import { optionsOf } from "./forms.js";
import { link } from "./link.js";
import { tr } from "./words.js";

export const RULE_SETS = ["standard", "960", "capture"];
/** @type {Wire.Box} */
export const NO_MINIS = { minis: [], goals: [] };

export const isMini = (/** @type {string} */ rules) => !RULE_SETS.includes(rules);
export const kindOf = (/** @type {string} */ rules) => (isMini(rules) ? "mini" : "chess");

let listed = NO_MINIS;

/** There are none while the server cannot be asked. */
export async function listMinis() {
  if (listed === NO_MINIS) {
    const answer = await link.request("list-minis", {});
    if (!answer.error) listed = answer;
  }
  return listed;
}

/** @param {string[]} ruleSets @param {Wire.Box} listed */
export function gameOptions(ruleSets, { minis, goals }) {
  const group = (/** @type {string} */ label, /** @type {string[][]} */ options) =>
    options.length ? [element("optgroup", { label }, ...optionsOf(options))] : [];
  const chess = ruleSets.map((name) => [name, rulesName(name)]);
  const boxed = minis.map(({ name, title }) => [name, title]);
  const own = goals.map(({ goal, title }) => [goal, title]);
  return [...group(tr("Chess"), chess), ...group(tr("Mini-games"), boxed), ...group(tr("A mini-game of my own"), own)];
}
