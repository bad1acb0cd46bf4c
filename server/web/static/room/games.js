// The games of the people in the room. One that ends while the page is open stays listed, with its result.

import { addressOf } from "../common/addresses.js";
import { $, button, element, setText } from "../common/dom.js";
import { get } from "../common/http.js";
import { Keyed } from "../common/keyed.js";
import { isHalted, openClock, openResult, pauseLabel, togglePause } from "../organising/arbiter.js";
import { resultText } from "../words/catalogue.js";
import { words } from "../words/room.js";
import { openTalk } from "./records.js";

const { arbiter, common, room: said } = words;

export class Games {
  /** By number. */
  #games = new Map();
  #rows;
  #changed;

  constructor(changed) {
    this.#changed = changed;
    this.#rows = new Keyed(
      $("#games ul"),
      ({ game }) => game,
      (game) => this.#row(game),
    );
  }

  forget() {
    this.#games = new Map();
  }

  async show(people) {
    const games = this.#games;
    const nameOf = (id) => people.find((person) => person.id === id)?.real_name ?? id;
    const open = new Map(people.flatMap((person) => person.games).map((game) => [game.game, game]));
    for (const [number, game] of open) {
      const [white, black] = game.players;
      games.set(number, { ...game, players: { white, black }, waits_for: game.waits_for.map(nameOf) });
    }
    this.#draw();
    for (const game of [...games.values()].filter((each) => !each.result && !open.has(each.game))) {
      const { result } = await get(addressOf(game.kind, game.game));
      if (result) game.result = result;
      else games.delete(game.game);
      this.#draw();
    }
  }

  #draw() {
    const games = [...this.#games.values()].sort((one, other) => other.game - one.game);
    this.#rows.show(games);
    $("#no-games").hidden = games.length > 0;
    $("#resume-all").classList.toggle(
      "halt",
      games.some((game) => !game.result && isHalted(game)),
    );
  }

  #row(game) {
    const look = { class: "small quiet" };
    const ruled = (result) => {
      game.result = result;
      this.#changed();
    };
    const pause = button("", () => togglePause(game).then(this.#changed), look);
    const clock = button(arbiter.clock, () => openClock(game), look);
    const result = button(arbiter.result, () => openResult(game, ruled), look);
    const talk = button(said.talk, () => openTalk(game.game, this.#changed), look);
    const badge = element("span", { class: "badge plain" });
    const heading = [element("strong", {}, common.versus(game.players)), element("small", {}, common.game(game.game))];
    const what = element("a", { class: "what", href: addressOf(game.kind, game.game) }, ...heading);
    const draw = (now) => {
      game = now;
      pause.hidden = Boolean(now.result);
      clock.hidden = Boolean(now.result) || !now.has_clock;
      setText(pause, pauseLabel(now));
      const state = now.waits_for.length ? said.waitsFor(now.waits_for) : said.pauses[now.paused];
      setText(badge, now.result ? resultText(now.result) : (state ?? ""));
      badge.classList.toggle("halt", !now.result && isHalted(now));
    };
    const tools = element("div", { class: "tools" }, pause, clock, result, talk);
    return { root: element("li", { "data-game": game.game }, what, badge, tools), draw };
  }
}
