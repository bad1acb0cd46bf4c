// The finished games, and the search among all of the user's. The address holds the search, so Back returns to it.

import { $, composing, onSubmit, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { deletableRow, GameList } from "../common/games.js";
import { tr, trn } from "../common/words.js";

const TYPING_PAUSE_MS = 250;
// A whole one is searched for at once, since the last of a word stays open until another key is pressed.
const HALF_A_SYLLABLE = /[ㄱ-ㅣ]$/;

/** @type {HTMLFormElement} */
const form = $("#search");
let typing = 0;
let query = "";
let hasJustSearched = false;

export const finished = new GameList($("#finished"), "", null, {
  makeRow: deletableRow,
  refused: (answer) => setText($(".problem", form), reasonOf(answer)),
  drawn({ games, more }) {
    const values = { count: games.length };
    const found = more
      ? trn("Over {count} game found", "Over {count} games found", values)
      : trn("{count} game found", "{count} games found", values);
    setText($(".problem", form), "");
    setText($("#finished-title"), query ? found : tr("Finished games"));
    finished.whenEmpty = query ? tr("None of your games matches.") : tr("None yet.");
    if (hasJustSearched && query && form.getBoundingClientRect().bottom > innerHeight * 0.7) form.scrollIntoView();
    hasJustSearched = false;
  },
});

export function clearSearch() {
  form.reset();
  search();
}

function search() {
  clearTimeout(typing);
  if (query !== String(new URLSearchParams(filters()))) finished.fold();
  hasJustSearched = true;
  follow();
  history.replaceState(history.state, "", query ? `/?${query}` : "/");
}

function follow() {
  const { from, to, ...others } = filters();
  query = String(new URLSearchParams(filters()));
  $("#clear-search").disabled = !query;
  $("#archive").classList.toggle("searching", Boolean(query));
  const day = from ?? to;
  const zone = day ? -Math.round(new Date(`${day}T12:00`).getTimezoneOffset()) : 0;
  const days = { first_day: from, last_day: to, zone_minutes: zone };
  finished.follow({ ...others, ...days, finished_too: true, unfinished_too: Boolean(query) });
}

function filters() {
  const values = [...new FormData(form)].map(([name, value]) => /** @type {const} */ ([name, String(value).trim()]));
  return Object.fromEntries(values.filter(([, value]) => value));
}

const asked = new URLSearchParams(location.search);
for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]")))
  field.value = (asked.get(field.name) ?? "").slice(0, 100);
for (const name of ["input", "compositionend"])
  form.addEventListener(name, () => {
    clearTimeout(typing);
    if (!HALF_A_SYLLABLE.test(composing)) typing = setTimeout(search, TYPING_PAUSE_MS);
  });
onSubmit(form, search);
$("#clear-search").addEventListener("click", clearSearch);
follow();
