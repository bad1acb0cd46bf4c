// The games of the people in the room, with those that have lately ended.

import { addressOf } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { $, button, element, setText } from "../common/dom.js";
import { listed, resultText } from "../common/format.js";
import { Keyed } from "../common/keyed.js";
import { tr } from "../common/words.js";
import { isPaused, openClock, openResult, pauseLabel, togglePause } from "../organising/arbiter.js";
import { nameOf } from "../organising/requests.js";
import { openTalk } from "./records.js";

const rows = new Keyed(
  $("#games ul"),
  (/** @type {Wire.RoomGame} */ { game, players }) => `${game} ${players}`,
  gameRow,
);
const computerRows = new Keyed($("#computer-games"), (/** @type {Wire.RoomPerson} */ { id }) => id, computerRow);

/** @param {Wire.InTheRoom} room */
export function showGames({ people, ended, more_ended: moreEnded }) {
  const names = new Map(people.map((person) => [person.id, nameOf(person)]));
  const byNumber = new Map([...people.flatMap(({ games }) => games), ...ended].map((game) => [game.game, game]));
  const games = [...byNumber.values()].sort((one, other) => other.game - one.game);
  rows.show(games.map((game) => ({ ...game, waits_for: game.waits_for.map((id) => names.get(id) ?? id) })));
  const alone = people.filter((person) => person.computer_game);
  computerRows.show(alone);
  $("#no-games").hidden = games.length + alone.length > 0;
  $("#void-leftovers").hidden = games.every(({ result }) => result);
  $("#more-games").hidden = !people.some((person) => person.more_games);
  $("#more-ended").hidden = !moreEnded;
  $("#resume-all").classList.toggle("halt", games.some(isPaused));
}

/** @param {Wire.RoomGame} game */
function stateOf({ result, waits_for: names, paused }) {
  if (result) return resultText(result);
  if (names.length) return tr("Waits for {names}", { names: isolated(listed(names)) });
  return paused ? (paused === "organiser" ? tr("Paused") : tr("Adjourned")) : "";
}

function computerRow() {
  const [title, number] = [element("strong"), element("small")];
  const what = element("a", { class: "what" }, title, number);
  function draw(/** @type {Wire.RoomPerson} */ { id, computer_game: game }) {
    what.href = addressOf("chess", game);
    setText(title, tr("{name} – the computer", { name: isolated(id) }));
    setText(number, tr("Game {game}", { game }));
  }
  return { root: element("li", {}, what), draw };
}

/** @param {Wire.RoomGame} game */
function gameRow(game) {
  const [white, black] = game.players;
  const current = () => ({ ...game, players: { white, black } });
  const look = { class: "small quiet" };
  const pause = button("", () => togglePause(current()), look);
  const clock = button(tr("Clock…"), () => openClock(current()), look);
  const result = button(tr("Result…"), () => openResult(current()), look);
  const talk = button(tr("Talk"), () => openTalk(game.game), look);
  const badge = element("span", { class: "badge plain" });
  const what = element(
    "a",
    { class: "what", href: addressOf(game.kind, game.game) },
    element("strong", {}, element("bdi", {}, white), " – ", element("bdi", {}, black)),
    element("small", {}, tr("Game {game}", { game: game.game })),
  );
  function draw(/** @type {Wire.RoomGame} */ now) {
    game = now;
    pause.hidden = Boolean(now.result);
    clock.hidden = !now.has_clock;
    setText(pause, pauseLabel(current()));
    setText(badge, stateOf(now));
    badge.classList.toggle("halt", isPaused(now));
  }
  const tools = element("div", { class: "tools" }, pause, clock, result, talk);
  return { root: element("li", { "data-game": game.game }, what, badge, tools), draw };
}
