// The home page. Its lists have no events of their own, so it asks for them again while it is in view.

import { takeFromAddress } from "../common/addresses.js";
import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { returnToPlace } from "../common/place.js";
import { openPage } from "../common/shell.js";
import { openStart } from "../common/starting.js";
import { openChallenge } from "./challenge.js";
import { refreshMine, refreshRunning, searchOlderGames } from "./games.js";
import { refreshHomework } from "./homework.js";
import { refreshLobby } from "./lobby.js";
import { refreshLadder, refreshOnline } from "./people.js";
import { clearSearch, refreshFinished, setUpSearch } from "./search.js";
import { refreshTournaments } from "./tournaments.js";
import { setUpUpload } from "./upload.js";

const EVERY_MS = 4000;
const SLOW_LISTS_EVERY = 8;

let rounds = 0;
let refreshing = false;

async function refresh(everything) {
  if (!link.up || (refreshing && !everything)) return;
  refreshing = true;
  const lists = [refreshMine, refreshLobby, refreshOnline, refreshRunning, refreshTournaments];
  if (everything) lists.push(refreshFinished, refreshLadder, refreshHomework);
  try {
    await Promise.all(lists.map((each) => each()));
    if (everything) await searchOlderGames();
    if (everything && link.up) returnToPlace();
  } finally {
    refreshing = false;
  }
}

setInterval(() => !document.hidden && refresh(++rounds % SLOW_LISTS_EVERY === 0), EVERY_MS);
document.addEventListener("visibilitychange", () => !document.hidden && refresh(true));
link.on("greeting", () => {
  refresh(true);
  const opponent = takeFromAddress("challenge"); // from a player's page
  if (opponent) openChallenge(opponent);
});
$("#open-challenge").addEventListener("click", () => openChallenge());
for (const opener of document.querySelectorAll("[data-starts]")) {
  opener.addEventListener("click", () => openStart(opener.dataset.starts));
}
setUpSearch(() => Promise.all([refreshMine(), refreshFinished()]));
setUpUpload(clearSearch); // or a search could hide the new games
// With a game in front, this page would count as sitting at its board.
link.game = 0;
openPage();
