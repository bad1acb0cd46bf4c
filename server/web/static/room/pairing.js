// The dialogs that start games for other people. The browser remembers the terms for the next round.

import { groupWord, idWords } from "../common/commands.js";
import { $, setText } from "../common/dom.js";
import { choice, openForm, sideBySide, tick } from "../common/forms.js";
import { askWithTerms, clockFields, positionField, rulesField } from "../common/starting.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/room.js";

const FIRST_TERMS = { minutes: "10", added: "5", rules: "standard", rated: "" };

const { common, pairing: said, room, starting } = words;

export function openPairAll(group, people, whenPaired) {
  const free = people.filter((person) => person.online && person.free && (group || person.role !== "organiser"));
  openForm("pairing", {
    title: said.allTitle(group),
    about: said.allAbout(free.length),
    fields: termsFields(),
    verb: said.start,
    submit: (terms) => pair(groupWord(group), terms, people, whenPaired),
  });
}

/** The first two of `chosen` are offered as White and Black. */
export function openPairTwo(people, chosen, whenPaired) {
  const options = people.map((each) => [each.id, said.person(each, each.doing !== "free" && room.doing[each.doing])]);
  const seats = Object.entries(common.colours).map(([colour, label], index) => {
    const seat = choice(label, colour, [["", said.choose], ...options], chosen[index]);
    seat.control.required = true;
    return seat;
  });
  openForm("pairing", {
    title: said.twoTitle,
    fields: [sideBySide(...seats), ...termsFields()],
    verb: said.start,
    submit: ({ white, black, ...terms }) => pair(idWords(white, black), terms, people, whenPaired),
  });
}

function termsFields() {
  const { minutes, added, rules, rated } = JSON.parse(localStorage.getItem("pairing")) ?? FIRST_TERMS;
  return [
    clockFields(minutes, added),
    rulesField(["standard", "960", "capture"], rules),
    positionField(),
    tick(starting.rated, { name: "rated", value: "rated", checked: Boolean(rated) && "" }),
  ];
}

async function pair(whom, terms, people, whenPaired) {
  const reply = await askWithTerms(`pair ${whom}`, terms);
  if (reply.error) return reasonOf(reply);
  if (!reply.games.length) return said.tooFew;
  localStorage.setItem("pairing", JSON.stringify({ ...terms, fen: undefined }));
  const nameOf = ({ id }) => people.find((person) => person.id === id)?.real_name ?? id;
  const leftOver = Object.entries(said.leftOver).map(([why, sentence]) => {
    const names = reply.left_over.filter((each) => each.why === why).map(nameOf);
    return names.length && sentence(names);
  });
  setText($("#paired"), [said.begun(reply.games.length), ...leftOver].filter(Boolean).join(" "));
  whenPaired();
}
