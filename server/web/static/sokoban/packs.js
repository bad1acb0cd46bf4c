// Choosing a pack and a level, or one of the other unfinished games.

import { $, onSubmit, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { optionsOf } from "../common/forms.js";
import { deletableRow, GameList } from "../common/games.js";
import { link } from "../common/link.js";
import { confirmed } from "../common/messages.js";
import { tr, trc } from "../common/words.js";

/** @import { Sokoban } from "./main.js" */

const form = $("#choice");
/** @type {Sokoban} */
let shown = null;
let chosen = "";

const unfinished = new GameList(
  $("#unfinished"),
  "",
  { kind: "sokoban" },
  { makeRow: deletableRow, arrange: (games) => games.filter(isOther), drawn: draw },
);

link.follow("list-packs", { kind: "sokoban" }, ({ packs }) => {
  const options = packs.map(({ pack, size }) => [pack, `${pack} (${size})`]);
  form.elements.pack.replaceChildren(...optionsOf(options, chosen));
  draw();
});

/** Call this whenever the game on show has changed. @param {Sokoban} game */
export function showChoice(game) {
  const isAnother = game?.game !== shown?.game;
  shown = game;
  if (isAnother) {
    chosen = game?.pack ?? chosen;
    for (const option of form.elements.pack.options) if (option.value === chosen) option.selected = true;
    unfinished.redraw();
  }
  draw();
}

/** @param {(opened: Wire.Replies["open-pack"]) => void} show */
export function onChoice(show) {
  form.addEventListener("input", () => {
    chosen = form.elements.pack.value;
    $(".problem", form).replaceChildren();
    draw();
  });
  onSubmit(form, async ({ pack = "", level }) => {
    const exercise = isInPlay(pack) && Number(level) === shown.level ? 0 : Number(level);
    const choice = { kind: "sokoban", pack, exercise };
    let reply = await link.request("open-pack", choice);
    if (reply.error?.reason === "game-would-end") {
      if (!(await mayEnd(pack, exercise))) return "";
      reply = await link.request("open-pack", { ...choice, may_end: true });
    }
    if (reply.error) return reasonOf(reply);
    form.elements.level.value = "";
    return show(reply);
  });
}

/** @param {string} pack @param {number} level */
function mayEnd(pack, level) {
  const question = isInPlay(pack)
    ? tr("End your game at level {level} of {pack}?", { level: shown.level, pack })
    : tr("End your unfinished game in {pack}?", { pack });
  const detail = tr("A new one then starts at level {level}. Your bests are kept.", { level });
  return confirmed(question, tr("End it and start"), detail);
}

const isInPlay = (/** @type {string} */ pack) => shown?.pack === pack && !shown.result;

function isOther(/** @type {Wire.OwnGame} */ { number }) {
  return number !== shown?.game;
}

function draw() {
  const { pack, level } = form.elements;
  const others = unfinished.items.filter(isOther);
  const goesOn = isInPlay(pack.value) || others.some(({ setup }) => setup.pack === pack.value);
  $("#unfinished").hidden = !others.length;
  level.placeholder = goesOn ? trc("level", "Current") : trc("level", "Next");
  setText($("[type=submit]", form), goesOn && !level.value ? tr("Continue") : tr("Start"));
}
