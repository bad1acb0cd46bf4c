// Following the tournament that the address names: its heading, and its countdown, which runs on from the last answer.

import { clockText } from "../board/clock.js";
import { $, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { aboutOf } from "../tournaments/list.js";

const TICK_MS = 250;

const named = new URLSearchParams(location.search).get("number");

export const tournament = /^\d{1,9}$/.test(named) ? Number(named) : 0;

/** @param {(shown: Wire.TournamentOverview) => unknown} [changed] */
export function followOverview(changed) {
  let endsAt = 0;

  function tick() {
    const leftMs = Math.max(0, endsAt - performance.now());
    setText($("#countdown"), endsAt ? clockText(Math.ceil(leftMs / 1000) * 1000, false) : "");
  }

  /** @param {Wire.TournamentOverview} shown */
  function show(shown) {
    endsAt = ["break", "time"].includes(shown.waits_for) ? performance.now() + shown.left_ms : 0;
    $("#event").hidden = false;
    setTitle(shown.name);
    setText($("#problem"), "");
    setText($("#name"), shown.name);
    setText($("#about"), aboutOf(shown));
    setText($("#waits"), shown.status);
    tick();
    changed?.(shown);
  }

  link.follow("read-tournament", { tournament }, show, (answer) =>
    setText($("#problem"), tournament ? reasonOf(answer) : tr("The address names no tournament.")),
  );
  setInterval(() => link.up && tick(), TICK_MS); // with the line down, nobody here knows whether the time runs
  link.game = 0;
}
