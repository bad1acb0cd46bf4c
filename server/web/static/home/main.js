// The home page. Each list follows a feed of its own.

import "./homework.js";
import "./tournaments.js";
import { takeFromAddress } from "../common/addresses.js";
import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { returnToPlace } from "../common/place.js";
import { openPage } from "../common/shell.js";
import { openStart } from "../common/starting.js";
import { openChallenge } from "./challenge.js";
import { mine, running } from "./games.js";
import { challenges, seeks } from "./lobby.js";
import { ladder } from "./people.js";
import { clearSearch, finished } from "./search.js";
import { setUpUpload } from "./upload.js";

Promise.all([challenges, seeks, mine, running, ladder, finished].map((list) => list.ready)).then(returnToPlace);
link.on("greeting", () => {
  const opponent = takeFromAddress("challenge"); // from a player's page
  if (opponent) openChallenge(opponent);
});
$("#open-challenge").addEventListener("click", () => openChallenge());
for (const name of /** @type {const} */ (["computer", "solo"]))
  $(`[data-starts=${name}]`).addEventListener("click", () => openStart(name));
setUpUpload(clearSearch); // or a search could hide the new games
// With a game in front, this page would count as sitting at its board.
link.game = 0;
openPage();
