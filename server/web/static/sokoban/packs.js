// Choosing a pack and a level, and the user's bests.

import { $, element, onSubmit } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { counted, reasonOf } from "../common/words.js";

const bests = new List($("#bests"), "No level cleared yet.", (best) => row(best.title, score(best)));

export const score = ({ turns, pushes }) => `${counted(turns, "turn")}, ${counted(pushes, "push", "pushes")}`;

export async function refreshPacks(current) {
  const { packs } = await link.ask("packs");
  if (!packs) return;
  const options = packs.map(({ name, levels }) =>
    element("option", { value: name, selected: name === current && "" }, `${name} (${levels})`),
  );
  $("#choice select").replaceChildren(...options);
}

export async function refreshBests() {
  const reply = await link.ask("best");
  if (reply.bests) bests.show(reply.bests);
}

/** The game that was in front is set aside, and stays among the user's games. */
export function onChoice(begun) {
  onSubmit($("#choice"), async ({ pack = "", level }) => {
    const line = `start sokoban "${pack}" ${level}`; // in quotes, as a pack's name may end in a number
    let reply = await link.ask(line);
    if (reply.error?.code === "game-running") {
      const earlier = reply.game;
      await link.ask("adjourn");
      reply = await link.ask(line);
      if (reply.error) await link.ask(`load ${earlier}`);
    }
    if (reply.error) return reasonOf(reply);
    begun(reply);
  });
}
