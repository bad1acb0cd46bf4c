// Playing the computer: how well it plays, and a picture for each game.

import { addressOf } from "../common/addresses.js";
import { $, button, element, fill } from "../common/dom.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { kindOf } from "../common/minis.js";
import { user } from "../common/shell.js";
import { tr, trc } from "../common/words.js";
import { known, variantOf, whenKnown } from "./games.js";
import { armies } from "./pictures.js";

/** @typedef {{ name: string, title: string, fen?: string }} Choice */

const CHESS = { name: "standard", title: tr("Chess") };
const ROBOTS = [
  { level: 1, look: "easy", label: trc("level", "Easy") },
  { level: 2, look: "medium", label: trc("level", "Medium") },
  { level: 4, look: "hard", label: trc("level", "Hard") },
];

const tiles = new Keyed($("#games"), (/** @type {Choice} */ { name }) => name, tile);
/** It stays set while the game's page loads, when a child is most likely to press again. */
let isStarting = false;

/** The games to choose from have an address of their own, so that Back leaves them. */
export const isChoosing = () => location.hash === "#play";

const levelKey = () => `level of ${user}`;

/** The picture of the computer at that level. @param {number} level */
export function robot(level) {
  const { look } = ROBOTS.filter((each) => each.level <= level).at(-1);
  return element("span", { class: `robot ${look}` });
}

/** @param {Wire.OwnGame[]} games @param {string} variant */
const underWay = (games, variant) => games.find((game) => game.setup.computer && variantOf(game) === variant);

/** The feed lags, so the server is asked whether there is a game to go on with. @param {string} variant */
async function findOrStart(variant) {
  const kind = kindOf(variant);
  const own = await attempt("list-games", { kind });
  if (own.error) return null;
  const found = underWay(own.games, variant);
  if (found) return addressOf(found.kind, found.number);
  const level = Number($("#levels :checked").value);
  const begun = await attempt("play-computer", { level, terms: { kind, variant, side: 0 } });
  return begun.error ? null : addressOf(begun.kind, begun.game);
}

/** @param {string} variant */
async function play(variant) {
  if (isStarting) return;
  isStarting = true;
  const address = await findOrStart(variant);
  if (address) location.assign(address);
  else isStarting = false;
}

/** @param {Choice} choice */
function tile({ name, title, fen }) {
  const mark = element("span", { class: "badge" });
  const root = button(armies(fen), () => play(name), { class: "tile", "data-game": name });
  root.append(element("strong", {}, title), mark);
  function draw() {
    const game = underWay(known.games, name);
    mark.hidden = !game;
    if (game) fill(mark, robot(game.setup.computer), tr("Go on"));
  }
  return { root, draw };
}

for (const { level, label } of ROBOTS) {
  const change = () => sessionStorage.setItem(levelKey(), String(level));
  const input = element("input", { type: "radio", name: "level", value: level, change });
  $("#levels").append(element("label", {}, input, robot(level), label));
}
link.on("greeting", () => {
  isStarting = false; // Back may have brought the page out of the browser's cache
  $(`#levels [value="${sessionStorage.getItem(levelKey()) ?? ROBOTS[0].level}"]`).checked = true;
});
whenKnown(() => tiles.show([...known.minis, CHESS]));
