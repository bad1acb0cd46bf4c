// Following the tournament that the address names. Hundreds may do so, so only its small overview is polled, and the
// long lists are fetched when its version has changed.

import { clockText } from "../chess/clock.js";
import { $, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { poll } from "../common/poll.js";
import { setTitle } from "../common/title.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/tournament.js";

const EVERY_MS = 2000;
const LISTS_EVERY_MS = 3500;
const TICK_MS = 250;

const { tournament: said } = words;
const named = new URLSearchParams(location.search).get("number");

export const number = /^\d{1,9}$/.test(named) ? Number(named) : null;

export const ask = (verb, rest = "") => link.ask(`tournament ${verb} ${number} ${rest}`);

/**
 * Draws the page's heading and countdown. `changed` gets each overview, and `fetchLists` those with a new version; it
 * resolves with whether it succeeded. Returns a way to fetch everything now, for after the user has changed something.
 */
export function follow(changed, fetchLists) {
  let lists = { version: null, at: -Infinity };
  let endsAt = null;

  const refresh = poll(EVERY_MS, async () => {
    const shown = number === null ? null : await ask("show");
    if (!shown || shown.error?.code === "bad-argument")
      return setText($("#problem"), reasonOf(shown ?? {}) || said.unnamed);
    if (shown.error) return;
    endsAt = ["break", "time"].includes(shown.waits_for) ? performance.now() + shown.left_ms : null;
    drawHeading(shown);
    tick();
    changed(shown);
    if (shown.version === lists.version || performance.now() - lists.at < LISTS_EVERY_MS) return;
    lists = { version: shown.version, at: performance.now() };
    if (!(await fetchLists(shown))) lists.version = null;
  });

  function tick() {
    const leftMs = Math.max(0, endsAt - performance.now());
    setText($("#countdown"), endsAt === null ? "" : clockText(Math.ceil(leftMs / 1000) * 1000, false));
  }

  function refreshAll() {
    lists = { version: null, at: -Infinity };
    return refresh();
  }

  setInterval(() => link.up && tick(), TICK_MS); // with the line down, nobody here knows whether the time runs
  link.on("tournament", (event) => event.tournament === number && !document.hidden && refresh());
  link.game = 0;
  return refreshAll;
}

function drawHeading(shown) {
  $("#event").hidden = false;
  setTitle(shown.name);
  setText($("#name"), shown.name);
  setText($("#about"), words.tournaments.about(shown));
  setText($("#waits"), shown.failure ? said.failure(shown.failure) : (said.waits[shown.waits_for] ?? said.over)(shown));
}
