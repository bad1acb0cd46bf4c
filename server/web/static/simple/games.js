// The pupil's unfinished games, and the mini-games that there are. `whenKnown` hears of each change to either.

import { link } from "../common/link.js";
import { listMinis, NO_MINIS } from "../common/minis.js";

export const known = { minis: NO_MINIS.minis, games: /** @type {Wire.OwnGame[]} */ ([]) };
/** @type {(() => void)[]} */
const listeners = [];

export const whenKnown = (/** @type {() => void} */ listener) => listeners.push(listener);

/** As terms name it: a mini-game, or the rules of chess. @param {Wire.OwnGame} game */
export const variantOf = ({ setup }) => setup.variant ?? setup.rules;

/** Of a mini-game in the box. @param {string} variant */
export const fenOf = (variant) => known.minis.find(({ name }) => name === variant)?.fen;

function learn(/** @type {Partial<typeof known>} */ news) {
  Object.assign(known, news);
  for (const listener of listeners) listener();
}

link.on("greeting", async () => learn({ minis: (await listMinis()).minis }));
link.follow("list-games", {}, ({ games }) => learn({ games }));
