// The dialogs that start games for other people. The browser remembers the terms for the next round.

import { isolated } from "../common/bidi.js";
import { $, element, setText } from "../common/dom.js";
import { colourName, reasonOf } from "../common/format.js";
import { choice, openForm, sideBySide, tick } from "../common/forms.js";
import { gameField } from "../common/game-field.js";
import { link } from "../common/link.js";
import { isOrganiser, user } from "../common/shell.js";
import { clockFields, termsIn } from "../common/terms.js";
import { tr, trn } from "../common/words.js";
import { nameOf } from "../organising/requests.js";
import { DOING } from "./people.js";

const FIRST_TERMS = { minutes: "10", added: "5" };

/**
 * The position on the teacher's board, whose show these games end. If it is on show, `ids` are those who see it.
 * @typedef {{ rules: string, fen: string, ids: string[] | null }} From
 */

/** @param {string} group @param {Wire.RoomPerson[]} people @param {From} [from] */
export function openPairAll(group, people, from) {
  const free = people.filter(
    (person) => person.online && person.free && (group || !["organiser", "teacher"].includes(person.role)),
  );
  const ticks = free.map((person) => {
    const isTicked = from?.ids?.includes(person.id) ?? true;
    return tick(element("bdi", {}, nameOf(person)), { value: person.id, checked: isTicked && "" });
  });
  const unticked = () => free.filter((_, index) => !$("input", ticks[index]).checked).map(({ id }) => id);
  openForm("pairing", {
    title: group
      ? tr("Pair all of {group}", { group })
      : isOrganiser
        ? tr("Pair everyone")
        : tr("Pair all of your pupils"),
    about: trn(
      "{count} person is online and free. Untick anyone who is not to play.",
      "{count} people are online and free. Untick anyone who is not to play.",
      { count: free.length },
    ),
    fields: [element("fieldset", { class: "row", "aria-label": tr("Who plays") }, ...ticks), ...termsFields(from)],
    verb: tr("Start"),
    async submit(values) {
      const fields = { group: group || null, terms: termsIn(values), but: unticked(), ends_show: Boolean(from) };
      return showPairs(await link.request("pair-all", fields), values);
    },
  });
}

/**
 * The first two of `chosen` are offered as White and Black.
 * @param {Wire.RoomPerson[]} people @param {Wire.Member[]} chosen @param {() => void} whenPaired
 */
export function openPairTwo(people, chosen, whenPaired) {
  const options = people.map(({ id, real_name: realName, doing }) => {
    const name = isolated(realName && realName !== id ? `${realName} (${id})` : id);
    return [id, doing === "free" ? name : `${name} – ${DOING[doing]}`];
  });
  if (!people.some(({ id }) => id === user)) options.push([user, tr("{name} (you)", { name: isolated(user) })]);
  const seats = ["white", "black"].map((colour, index) => {
    const seat = choice(colourName(colour), colour, [["", tr("Choose…")], ...options], chosen[index]?.id);
    seat.querySelector("select").required = true;
    return seat;
  });
  openForm("pairing", {
    title: tr("Pair two"),
    fields: [sideBySide(...seats), ...termsFields()],
    verb: tr("Start"),
    submit: async ({ white, black, ...values }) =>
      showPairs(await link.request("pair-two", { white, black, terms: termsIn(values) }), values) || whenPaired(),
  });
}

/** @param {From} [from] */
function termsFields(from) {
  const { minutes, added, rules, fen, rated } = JSON.parse(localStorage.getItem("pairing")) ?? FIRST_TERMS;
  return [
    clockFields(minutes, added),
    gameField(from ? { ...from, isGiven: true } : { rules, fen }),
    tick(tr("Rated"), { name: "rated", value: "rated", checked: Boolean(rated && !from) && "" }),
  ];
}

/** Returns the problem, if no game has begun. @param {Wire.Answer<Wire.NewPairs>} answer @param {object} values */
function showPairs(answer, values) {
  if (!answer.games?.length) return reasonOf(answer) || answer.summary;
  localStorage.setItem("pairing", JSON.stringify(values));
  setText($("#paired"), isolated(answer.summary));
}
