// The staff's page for homework: the packs, whose homework each is, and how far they have come.

import { packAddress, putInAddress } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { $, button, element, onClick, setText } from "../common/dom.js";
import { listed } from "../common/format.js";
import { folded } from "../common/groups.js";
import { link } from "../common/link.js";
import { List } from "../common/lists.js";
import { attempt, toast } from "../common/messages.js";
import { isStaff, user } from "../common/shell.js";
import { tr } from "../common/words.js";
import { markOutdated, openOrganiserPage, ShownGroup } from "../organising/page.js";
import { marksAddress } from "../records/addresses.js";
import { editorAddress } from "./addresses.js";
import { mayRemove } from "./asking.js";
import { askWhom, assign, showClasses } from "./assigning.js";
import { showGrid } from "./grid.js";
import { exercises } from "./sizes.js";
import { openUpload } from "./upload.js";

/** @type {Wire.ManagedPack[]} */
let packs = [];
let wanted = new URLSearchParams(location.search).get("pack");
/** @type {Wire.ReadProgress} */
let followed = null;
/** @type {{ change: (fields: Wire.ReadProgress) => unknown }} */
let feed = null;
/** @type {Wire.Progress} */
let shown = null;
let hasMistakes = false;

/** @param {Wire.ManagedPack} pack */
const about = ({ size, pack_kind: kind, assigned: count, owner }) =>
  [
    exercises(size, kind),
    owner && folded(owner) !== folded(user) && tr("made by {name}", { name: owner }),
    count && tr("homework for {count}", { count }),
  ]
    .filter(Boolean)
    .join(" · ");
const named = (/** @type {string} */ name) => packs.find(({ pack }) => pack === name);

const list = new List($("#packs"), "", (/** @type {Wire.ManagedPack & { isChosen: boolean }} */ pack) => {
  const texts = element("span", {}, element("strong", {}, pack.pack), element("small", {}, about(pack)));
  const chooser = button(texts, () => choose(pack.pack), { "aria-current": pack.isChosen && "true" });
  return element("li", {}, chooser);
});
const group = new ShownGroup(follow);

function follow() {
  $("#marks").hidden = !group.name;
  $("#marks").href = marksAddress(group.name);
  const pack =
    named(wanted) ??
    named(followed?.pack) ??
    packs.find(({ assigned }) => assigned) ??
    packs.find(({ pack_kind: kind }) => kind === "puzzle") ??
    packs[0];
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
  const { progress, unassigned, classes } = grid;
  const pack = named(grid.pack);
  shown = grid;
  if (!pack) return;
  const others = tr("It is not the homework of {names}.", { names: isolated(listed(unassigned, 8)) });
  const nobody =
    progress.length || classes.length
      ? ""
      : tr("This is nobody's homework yet. Assign it, and their work appears here.");
  $("#work").hidden = false;
  markOutdated("#work", false);
  setText($("#pack"), pack.pack);
  setText($("#about"), about(pack));
  setText($("#assign-group"), tr("Assign to {group}", { group: group.name }));
  setText($("#nobody"), unassigned.length ? others : nobody);
  $("#assign-group").hidden = !(group.name && (unassigned.length || !classes.length));
  $("#unassign").hidden = !(progress.length || classes.length);
  $("#file").hidden = !progress.length;
  $("#remove").hidden = !(pack.stored && pack.may_change);
  setText($("#edit"), pack.stored && pack.may_change ? tr("Edit…") : tr("Look through…"));
  $("#edit").href = editorAddress(pack.pack, group.name);
  $("#try").href = packAddress(pack);
  $("#file").href = `/progress.csv?${new URLSearchParams({ pack: pack.pack, group: group.name })}`;
  showClasses(grid);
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

onClick("#assign-group", async () => {
  const { pack, classes, unassigned } = shown;
  // Assigning it to the class again would also undo its date, and any pupil's own.
  const people = classes.length ? { ids: unassigned } : { groups: [group.name] };
  const problem = await assign({ pack, people, assigned: true });
  if (problem) toast(problem, { refused: true });
});
onClick("#assign", () => askWhom(followed.pack, true, group));
onClick("#unassign", () => askWhom(followed.pack, false, group));
onClick("#remove", async () => {
  const { pack } = followed;
  const isKept = named(pack).set_by_others;
  if (isKept)
    return toast(tr("A colleague has set it as homework, so it stays until they unassign it."), { refused: true });
  if ((await mayRemove(pack)) && !(await attempt("remove-pack", { pack })).error) await relistAndChoose("");
});
onClick("#add", () => openUpload(relistAndChoose));
const listing = link.follow("list-all-packs", {}, (reply) => {
  // Homework first, then the user's own packs, those that come with the server, and colleagues'.
  const rank = (/** @type {Wire.ManagedPack} */ { assigned, stored, may_change: isOwn }) =>
    (assigned ? 4 : 0) + (stored ? (isOwn ? 2 : 0) : 1);
  packs = reply.packs.sort((one, other) => rank(other) - rank(one));
  follow();
});
link.on("greeting", async () => {
  if (!isStaff || hasMistakes) return;
  hasMistakes = true;
  const { mountMistakes } = await import("../mistakes/class.js");
  mountMistakes($("#mistakes"), { group: () => group.name || null, onPack: relistAndChoose });
});
openOrganiserPage("homework");
