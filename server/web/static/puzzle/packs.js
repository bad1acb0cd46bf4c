// Choosing a pack and a puzzle.

import { $ } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { link } from "../common/link.js";

const select = $("#choice select");
let current = "";

/** The list opens at the pack that is on the board. */
export function markPack(/** @type {string} */ pack) {
  current = pack;
  if ([...select.options].some(({ value }) => value === pack)) select.value = pack;
}

/** Brings it to the front, or with no name the likeliest. Ending a run loses nothing, since work is kept by puzzle. */
export const openPack = (pack = "", exercise = 0) =>
  link.request("open-pack", { pack, kind: "puzzle", exercise, may_end: true });

select.addEventListener("change", () => markPack(select.value));
link.follow("list-packs", { kind: "puzzle" }, ({ packs }) => {
  const options = packs.map(({ pack, size }) => [pack, `${pack} (${size})`]);
  select.replaceChildren(...optionsOf(options, current));
});
