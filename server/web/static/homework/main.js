// The organisers' page for homework: the packs, whose homework each is, and how far they have come.

import { packAddress, putInAddress } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { $, button, element, onClick, setText } from "../common/dom.js";
import { listed, reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { List } from "../common/lists.js";
import { attempt, toast } from "../common/messages.js";
import { tr } from "../common/words.js";
import { openNaming } from "../organising/naming.js";
import { markOutdated, openOrganiserPage, ShownGroup } from "../organising/page.js";
import { mayRemove } from "./asking.js";
import { showGrid } from "./grid.js";
import { exercises, openUpload } from "./upload.js";

/** @type {Wire.ManagedPack[]} */
let packs = [];
let wanted = new URLSearchParams(location.search).get("pack");
/** @type {Wire.ReadProgress} */
let followed = null;
/** @type {{ change: (fields: Wire.ReadProgress) => unknown }} */
let feed = null;
/** @type {Wire.Progress} */
let shown = null;

/** @param {Wire.ManagedPack} pack */
const about = ({ size, pack_kind: kind, assigned: count }) =>
  [exercises(size, kind), count && tr("homework for {count}", { count })].filter(Boolean).join(" · ");
const named = (/** @type {string} */ name) => packs.find(({ pack }) => pack === name);

const list = new List($("#packs"), "", (/** @type {Wire.ManagedPack & { isChosen: boolean }} */ pack) => {
  const texts = element("span", {}, element("strong", {}, pack.pack), element("small", {}, about(pack)));
  const chooser = button(texts, () => choose(pack.pack), { "aria-current": pack.isChosen && "true" });
  return element("li", {}, chooser);
});
const group = new ShownGroup(follow);

function follow() {
  const pack = named(wanted) ?? named(followed?.pack) ?? packs[0];
  list.show(packs.map((each) => ({ ...each, isChosen: each === pack })));
  $("#work").hidden ||= !pack;
  if (!pack) return;
  const fields = { pack: pack.pack, people: group.name ? { groups: [group.name] } : null };
  if (JSON.stringify(fields) === JSON.stringify(followed)) return shown && draw(shown);
  [followed, shown] = [fields, null];
  markOutdated("#work", true);
  if (feed) feed.change(fields);
  else feed = link.follow("read-progress", fields, draw, refused);
}

/** A pack that has been removed is about to leave the list. @param {{ error: Wire.Problem }} answer */
const refused = (answer) => answer.error.reason !== "no-such-pack" && group.refused(answer);

function draw(/** @type {Wire.Progress} */ grid) {
  const { progress, unassigned } = grid;
  const pack = named(grid.pack);
  shown = grid;
  if (!pack) return;
  const others = tr("It is not the homework of {names}.", { names: isolated(listed(unassigned, 8)) });
  const nobody = progress.length ? "" : tr("This is nobody's homework yet. Assign it, and their work appears here.");
  const toAssign = unassigned.length ? group.name : "";
  $("#work").hidden = false;
  markOutdated("#work", false);
  setText($("#pack"), pack.pack);
  setText($("#about"), about(pack));
  setText($("#assign"), toAssign ? tr("Assign to {group}", { group: toAssign }) : tr("Assign…"));
  setText($("#nobody"), unassigned.length ? others : nobody);
  $("#assign").dataset.group = toAssign;
  $("#unassign").hidden = $("#file").hidden = !progress.length;
  $("#remove").hidden = !pack.stored;
  $("#try").href = packAddress(pack);
  $("#file").href = `/progress.csv?${new URLSearchParams({ pack: pack.pack, group: group.name })}`;
  showGrid(grid);
}

function choose(/** @type {string} */ name) {
  wanted = name;
  putInAddress("pack", name);
  follow();
}

/** For a change that this page has made. The list would follow by itself, but only a moment later. */
async function relistAndChoose(/** @type {string} */ name) {
  await listing.change({});
  choose(name);
}

/** Resolves with why it was refused, if it was. @param {Wire.Assign} request */
async function assign(request) {
  const reply = await link.request("assign", request);
  if (reply.error) return reasonOf(reply);
  const names = listed(reply.changed, 3);
  if (request.assigned) toast(tr("It is homework for {names}.", { names }));
  else toast(tr("It is no longer homework for {names}.", { names }));
}

function askWhom(/** @type {boolean} */ assigned) {
  const { pack } = followed;
  openNaming({
    title: assigned ? tr("Set {pack} as homework", { pack }) : tr("Take {pack} off the homework", { pack }),
    verb: assigned ? tr("Assign") : tr("Unassign"),
    groups: group.names,
    chosen: group.name,
    submit: (/** @type {Wire.Named} */ people) => assign({ pack, people, assigned }),
  });
}

onClick("#assign", async ({ target }) => {
  if (!target.dataset.group) return askWhom(true);
  const problem = await assign({ pack: followed.pack, people: { groups: [target.dataset.group] }, assigned: true });
  if (problem) toast(problem, { refused: true });
});
onClick("#unassign", () => askWhom(false));
onClick("#remove", async () => {
  const { pack } = followed;
  if ((await mayRemove(pack)) && !(await attempt("remove-pack", { pack })).error) await relistAndChoose("");
});
onClick("#add", () => openUpload(relistAndChoose));
const listing = link.follow("list-all-packs", {}, (reply) => {
  const rank = (/** @type {Wire.ManagedPack} */ { assigned, stored }) => (assigned ? 2 : 0) + Number(stored);
  packs = reply.packs.sort((one, other) => rank(other) - rank(one));
  follow();
});
openOrganiserPage("homework");
