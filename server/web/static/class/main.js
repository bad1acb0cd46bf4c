// Adding a class: the list and how to read it, a preview after each change, and then the login cards.

import { groupAddress } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { $, element, onClick, onSubmit, setText } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { post } from "../common/http.js";
import { link } from "../common/link.js";
import { tr } from "../common/words.js";
import { makeCards } from "../organising/cards.js";
import { namedGroup, openOrganiserPage } from "../organising/page.js";
import { Answers } from "./answers.js";
import { Closing } from "./closing.js";
import { Preview } from "./preview.js";

const TYPING_PAUSE_MS = 300;
const MADE = "made";
const CHOOSE = ["", tr("Choose…")];
const NOTHING_YET = $("#summary").textContent;

const form = $("#list");
const { group, ids, names, surnames, header, encoding } = form.elements;
const selects = [ids, names, surnames, header, encoding];
const answers = new Answers(preview);
const shown = new Preview(answers);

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
}

/** @returns {Promise<void>} */
async function preview() {
  clearTimeout(typing);
  typing = 0;
  if (!list) {
    latest = null;
    return shown.clear(NOTHING_YET);
  }
  latest = post(`/class-list?${new URLSearchParams({ ...settled, ...answers.fields, group: group.value })}`, list);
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
  /** @type {Partial<Wire.ClassListPreview>} */
  const { columns, encodings } = reply.error?.facts ?? reply;
  if (columns) {
    drawColumns(columns, reply);
    header.value = settled.header ?? (reply.header || columns.some(({ heading }) => heading) ? "yes" : "no");
    ids.parentElement.hidden = header.parentElement.hidden = false;
  }
  const used = settled.encoding ?? reply.guessed_encoding;
  if (encodings && (used || reply.error)) {
    const options = encodings.map(({ name, label }) => [name, label]);
    if (!encodings.some(({ name }) => name === used)) options.unshift(used ? [used, used] : CHOOSE);
    encoding.replaceChildren(...optionsOf(options, used));
    encoding.parentElement.hidden = false;
  }
}

/** @param {Wire.ListColumn[]} columns @param {Wire.Answer<Wire.ClassListPreview>} reply */
function drawColumns(columns, { error, id_column: idColumn, name_columns: nameColumns }) {
  const options = columns.map(({ number, heading, examples }) => [
    number,
    isolated(`${heading || tr("Column {number}", { number })}: ${examples.join(", ")}`),
  ]);
  const chosen = error ? (settled.names === "1" ? MADE : "") : (idColumn ?? MADE);
  const first = [...(chosen ? [] : [CHOOSE]), [MADE, tr("Made from the names")]];
  const taken = element("optgroup", { label: tr("Taken from a column") }, ...optionsOf(options, chosen));
  ids.replaceChildren(...optionsOf(first, chosen), taken);
  const [name = "", surname = ""] = nameColumns ?? [];
  names.replaceChildren(...optionsOf([...(name ? [] : [CHOOSE]), ...options], name));
  const others = options.filter(([number]) => number !== name);
  surnames.replaceChildren(...optionsOf([["", tr("No column")], ...others], surname));
  names.parentElement.hidden = columns.length < 2;
  surnames.parentElement.hidden = columns.length < 2 || !name;
}

function choose(/** @type {HTMLSelectElement} */ select) {
  if (select === header || select === encoding) settled[select.name] = select.value;
  else {
    const isMade = ids.value === MADE || !ids.value;
    const joined = [...new Set([names.value, surnames.value])].filter(Boolean).join();
    Object.assign(settled, { names: isMade ? "1" : "0", column: isMade ? "" : ids.value, name_column: joined });
  }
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
  const [first, ...others] = new Set(people.map((person) => person.group));
  location.assign(groupAddress("/room", others.length ? "" : first));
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
group.addEventListener("input", previewSoon);
for (const select of selects) select.addEventListener("change", () => choose(select));
link.on("greeting", async () => (await latest)?.error && preview());
group.value = namedGroup();
onSubmit(form, preview);
onClick("#choose-file", () => $("#file").click());
onClick("#add", add);
openOrganiserPage("class");
