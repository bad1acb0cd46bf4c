// The list of tournaments.

import { $, onClick } from "../common/dom.js";
import { link } from "../common/link.js";
import { List } from "../common/lists.js";
import { isStaff, openPage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { openNewTournament } from "./creating.js";
import { rowItem, tournamentRow } from "./list.js";

/** @extends {List<ReturnType<typeof rowItem>>} */
class Finished extends List {
  async unfold() {
    await super.unfold();
    await feed.change({ finished: this.shown });
  }
}

const current = new List($("#current"), tr("No tournament is open just now."), tournamentRow);
const past = new Finished($("#past"), "", tournamentRow);

const feed = link.follow("read-tournaments", { finished: past.shown }, ({ tournaments, more }) => {
  const finished = tournaments.filter(({ state }) => state === "finished");
  current.show(tournaments.filter(({ state }) => state !== "finished").map(rowItem));
  past.show(finished.map(rowItem), more);
  $("#past").hidden = !finished.length;
  $("#new").hidden = !isStaff;
});
onClick("#new", openNewTournament);
setTitle(tr("Tournaments"));
link.game = 0;
openPage();
