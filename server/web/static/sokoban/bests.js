// The user's bests: all of them, and that of the level on show.

import { quoted } from "../common/commands.js";
import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { words } from "../words/sokoban.js";

const { sokoban } = words;

const list = new List($("#bests"), sokoban.noBests, (best) => row(best.title, sokoban.score(best)));
let known = { pack: null, bests: [] };

/** The same map may be in several packs. Asked about one pack, the server gives each best its level in that one. */
export async function refreshBests(pack) {
  const [all, inPack] = await Promise.all([link.ask("best"), pack && link.ask(`best ${quoted(pack)}`)]);
  if (all.bests) list.show(all.bests);
  if (inPack?.bests) known = { pack, bests: inPack.bests };
}

export const bestOf = ({ pack, level }) => pack === known.pack && known.bests.find((best) => best.level === level);
