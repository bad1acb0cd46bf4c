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

/** The server gives them a page at a time. */
class Finished extends List {
  async unfold() {
    await super.unfold();
    await refresh();
  }
}

const current = new List($("#current"), words.tournaments.none, tournamentRow);
const past = new Finished($("#past"), "", tournamentRow);

const refresh = poll(EVERY_MS, async () => {
  $("#new").hidden = !isOrganiser;
  let reply = await link.ask("tournaments");
  if (reply.error) return;
  const finished = reply.tournaments.filter(({ state }) => state === "finished");
  current.show(reply.tournaments.filter((each) => !finished.includes(each)));
  while (reply.more && finished.length < past.shown) {
    reply = await link.ask(`tournaments before ${finished.at(-1).tournament}`);
    if (reply.error) return;
    finished.push(...reply.tournaments);
  }
  past.show(finished, reply.more);
  $("#past").hidden = !finished.length;
});
onClick("#new", openNewTournament);
setTitle(words.tournaments.title);
link.game = 0;
openPage();
