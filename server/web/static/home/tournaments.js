// The tournaments that are open or running.

import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { List } from "../common/lists.js";
import { rowItem, tournamentRow } from "../tournaments/list.js";

const list = new List($("#tournaments"), "", tournamentRow);

link.follow("read-tournaments", {}, ({ tournaments }) => {
  list.show(tournaments.map(rowItem).sort((one, other) => Number(other.joined) - Number(one.joined)));
  $("#tournaments").hidden = !tournaments.length;
});
