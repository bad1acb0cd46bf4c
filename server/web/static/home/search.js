// The finished games, and the search among all of the user's. The address holds the search, so Back returns to it.

import { quoted } from "../common/commands.js";
import { $, onSubmit, setText } from "../common/dom.js";
import { deletableRow, GameList } from "../common/games.js";
import { words } from "../words/home.js";
import { reasonOf } from "../words/refusals.js";

const TYPING_PAUSE_MS = 250;
const EVERYTHING = "games all";

const form = $("#search");
const { search: said } = words;
let typing = null;
let whenDeleted = null;

const list = new GameList($("#finished"), said.noneFinished, EVERYTHING, {
  makeRow: (game) => deletableRow(game, whenDeleted),
  arrange: (games) => (list.command === EVERYTHING ? games.filter((game) => game.result) : games),
});

export function setUpSearch(refreshOwnGames) {
  whenDeleted = refreshOwnGames;
  const asked = new URLSearchParams(location.search);
  for (const field of form.querySelectorAll("[name]")) field.value = (asked.get(field.name) ?? "").slice(0, 100);
  list.command = command();
  form.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_PAUSE_MS);
  });
  onSubmit(form, search);
  $("#clear-search").addEventListener("click", clearSearch);
}

export function clearSearch() {
  form.reset();
  return search();
}

export async function refreshFinished() {
  const isSearch = list.command !== EVERYTHING;
  const { from, to } = Object.fromEntries(filters());
  $("#clear-search").disabled = !isSearch;
  $("#archive").classList.toggle("searching", isSearch);
  if (from > to) return setText($(".problem", form), said.backwards);
  const reply = await list.refresh();
  if (!reply) return;
  setText($(".problem", form), isSearch ? reasonOf(reply) : "");
  if (reply.error) return;
  list.whenEmpty = isSearch ? said.noneFound : said.noneFinished;
  setText($("#finished-title"), isSearch ? said.found(list.games.length, reply.more) : said.finished);
}

async function search() {
  clearTimeout(typing);
  if (list.command !== command()) {
    list.command = command();
    list.fold();
  }
  const query = String(new URLSearchParams(filters()));
  history.replaceState(history.state, "", query ? `/?${query}` : "/");
  await refreshFinished();
  const resultsAreLow = form.getBoundingClientRect().bottom > innerHeight * 0.7;
  if (query && resultsAreLow) form.scrollIntoView();
}

function filters() {
  return [...new FormData(form)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);
}

/** Each value is in quotes, so that nothing in it can be read as a filter or a guard. */
function command() {
  const given = filters();
  if (!given.length) return EVERYTHING;
  const { from, to } = Object.fromEntries(given);
  if (from || to) given.push(["zone", zoneOn(from ?? to)]);
  return `games ${given.map(([name, value]) => `${name}:${quoted(value)}`).join(" ")}`;
}

/** The browser's distance from UTC on that day, such as +02:00. */
function zoneOn(day) {
  const minutes = -Math.round(new Date(`${day}T12:00`).getTimezoneOffset());
  return `${minutes < 0 ? "-" : "+"}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}
