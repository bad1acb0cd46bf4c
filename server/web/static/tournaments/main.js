// The list of tournaments.

import { $, onClick } from "../common/dom.js";
import { link } from "../common/link.js";
import { List } from "../common/lists.js";
import { poll } from "../common/poll.js";
import { isOrganiser, openPage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { words } from "../words/tournaments.js";
import { openNewTournament } from "./creating.js";
import { tournamentRow } from "./list.js";

const EVERY_MS = 5000;

const current = new List($("#current"), words.tournaments.none, tournamentRow);
const past = new List($("#past"), "", tournamentRow);

poll(EVERY_MS, async () => {
  $("#new").hidden = !isOrganiser;
  const { tournaments } = await link.ask("tournaments");
  if (!tournaments) return;
  const finished = tournaments.filter(({ state }) => state === "finished");
  current.show(tournaments.filter((each) => !finished.includes(each)));
  past.show(finished);
  $("#past").hidden = !finished.length;
});
onClick("#new", openNewTournament);
setTitle(words.tournaments.title);
link.game = 0;
openPage();
