// Adding a class: the list and how to read it, a preview after each change, and then the login cards.

import { groupAddress } from "../common/addresses.js";
import { $, element, onClick, onSubmit, setText } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { post, postJson } from "../common/http.js";
import { makeCards } from "../organising/cards.js";
import { namedGroup, openOrganiserPage } from "../organising/page.js";
import { words } from "../words/class-list.js";
import { clearPreview, drawPreview } from "./preview.js";

const TYPING_PAUSE_MS = 300;

const { classList: said } = words;
const form = $("#list");
const { group, ids, header, encoding } = form.elements;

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
  setText($("#file-name"), name);
  for (const select of [ids, header, encoding]) select.parentElement.hidden = true;
}

async function preview() {
  clearTimeout(typing);
  typing = null;
  if (!list) {
    latest = null;
    return clearPreview(said.nothingYet);
  }
  const asked = post(`/class-list?${new URLSearchParams({ ...settled, group: group.value })}`, list);
  latest = asked;
  const reply = await asked;
  if (latest !== asked) return;
  drawChoices(reply);
  drawPreview(reply);
}

function previewSoon() {
  clearTimeout(typing);
  typing = setTimeout(preview, TYPING_PAUSE_MS);
}

function drawChoices(reply) {
  const { columns, encodings } = reply.error ?? reply;
  if (columns) {
    drawIds(columns, reply.error ? "" : idsChosen(reply));
    header.value = settled.header ?? (reply.header || columns.some(({ heading }) => heading) ? "yes" : "no");
    ids.parentElement.hidden = header.parentElement.hidden = false;
  }
  const used = settled.encoding ?? reply.guessed_encoding;
  if (encodings && (used || reply.error)) {
    const names = [...new Set([used ?? "", ...encodings.map(({ name }) => name)])];
    encoding.replaceChildren(
      ...optionsOf(
        names.map((name) => [name, words.encodings[name] ?? (name || said.chooseColumn)]),
        used,
      ),
    );
    encoding.parentElement.hidden = false;
  }
}

/** A value is `names`, a space, and `column`. */
const idsChosen = ({ id_column: taken }) => (taken ? `0 ${taken}` : `1 ${settled.column ?? ""}`);

function drawIds(columns, chosen) {
  const perColumn = (label, names) =>
    element(
      "optgroup",
      { label },
      ...optionsOf(
        columns.map((each) => [`${names} ${each.number}`, said.column(each)]),
        chosen,
      ),
    );
  const first = [...(chosen ? [] : [["", said.chooseColumn]]), ["1 ", said.fromNames]];
  ids.replaceChildren(...optionsOf(first, chosen), perColumn(said.takenFrom, 0), perColumn(said.madeFrom, 1));
}

async function add() {
  if (typing) preview();
  const { people } = (await latest) ?? {};
  if (!people?.length) return;
  await makeCards(people, (some) => postJson("/members", { people: some }));
  const [first, ...others] = new Set(people.map((person) => person.group));
  location.assign(groupAddress("/room", others.length ? "" : first));
}

$("#file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  target.value = ""; // or choosing the same file again would be no change
  if (!file) return;
  $("#pasted").value = "";
  take(file, file.name);
  clearPreview(said.reading);
  await preview();
  $("#preview header").scrollIntoView({ block: "nearest" });
});
$("#pasted").addEventListener("input", ({ target }) => {
  take(target.value.trim() && new Blob([target.value]));
  previewSoon();
});
group.addEventListener("input", previewSoon);
for (const select of [ids, header, encoding]) {
  select.addEventListener("change", () => {
    const [names, column = ""] = select.value.split(" ");
    Object.assign(settled, select === ids ? { names, column } : { [select.name]: select.value });
    preview();
  });
}
group.value = namedGroup();
onSubmit(form, preview);
onClick("#choose-file", () => $("#file").click());
onClick("#add", add);
openOrganiserPage("class");
