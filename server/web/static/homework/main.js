// The organisers' page for homework: the packs, whose homework each is, and how far they have come.

import { packAddress, putInAddress } from "../common/addresses.js";
import { groupWord, quoted } from "../common/commands.js";
import { $, button, element, onClick, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { List } from "../common/lists.js";
import { attempt, toast } from "../common/messages.js";
import { openNaming } from "../organising/naming.js";
import { openOrganiserPage, pollAsOrganiser, ShownGroup } from "../organising/page.js";
import { words } from "../words/packs.js";
import { reasonOf } from "../words/refusals.js";
import { confirmedFor } from "./asking.js";
import { showGrid } from "./grid.js";
import { openUpload } from "./upload.js";

const EVERY_MS = 5000;

const { homework: said } = words;

let packs = [];
let chosen = new URLSearchParams(location.search).get("pack");

const list = new List($("#packs"), "", (pack) => {
  const texts = element("span", {}, element("strong", {}, pack.pack), element("small", {}, words.packs.about(pack)));
  return element(
    "li",
    {},
    button(texts, () => choose(pack.pack), { "aria-current": pack.isChosen && "true" }),
  );
});
const group = new ShownGroup(() => refresh());

const refresh = pollAsOrganiser(EVERY_MS, async () => {
  const listed = await link.ask("pack list");
  if (listed.error) return;
  packs = listed.packs.sort(
    (one, other) => Boolean(other.assigned) - Boolean(one.assigned) || other.stored - one.stored,
  );
  const pack = packs.find((each) => each.pack === chosen) ?? packs[0];
  list.show(packs.map((each) => ({ ...each, isChosen: each === pack })));
  $("#work").hidden ||= !pack;
  if (!pack) return;
  chosen = pack.pack;
  const { name } = group;
  const reply = await link.ask(`progress ${quoted(chosen)} ${name && groupWord(name)}`);
  if (chosen !== pack.pack || name !== group.name) return;
  if (reply.error?.reason === "no-such-group") group.choose("");
  if (!reply.error) draw(pack, reply);
});

function draw(pack, grid) {
  const { progress, unassigned } = grid;
  $("#work").hidden = false;
  setText($("#pack"), pack.pack);
  setText($("#about"), words.packs.about(pack));
  setText($("#assign"), said.assign(unassigned.length && group.name));
  setText($("#nobody"), unassigned.length ? said.others(unassigned) : progress.length ? "" : said.nobody);
  $("#assign").dataset.group = unassigned.length ? group.name : "";
  $("#unassign").hidden = $("#file").hidden = !progress.length;
  $("#remove").hidden = !pack.stored;
  $("#try").href = packAddress(pack);
  $("#file").href = `/progress.csv?${new URLSearchParams({ pack: pack.pack, group: group.name })}`;
  showGrid(grid);
}

function choose(name) {
  chosen = name;
  putInAddress("pack", name);
  return refresh();
}

/** Buttons act on the pack that they stand beside, which may lag behind the one that was last chosen. */
const packOnShow = () => $("#pack").textContent;

/** `verb` is "assign" or "unassign". Resolves with why it was refused, if it was. */
async function change(verb, pack, people) {
  const reply = await link.ask(`${verb} ${quoted(pack)} ${people}`);
  if (reply.error) return reasonOf(reply);
  toast(said[`${verb}ed`](reply.changed));
  await refresh();
}

function openChange(verb) {
  const pack = packOnShow();
  const texts = { title: said[`${verb}Title`](pack), verb: said[`${verb}Verb`] };
  openNaming({ ...texts, groups: group.names, chosen: group.name, submit: (people) => change(verb, pack, people) });
}

onClick("#assign", async ({ target }) => {
  if (!target.dataset.group) return openChange("assign");
  const problem = await change("assign", packOnShow(), groupWord(target.dataset.group));
  if (problem) toast(problem, { refused: true });
});
onClick("#unassign", () => openChange("unassign"));
onClick("#remove", async () => {
  const pack = packOnShow();
  if (!(await confirmedFor("remove", pack))) return;
  await attempt(`pack remove ${quoted(pack)}`);
  await choose("");
});
onClick("#add", () =>
  openUpload(
    packs.map(({ pack }) => pack),
    choose,
  ),
);
openOrganiserPage("homework");
