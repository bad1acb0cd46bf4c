// Choosing a pack and a level. The page keeps to one unfinished game in each pack, so that they do not pile up.

import { quoted } from "../common/commands.js";
import { $, onSubmit, setText } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { deletableRow, GameList } from "../common/games.js";
import { post } from "../common/http.js";
import { link } from "../common/link.js";
import { confirmed } from "../common/messages.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/sokoban.js";

const { common, sokoban } = words;
const form = $("#choice");
let packs = [];

const unfinished = new GameList($("#unfinished"), "", "games kind:sokoban result:unfinished", {
  makeRow: (game) => deletableRow(game, refreshUnfinished),
  arrange: (games) => games.filter((game) => game.number !== link.game),
});

export async function refreshPacks(current) {
  packs = (await link.ask("packs")).packs ?? packs;
  const chosen = form.elements.pack.value || current;
  const options = packs.map((pack) => [pack.name, sokoban.packName(pack)]);
  form.elements.pack.replaceChildren(...optionsOf(options, chosen));
  sayWhatStartDoes();
}

/** Resolves with them, newest first. */
export async function refreshUnfinished() {
  await unfinished.refresh();
  $("#unfinished").hidden = unfinished.games.every((game) => game.number === link.game);
  sayWhatStartDoes();
  return unfinished.games;
}

/** `open` gets each game that comes to the front. */
export function onChoice(open) {
  form.addEventListener("input", () => {
    $(".problem", form).replaceChildren();
    sayWhatStartDoes();
  });
  onSubmit(form, async ({ pack = "", level }) => {
    const known = packs.find(({ name }) => name === pack);
    if (Number(level) > known?.levels) return sokoban.noLevel(known, level);
    await refreshUnfinished();
    const reply = await choose(pack, Number(level), open);
    if (!reply.error) form.elements.level.value = "";
    await refreshUnfinished();
    return reasonOf(reply);
  });
}

async function choose(pack, level, open) {
  const listed = unfinishedIn(pack);
  if (!listed) return start(pack, level, open);
  const earlier = await link.ask(`load ${listed.number}`);
  if (earlier.error) return earlier;
  open(earlier);
  if (!level || level === earlier.level) return earlier;
  const isUntouched = !earlier.step && !listed.name;
  if (!isUntouched && !(await confirmed(sokoban.leave(earlier), sokoban.leaveVerb, sokoban.leaveDetail(level))))
    return earlier;
  const reply = await start(pack, level, open);
  if (reply.error) return reply;
  // Only now, so that a refused start costs nothing. The route ends a game without bringing it to the front.
  const { game, step } = earlier;
  return isUntouched ? link.ask(`delete ${game}`) : post("/end", new URLSearchParams({ game, step }));
}

/** A game that is in front is set aside, and stays among the unfinished. */
async function start(pack, level, open) {
  const line = `start sokoban ${quoted(pack)} ${level || ""}`; // in quotes, as a pack's name may end in a number
  let reply = await link.ask(line);
  if (reply.error?.code === "game-running") {
    const earlier = reply.game;
    await link.ask("adjourn");
    reply = await link.ask(line);
    if (reply.error) await link.ask(`load ${earlier}`);
  }
  if (!reply.error) open(reply);
  return reply;
}

function unfinishedIn(pack) {
  const games = unfinished.games.filter((game) => game.setup.pack === pack);
  return games.find((game) => game.number === link.game) ?? games[0];
}

function sayWhatStartDoes() {
  const { pack, level } = form.elements;
  const goesOn = unfinishedIn(pack.value);
  level.placeholder = goesOn ? sokoban.current : sokoban.first;
  setText($("[type=submit]", form), goesOn && !level.value ? sokoban.goOn : common.start);
}
