// Choosing a pack and a puzzle. The page keeps to one unfinished run of each pack, so that they do not pile up.

import { quoted } from "../common/commands.js";
import { $ } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { link } from "../common/link.js";
import { words } from "../words/puzzle.js";

let packs = [];

export async function refreshPacks(current) {
  packs = (await link.ask("puzzles")).packs ?? packs;
  const options = packs.map((pack) => [pack.name, words.puzzle.packName(pack)]);
  $("#choice select").replaceChildren(...optionsOf(options, current));
}

/** For someone who has named none: their homework, the last that they were in, or else the first. */
export async function likeliestPack() {
  const [{ homework = [] }, { games = [] }] = await Promise.all([
    link.ask("homework"),
    link.ask("games kind:puzzle result:unfinished"),
    refreshPacks(),
  ]);
  const known = packs.map(({ name }) => name);
  const open = homework.filter(({ next }) => next).map(({ pack }) => pack);
  return [...open, ...games.map(({ setup }) => setup.pack)].find((name) => known.includes(name)) ?? known[0];
}

/** Brings it to the front, and tells `opened`. Ending a run loses nothing, since work is kept by puzzle. */
export async function openPack(pack, number, opened) {
  const puzzles = packs.find(({ name }) => name === pack)?.puzzles;
  if (number > puzzles) return { error: { reason: "no-such-puzzle", pack, puzzles } };
  let reply = await link.ask(`homework ${quoted(pack)}`);
  if (reply.error) return reply;
  if (number && number !== reply.puzzle) {
    const earlier = reply;
    await link.ask(`end @${earlier.game}:${earlier.step}`);
    reply = await link.ask(`start puzzle ${quoted(pack)} ${number}`);
    if (reply.error) opened(await link.ask("board"));
    else if (!earlier.step) await link.ask(`delete ${earlier.game}`);
  }
  if (!reply.error) opened(reply);
  return reply;
}
