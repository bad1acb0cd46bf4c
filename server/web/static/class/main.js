// Adding a class: the list and how to read it, a preview after each change, and then the login cards.

import { groupAddress } from "../common/addresses.js";
import { $, element, onClick, onSubmit, setText } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { post } from "../common/http.js";
import { link } from "../common/link.js";
import { tr } from "../common/words.js";
import { makeCards } from "../organising/cards.js";
import { namedGroup, openOrganiserPage } from "../organising/page.js";
import { Answers } from "./answers.js";
import { Closing } from "./closing.js";
import { columnLabel, GroupFields, groupsOf } from "./groups.js";
import { Preview } from "./preview.js";

const TYPING_PAUSE_MS = 300;
const MADE = "made";
const CHOOSE = ["", tr("Choose…")];
const NOTHING_YET = $("#summary").textContent;

const form = $("#list");
const { group, also, ids, names, surnames, header, encoding } = form.elements;
const selects = [ids, names, surnames, header, encoding];
const answers = new Answers(preview);
const shown = new Preview(answers);
const groupFields = new GroupFields(form, settle);

/** The file, or the pasted text. @type {Blob} */
let list = null;
/** What the user has settled about how to read it, as fields of `/class-list`. The server works out the rest. */
let settled = /** @type {Record<string, string>} */ ({});
/** For the list as it now stands. @type {Promise<Wire.Answer<Wire.ClassListPreview>>} */
let latest = null;
let typing = 0;

function take(/** @type {Blob} */ source, name = "") {
  list = source;
  settled = {};
  shown.clearAnswers();
  setText($("#file-name"), name);
  for (const select of selects) select.parentElement.hidden = true;
  groupFields.hide();
}

/** @returns {Promise<void>} */
async function preview() {
  clearTimeout(typing);
  typing = 0;
  if (!list) {
    latest = null;
    return shown.clear(NOTHING_YET);
  }
  const query = new URLSearchParams({ ...settled, ...answers.fields, group: group.value });
  const separator = also.value.includes(";") ? ";" : ","; // so that a name can hold a comma
  for (const name of also.value.split(separator)) query.append("also", name);
  latest = post(`/class-list?${query}`, list);
  const asked = latest;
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

/** @param {Wire.Answer<Wire.ClassListPreview>} reply */
function drawChoices(reply) {
  /** @type {Partial<Wire.ListReading>} */
  const reading = reply.error?.facts ?? reply;
  const { columns, encodings } = reading;
  const isRead = "id_column" in reading; // a refusal may be about the groups, and not the file
  if (isRead) groupFields.draw(reading);
  if (columns) {
    drawColumns(reading, isRead);
    header.value = settled.header ?? (reading.header || columns.some(({ heading }) => heading) ? "yes" : "no");
    ids.parentElement.hidden = header.parentElement.hidden = false;
  }
  const used = settled.encoding ?? reading.guessed_encoding;
  if (encodings && (used || !isRead)) {
    const options = encodings.map(({ name, label }) => [name, label]);
    if (!encodings.some(({ name }) => name === used)) options.unshift(used ? [used, used] : CHOOSE);
    encoding.replaceChildren(...optionsOf(options, used));
    encoding.parentElement.hidden = false;
  }
}

/** @param {Partial<Wire.ListReading>} reading @param {boolean} isRead */
function drawColumns({ columns, id_column: idColumn, name_columns: nameColumns }, isRead) {
  const options = columns.map((column) => [column.number, columnLabel(column, column.examples)]);
  const chosen = isRead ? (idColumn ?? MADE) : settled.names === "1" ? MADE : "";
  const first = [...(chosen ? [] : [CHOOSE]), [MADE, tr("Made from the names")]];
  const taken = element("optgroup", { label: tr("Taken from a column") }, ...optionsOf(options, chosen));
  ids.replaceChildren(...optionsOf(first, chosen), taken);
  const [name = "", surname = "", secondSurname = ""] = nameColumns ?? [];
  surnames.dataset.second = String(secondSurname);
  names.replaceChildren(...optionsOf([...(name ? [] : [CHOOSE]), ...options], name));
  const others = options.filter(([number]) => number !== name);
  surnames.replaceChildren(...optionsOf([["", tr("No column")], ...others], surname));
  names.parentElement.hidden = columns.length < 2;
  surnames.parentElement.hidden = columns.length < 2 || !name;
}

function choose(/** @type {HTMLSelectElement} */ select) {
  if (select === header || select === encoding) return settle({ [select.name]: select.value });
  const isMade = ids.value === MADE || !ids.value;
  const second = select === surnames ? "" : surnames.dataset.second;
  const joined = [...new Set([names.value, surnames.value, second])].filter(Boolean).join();
  settle({ names: isMade ? "1" : "0", column: isMade ? "" : ids.value, name_column: joined });
}

function settle(/** @type {Record<string, string>} */ fields) {
  Object.assign(settled, fields);
  shown.clearAnswers(); // they were about people who may now be read differently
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
  async function store(/** @type {Wire.ListedPerson[]} */ some) {
    const reply = await link.request("add-members", { people: some.map(({ matches, ...person }) => person) });
    added += reply.logins?.length ?? 0;
    closing.isNew ||= reply.closed;
    if (reply.error || added === people.length) closing.follow();
    return reply;
  }
  await makeCards(people, store, closing.root);
  closing.stop();
  if (added < people.length) return preview();
  const common = groupsOf(people[0]).find((name) => people.every((person) => groupsOf(person).includes(name)));
  location.assign(groupAddress("/room", common ?? ""));
}

$("#file").addEventListener("change", async (/** @type {{ target: HTMLInputElement }} */ { target }) => {
  const [file] = target.files;
  target.value = ""; // or choosing the same file again would be no change
  if (!file) return;
  $("#pasted").value = "";
  take(new Blob([await file.arrayBuffer()]), file.name); // a browser will not send a file that was saved again since
  shown.clear(tr("Reading…"));
  await preview();
  $("#preview header").scrollIntoView({ block: "nearest" });
});
$("#pasted").addEventListener("input", (/** @type {{ target: HTMLTextAreaElement }} */ { target }) => {
  take(target.value.trim() ? new Blob([target.value]) : null);
  previewSoon();
});
for (const field of [group, also]) field.addEventListener("input", previewSoon);
for (const select of selects) select.addEventListener("change", () => choose(select));
link.on("greeting", async () => (await latest)?.error && preview());
group.value = namedGroup();
onSubmit(form, preview);
onClick("#choose-file", () => $("#file").click());
onClick("#add", add);
openOrganiserPage("class");
