// Homework from a class's own mistakes: the button that begins a search of their games, its progress and its outcome.

import { isolated } from "../common/bidi.js";
import { button, element, setText } from "../common/dom.js";
import { dayOf, reasonOf, short } from "../common/format.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { tr, trn } from "../common/words.js";
import { editorAddress } from "../homework/addresses.js";

const LONGEST_NAME = 60;
const LONGEST_GROUP_IN_A_NAME = 20;

document.head.append(element("link", { rel: "stylesheet", href: new URL("class.css", import.meta.url).href }));

/**
 * `group` gives the chosen class, or nothing for all of the user's. `onPack` hears of each pack that becomes ready
 * while the page is open.
 * @param {HTMLElement} container @param {{ group: () => string | null, onPack: (name: string) => unknown }} page
 */
export function mountMistakes(container, { group, onPack }) {
  /** @type {Wire.MistakeSearch[]} */
  let searches = null;
  const list = element("ul", { class: "searches" });
  const keyOf = (/** @type {Wire.MistakeSearch} */ { pack }) => pack;
  const rows = new Keyed(list, keyOf, ({ pack }) => searchRow(pack, group));
  const begin = button(tr("From their own mistakes…"), () => askForName(group(), searches ?? []));
  container.classList.add("mistakes");
  container.append(begin, list);

  function show(/** @type {Wire.MistakeSearches} */ reply) {
    const wasReady = (/** @type {string} */ name) => searches.some(({ pack, size }) => size && pack === name);
    const ready = searches ? reply.searches.filter(({ pack, size }) => size && !wasReady(pack)) : [];
    const hadFocus = list.contains(document.activeElement);
    searches = reply.searches;
    rows.show(searches);
    if (hadFocus && !list.contains(document.activeElement)) begin.focus();
    for (const { pack } of ready) onPack(pack);
  }
  link.follow("list-mistake-searches", {}, show);
}

/** @param {string | null} group @param {Wire.MistakeSearch[]} searches */
async function askForName(group, searches) {
  const { field, openForm } = await import("../common/forms.js");
  const day = dayOf(Date.now()).replace(/\s/g, " ");
  const first = group
    ? tr("Mistakes of {group}, {day}", { group: short(group, LONGEST_GROUP_IN_A_NAME), day })
    : tr("Our mistakes, {day}", { day });
  let value = first;
  for (let number = 2; searches.some(({ pack, size }) => size !== 0 && pack === value); number++)
    value = `${first} (${number})`;
  openForm("own-mistakes", {
    title: group ? tr("From the mistakes of {group}", { group }) : tr("From the mistakes of all your classes"),
    about: tr(
      "This looks through their recent games for positions where a pupil blundered and one move was clearly best. The pack names nobody, and is not homework until you assign it.",
    ),
    fields: [field(tr("Name of the pack"), { name: "pack", value, required: "", maxlength: LONGEST_NAME })],
    verb: tr("Make the pack"),
    submit: async ({ pack }) =>
      reasonOf(await link.request("search-mistakes", { pack, people: group ? { groups: [group] } : null })),
  });
}

/** @param {string} pack @param {() => string | null} group */
function searchRow(pack, group) {
  const state = element("p", { role: "status" });
  const progress = element("progress", { "aria-label": pack });
  const count = element("span", { class: "small muted" });
  const cancel = button(tr("Cancel"), () => attempt("cancel-mistake-search", { pack }), { class: "small" });
  /** With the class that is chosen by the time that it is pressed. */
  function aim() {
    open.href = editorAddress(pack, group());
  }
  const open = element("a", { class: "button small primary", click: aim }, tr("Look through it"));
  const close = button(tr("Close"), () => attempt("clear-mistake-searches", {}), { class: "small" });
  return {
    root: element("li", { class: "card row" }, state, progress, count, cancel, open, close),
    draw(/** @type {Wire.MistakeSearch} */ { games, done, size, outcome }) {
      setText(state, isolated(outcome ?? tr("Looking for mistakes, for “{pack}”…", { pack })));
      setText(count, trn("{done} of {games} game", "{done} of {games} games", { games, done }));
      Object.assign(progress, { max: games || 1, value: done });
      for (const each of [progress, count, cancel]) each.hidden = Boolean(outcome);
      aim();
      open.hidden = !size;
      close.hidden = !outcome;
    },
  };
}
