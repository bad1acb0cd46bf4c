// Where a pupil goes when the show is over: to a game that has begun for them, or else back to where they were.

import { addressOf } from "../common/addresses.js";
import { link } from "../common/link.js";
import { BEFORE_SHOW } from "./summons.js";

const openedMs = Date.now();
/** The address of a game that this page has heard begin. */
let begun = "";

link.on("waiting", ({ waiting: game, other_kind: kind }) => {
  begun = addressOf(kind, game);
});

/** The news of a game is lost while the line is down, and may come second from another server. @param {number} sinceMs */
async function gameBegunSince(sinceMs) {
  const { games = [] } = await link.request("list-games", {});
  const found = games.find(
    ({ side, setup, paused, started_ms: ms }) => side && !setup.computer && !paused && (setup.clock || ms >= sinceMs),
  );
  return found && addressOf(found.kind, found.number);
}

export async function leaveShow() {
  const { address = "/", ms = openedMs } = JSON.parse(sessionStorage.getItem(BEFORE_SHOW)) ?? {};
  const found = begun || (await gameBegunSince(ms));
  sessionStorage.removeItem(BEFORE_SHOW);
  location.replace(begun || found || address);
}
