// Adding a class: the list and how to read it, a preview after each change, and then the login cards.

import { groupAddress } from "../common/addresses.js";
import { $, element, onClick, onSubmit, setText } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { post, postJson } from "../common/http.js";
import { makeCards } from "../organising/cards.js";
import { namedGroup, openOrganiserPage } from "../organising/page.js";
import { words } from "../words/class-list.js";
import { Answers } from "./answers.js";
import { Closing } from "./closing.js";
import { Preview } from "./preview.js";

const TYPING_PAUSE_MS = 300;
const MADE = "made";

const { classList: said } = words;
const form = $("#list");
const { group, ids, names, surnames, header, encoding } = form.elements;
const selects = [ids, names, surnames, header, encoding];
const answers = new Answers(preview);
const shown = new Preview(answers);

/** The file, or the pasted text. */
let list = null;
/** What the user has settled about how to read it, as fields of `/class-list`. The server works out the rest. */
let settled = {};
/** The reply for the list as it now stands, as a promise. */
let latest = null;
let typing = null;

function take(source, name = "") {
  list = source;
  settled = {};
  answers.clear();
  setText($("#file-name"), name);
  for (const select of selects) select.parentElement.hidden = true;
}

async function preview() {
  clearTimeout(typing);
  typing = null;
  if (!list) {
    latest = null;
    return shown.clear(said.nothingYet);
  }
  const asked = post(`/class-list?${new URLSearchParams({ ...settled, ...answers.fields, group: group.value })}`, list);
  latest = asked;
  $("#people").setAttribute("aria-busy", true);
  const reply = await asked;
  if (latest !== asked) return;
  if (answers.dropOutdated(reply.people ?? [])) return preview();
  $("#people").removeAttribute("aria-busy");
  drawChoices(reply);
  shown.draw(reply);
}

function previewSoon() {
  clearTimeout(typing);
  typing = setTimeout(preview, TYPING_PAUSE_MS);
}

function drawChoices(reply) {
  const { columns, encodings } = reply.error ?? reply;
  if (columns) {
    drawColumns(columns, reply);
    header.value = settled.header ?? (reply.header || columns.some(({ heading }) => heading) ? "yes" : "no");
    ids.parentElement.hidden = header.parentElement.hidden = false;
  }
  const used = settled.encoding ?? reply.guessed_encoding;
  if (encodings && (used || reply.error)) {
    const offered = [...new Set([used ?? "", ...encodings.map(({ name }) => name)])];
    encoding.replaceChildren(
      ...optionsOf(
        offered.map((name) => [name, words.encodings[name] ?? (name || said.chooseColumn)]),
        used,
      ),
    );
    encoding.parentElement.hidden = false;
  }
}

function drawColumns(columns, { error, id_column: idColumn, name_columns: nameColumns }) {
  const options = columns.map((each) => [each.number, said.column(each)]);
  const chosen = error ? (settled.names === 1 ? MADE : "") : (idColumn ?? MADE);
  const first = [...(chosen ? [] : [["", said.chooseColumn]]), [MADE, said.fromNames]];
  const taken = element("optgroup", { label: said.takenFrom }, ...optionsOf(options, chosen));
  ids.replaceChildren(...optionsOf(first, chosen), taken);
  const [name = "", surname = ""] = nameColumns ?? [];
  names.replaceChildren(...optionsOf([...(name ? [] : [["", said.chooseColumn]]), ...options], name));
  const others = options.filter(([number]) => number !== name);
  surnames.replaceChildren(...optionsOf([["", said.noColumn], ...others], surname));
  names.parentElement.hidden = columns.length < 2;
  surnames.parentElement.hidden = columns.length < 2 || !name;
}

function choose(select) {
  if (select === header || select === encoding) settled[select.name] = select.value;
  else {
    const isMade = ids.value === MADE || !ids.value;
    const joined = [...new Set([names.value, surnames.value])].filter(Boolean).join();
    Object.assign(settled, { names: isMade ? 1 : 0, column: isMade ? "" : ids.value, name_column: joined });
  }
  answers.clear(); // they were about people who may now be read differently
  preview();
}

async function add() {
  const seen = shown.matches;
  if (typing) preview();
  for (let asked = null; asked !== latest; await asked) asked = latest; // one reply may lead to another request
  if (!shown.confirm(seen)) return;
  const { people } = shown;
  const closing = new Closing();
  let added = 0;
  async function store(some) {
    const reply = await postJson("/members", { people: some.map(({ matches, ...person }) => person) });
    added += reply.logins?.length ?? 0;
    closing.isNew ||= reply.closed;
    if (reply.error || added === people.length) await closing.draw();
    return reply;
  }
  await makeCards(people, store, closing.root);
  if (added < people.length) return preview();
  const [first, ...others] = new Set(people.map((person) => person.group));
  location.assign(groupAddress("/room", others.length ? "" : first));
}

$("#file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  target.value = ""; // or choosing the same file again would be no change
  if (!file) return;
  $("#pasted").value = "";
  take(file, file.name);
  shown.clear(said.reading);
  await preview();
  $("#preview header").scrollIntoView({ block: "nearest" });
});
$("#pasted").addEventListener("input", ({ target }) => {
  take(target.value.trim() && new Blob([target.value]));
  previewSoon();
});
group.addEventListener("input", previewSoon);
for (const select of selects) select.addEventListener("change", () => choose(select));
group.value = namedGroup();
onSubmit(form, preview);
onClick("#choose-file", () => $("#file").click());
onClick("#add", add);
openOrganiserPage("class");
