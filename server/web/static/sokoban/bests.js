// The user's bests: all of them, and that of the level on show.

import { $, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { tr, trn } from "../common/words.js";

/** @param {{ turns: number, pushes: number }} counts */
export const score = ({ turns, pushes }) =>
  [trn("{n} turn", "{n} turns", { n: turns }), trn("{n} push", "{n} pushes", { n: pushes })].join(", ");

const makeRow = (/** @type {Wire.LevelBest} */ best) => row(best.title, score(best));
const list = new List($("#bests"), tr("No level cleared yet."), makeRow);

link.follow("list-bests", {}, ({ bests, left_out: n }) => {
  list.show(bests);
  $("#bests-left-out").hidden = !n;
  setText($("#bests-left-out"), trn("(the first {n} is left out)", "(the first {n} are left out)", { n }));
});

/** @type {{ pack?: string, bests?: Wire.LevelBest[], feed?: { stop: () => unknown } }} */
let followed = {};

/**
 * The same map may be in several packs. Asked about one pack, the server gives each best its level in that one.
 * @param {string} pack @param {() => void} changed
 */
export function followBestsIn(pack, changed) {
  if (pack === followed.pack) return;
  followed.feed?.stop();
  followed = { pack };
  if (!pack) return;
  followed.feed = link.follow("list-bests", { pack }, ({ bests }) => {
    followed.bests = bests;
    changed();
  });
}

export const bestAt = (/** @type {number} */ level) => followed.bests?.find((best) => best.level === level);
