// The one form that makes a tournament. It shows only the fields that the chosen format has.

import { tournamentAddress } from "../common/addresses.js";
import { groupWord, quoted } from "../common/commands.js";
import { element, setText } from "../common/dom.js";
import { choice, field, openForm, sideBySide, tick } from "../common/forms.js";
import { link } from "../common/link.js";
import { askWithTerms, clockFields, positionField, rulesField } from "../common/starting.js";
import { dayOf } from "../words/catalogue.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/tournament.js";

const LONGEST_WAIT_S = 7 * 24 * 3600;
const NOSHOW_S = 60;

const { directing: said, starting } = words;

const numberField = (label, name, attributes) => field(label, { name, type: "number", ...attributes });

export async function openNewTournament() {
  const { groups = [] } = await link.ask("groups");
  const hint = element("p", { class: "muted small" });
  const wait = { min: 0, max: LONGEST_WAIT_S };
  const fields = [
    field(said.name, { name: "name", required: "", maxlength: 60, value: said.firstName(dayOf(Date.now())) }),
    sideBySide(
      choice(said.format, "format", Object.entries(said.formats)),
      numberField(said.rounds, "rounds", { min: 1, max: 30, value: 5, required: "" }),
      numberField(said.duration, "duration", { min: 1, max: 720, value: 30, required: "" }),
    ),
    hint,
    clockFields(5, 3),
    groups.length > 0 && choice(said.group, "group", [["", said.noGroup], ...groups.map(({ name }) => [name, name])]),
    tick(starting.rated, { name: "rated", value: "rated" }),
    element(
      "details",
      {},
      element("summary", {}, said.more),
      element(
        "div",
        { class: "stack" },
        tick(said.manual, { name: "manual", value: "manual" }),
        sideBySide(
          numberField(said.break, "pause", { ...wait, placeholder: 30 }),
          numberField(said.noshow, "noshow", wait),
        ),
        element("p", { class: "muted small" }, said.noshowHint),
        rulesField(["standard", "960", "capture"]),
        positionField(),
      ),
    ),
  ];
  openForm("new-tournament", { title: said.newTitle, fields, verb: said.create, submit: creating() });
  const form = hint.closest("form");
  form.addEventListener("input", () => fit(form.elements, hint));
  fit(form.elements, hint);
  form.elements.name.select();
}

function fit({ format, rounds, duration, manual, pause, noshow, minutes, added }, hint) {
  const isArena = format.value === "arena";
  const isManual = manual.checked && !isArena;
  const offer = (input, isWanted) => {
    input.disabled = input.parentElement.hidden = !isWanted;
  };
  offer(rounds, format.value === "swiss");
  offer(duration, isArena);
  offer(manual, !isArena);
  offer(pause, !isArena && !isManual);
  noshow.placeholder = (Number(minutes.value) || Number(added.value)) && !isManual ? NOSHOW_S : 0;
  setText(hint, said.formatHints[format.value.split(" ")[0]]);
}

/** If only the group is refused, the form's next try goes on with the tournament that it has made. */
function creating() {
  let number = null;
  return async ({ name, format, rounds, duration, group, manual, pause, noshow, ...terms }) => {
    if (!number) {
      const options = [Number(rounds ?? duration), manual, pause && `break ${+pause}`, noshow && `noshow ${+noshow}`];
      const reply = await askWithTerms(
        `tournament new ${quoted(name)} ${format} ${options.filter(Boolean).join(" ")}`,
        terms,
      );
      if (reply.error) return reasonOf(reply);
      number = reply.tournament;
    }
    const entered = group ? await link.ask(`tournament join ${number} ${groupWord(group)}`) : {};
    if (entered.error) return `${said.madeWithout} ${reasonOf(entered)}`;
    location.assign(tournamentAddress(number));
  };
}
