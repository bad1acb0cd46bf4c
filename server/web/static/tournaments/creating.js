// The one form that makes a tournament. It shows only the fields that the chosen format has.

import { tournamentAddress } from "../common/addresses.js";
import { element, setText } from "../common/dom.js";
import { dayOf, reasonOf } from "../common/format.js";
import { choice, field, openForm, sideBySide, tick } from "../common/forms.js";
import { gameField } from "../common/game-field.js";
import { link } from "../common/link.js";
import { clockFields, termsIn } from "../common/terms.js";
import { tr, trc } from "../common/words.js";

const WAIT = { type: "number", min: 0, max: 7 * 24 * 3600 };
const LENGTH = { type: "number", min: 1, required: "" };
const NOSHOW_S = 60;

const FORMATS = [
  ["swiss", tr("Swiss")],
  ["roundrobin", tr("Round robin")],
  ["roundrobin double", tr("Double round robin")],
  ["arena", tr("Arena")],
];
const HINTS = {
  swiss: tr("A set number of rounds, between players with equal points. Best with 8 to 500 players."),
  roundrobin: tr("Everyone plays everyone. For up to 40 players, and best with a dozen or fewer."),
  arena: tr("A new game as soon as one ends, until the time is up. For up to 1,000 players, who may come and go."),
};

const formatIn = (/** @type {string} */ chosen) => /** @type {keyof typeof HINTS} */ (chosen.split(" ")[0]);

export async function openNewTournament() {
  const { groups = [] } = await link.request("list-groups", {});
  const hint = element("p", { class: "muted small" });
  const firstName = tr("Tournament of {day}", { day: dayOf(Date.now()) });
  const entrants = [["", tr("None: players join")], ...groups.map(({ name }) => [name, name])];
  const fields = [
    field(tr("Name"), { name: "name", required: "", maxlength: 60, value: firstName }),
    sideBySide(
      choice(tr("Format"), "format", FORMATS),
      field(trc("of a tournament", "Rounds"), { ...LENGTH, name: "rounds", max: 30, value: 5 }),
      field(tr("Length in minutes"), { ...LENGTH, name: "duration", max: 720, value: 30 }),
    ),
    hint,
    clockFields(5, 3),
    gameField(),
    groups.length > 0 && choice(tr("Enter a group"), "group", entrants),
    tick(tr("Rated"), { name: "rated", value: "rated" }),
    element(
      "details",
      {},
      element("summary", {}, tr("More options")),
      element(
        "div",
        { class: "stack" },
        tick(tr("I start each round myself, as for real boards or an event over weeks"), { name: "manual" }),
        sideBySide(
          field(tr("Break, in seconds"), { ...WAIT, name: "pause", placeholder: 30 }),
          field(tr("Seconds for a first move"), { ...WAIT, name: "noshow" }),
        ),
        element("p", { class: "muted small" }, tr("Whoever makes no first move in that time forfeits. 0 is no limit.")),
      ),
    ),
  ];
  openForm("new-tournament", { title: tr("New tournament"), fields, verb: tr("Create"), submit: create });
  const form = hint.closest("form");
  const inputs = /** @type {Record<string, HTMLInputElement>} */ (/** @type {unknown} */ (form.elements));
  form.addEventListener("input", () => fit(inputs, hint));
  fit(inputs, hint);
  inputs.name.select();
}

/** @param {Record<string, HTMLInputElement>} inputs @param {Element} hint */
function fit({ format, rounds, duration, manual, pause, noshow, minutes, added }, hint) {
  const isArena = format.value === "arena";
  const isManual = manual.checked && !isArena;
  const offer = (/** @type {HTMLInputElement} */ input, /** @type {boolean} */ isWanted) => {
    input.disabled = input.parentElement.hidden = !isWanted;
  };
  offer(rounds, format.value === "swiss");
  offer(duration, isArena);
  offer(manual, !isArena);
  offer(pause, !isArena && !isManual);
  noshow.placeholder = String((Number(minutes.value) || Number(added.value)) && !isManual ? NOSHOW_S : 0);
  setText(hint, HINTS[formatIn(format.value)]);
}

/** @param {Record<string, string>} values */
async function create({ name, format, rounds, duration, group, manual, pause, noshow, ...terms }) {
  const reply = await link.request("create-tournament", {
    name,
    format: formatIn(format),
    length: Number(rounds ?? duration ?? (format.endsWith("double") ? 2 : 1)),
    terms: termsIn(terms),
    manual: Boolean(manual),
    break_s: pause ? Number(pause) : null,
    noshow_s: noshow ? Number(noshow) : null,
    people: group ? { groups: [group] } : null,
  });
  if (reply.error) return reasonOf(reply);
  location.assign(tournamentAddress(reply.tournament));
}
