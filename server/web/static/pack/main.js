// The staff's page for one pack: its exercises a page at a time, to look through, mend, put in order and prune.

import { putInAddress } from "../common/addresses.js";
import { $, onClick, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { field, openForm, optionsOf } from "../common/forms.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { attempt, confirmed, speak } from "../common/messages.js";
import { setTitle } from "../common/title.js";
import { tr, trn } from "../common/words.js";
import { editorAddress, homeworkAddress } from "../homework/addresses.js";
import { mayRemove } from "../homework/asking.js";
import { askWhom } from "../homework/assigning.js";
import { exercises } from "../homework/sizes.js";
import { checkRole, markOutdated, namedGroup, openOrganiserPage } from "../organising/page.js";
import { Card } from "./card.js";

/** @import { Item } from "./card.js" */

const address = new URLSearchParams(location.search);
const pack = address.get("name") ?? "";
const firstAt = Number(address.get("at")?.match(/^\d{1,6}$/)?.[0] ?? 1);
/** @type {Wire.PackPage} */
let shown = null;

const actions = {
  tryOut,
  change,
  move,
  askPlace,
  remove: (/** @type {Item} */ item) => remove([item]),
  ticked: drawTicks,
};
/** @type {Keyed<Item, Card>} */
const cards = new Keyed(
  $("#exercises"),
  ({ key }) => key,
  (item) => new Card(item, actions),
);
const items = () => cards.views.map(({ item }) => item);
const ticked = () => cards.views.filter(({ isTicked }) => isTicked).map(({ item }) => item);
const spotsOf = (/** @type {Item[]} */ some) => some.map(({ spot }) => spot);

function draw(/** @type {Wire.PackPage} */ page) {
  shown = page;
  /** Twins have one mark. @type {Record<string, number>} */
  const met = {};
  cards.show(
    page.exercises.map((exercise) => {
      const { mark } = exercise.spot;
      met[mark] = (met[mark] ?? 0) + 1;
      return { ...exercise, page, key: `${mark} ${met[mark]} ${page.may_change}` };
    }),
  );
  markOutdated("#exercises", false);
  $("#contents").hidden = false;
  setText($("#missing"), "");
  setTitle(page.pack);
  setText($("#pack"), page.pack);
  setText($("#about"), exercises(page.size, page.pack_kind));
  setText($("#rights"), rights(page));
  $("#back").href = homeworkAddress(page.pack, namedGroup());
  $("#tick-all").parentElement.hidden = !page.may_copy;
  drawPages(page);
  drawTicks();
}

function rights(/** @type {Wire.PackPage} */ { may_change: isOwn, may_copy: mayCopy, stored, pack: name, pack_kind }) {
  if (isOwn && pack_kind === "puzzle")
    return tr("Each change is saved at once. Pupils keep their work on the other puzzles.");
  if (isOwn)
    return tr("Levels can be put in order and removed, but not redrawn. Pupils keep their work on the others.");
  if (!mayCopy) return tr('"{name}" is a course, which cannot be copied or changed.', { name });
  if (!stored) return tr('"{name}" comes with the server. Copy it, and change the copy.', { name });
  return tr("This pack is someone else's. Copy it, and change the copy.");
}

function drawPages(/** @type {Wire.PackPage} */ { size, page_size: step, exercises: [{ spot }] }) {
  const firsts = Array.from({ length: Math.ceil(size / step) }, (_, index) => index * step + 1);
  const ranges = firsts.map((first) => [first, `${first}–${Math.min(first + step - 1, size)}`]);
  if ($("#range").lastChild?.textContent !== ranges.at(-1)[1]) $("#range").replaceChildren(...optionsOf(ranges));
  $("#range").value = spot.number;
  $("#range").hidden = $("#pages").hidden = size <= step;
  $("#previous").disabled = spot.number === 1;
  $("#next").disabled = spot.number + step > size;
}

function drawTicks() {
  const count = ticked().length;
  const isAll = count === cards.views.length;
  Object.assign($("#tick-all"), { checked: isAll, indeterminate: count > 0 && !isAll });
  $("#remove").hidden = !(count && shown.may_change);
  $("#copy").hidden = !shown.may_copy;
  setText($("#remove"), trn("Remove {count} ticked…", "Remove {count} ticked…", { count }));
  setText($("#copy"), count ? trn("Copy {count} ticked…", "Copy {count} ticked…", { count }) : tr("Copy the pack…"));
}

function refused(/** @type {{ error: Wire.Problem }} */ answer) {
  checkRole(answer);
  $("#contents").hidden = true;
  setText($("#missing"), reasonOf(answer));
}

/** Reads the page that has this exercise. The feed would follow a change by itself, but only a moment later. */
function turnTo(/** @type {number} */ number) {
  const at = number - ((number - 1) % shown.page_size);
  putInAddress("at", at > 1 ? at : "");
  return feed.change({ pack, at });
}

async function leafTo(/** @type {number} */ number) {
  markOutdated("#exercises", true);
  await turnTo(number);
  scrollTo(0, 0);
}

/** A card that is moved or made anew has lost the keyboard's focus. @param {number} number @param {string} action */
async function returnTo(number, action) {
  await turnTo(number);
  (cards.views.find(({ item }) => item.spot.number === number) ?? cards.views.at(-1)).focus(action);
}

async function tryOut(/** @type {Item} */ { spot }) {
  const { tryPuzzles } = await import("./trying.js");
  const onward = items().filter((each) => each.spot.number >= spot.number);
  await tryPuzzles(pack, onward, shown.size);
}

async function change(/** @type {Item} */ item) {
  const { changePuzzle } = await import("./making.js");
  const spotNow = () => (items().find(({ key }) => key === item.key) ?? item).spot;
  await changePuzzle(pack, item, spotNow);
  await returnTo(spotNow().number, "change");
}

/** @param {Item} item @param {number} to */
async function move({ spot }, to) {
  const action = /** @type {HTMLElement} */ (document.activeElement).dataset.action;
  if ((await attempt("move-exercise", { pack, spot, to })).error) return;
  await returnTo(to, action);
  speak(tr("It is number {number} now.", { number: to }));
}

function askPlace(/** @type {Item} */ { spot }) {
  const number = { name: "to", type: "number", min: 1, max: shown.size, required: "" };
  const dialog = openForm("placing", {
    title: tr("Move exercise {number}", { number: spot.number }),
    fields: [field(tr("Its new number, from 1 to {last}", { last: shown.size }), number)],
    verb: tr("Save"),
    async submit(values) {
      const reply = await link.request("move-exercise", { pack, spot, to: Number(values.to) });
      if (reply.error) return reasonOf(reply);
      dialog.close();
      await returnTo(Number(values.to), "place");
    },
  });
}

async function remove(/** @type {Item[]} */ some) {
  if (some.length === shown.size) return removePack();
  const [{ number }, count] = [some[0].spot, some.length];
  const question =
    count > 1
      ? trn("Remove {count} exercise from the pack?", "Remove {count} exercises from the pack?", { count })
      : tr("Remove number {number} from the pack?", { number });
  const detail = tr("That cannot be undone. Pupils keep their work on the others.");
  if (!(await confirmed(question, tr("Remove"), detail))) return;
  if (!(await attempt("remove-exercises", { pack, spots: spotsOf(some) })).error) await returnTo(number, "remove");
}

/** A pack cannot be empty, so it goes with its last exercise. */
async function removePack() {
  const isDone = (await mayRemove(shown.pack)) && !(await attempt("remove-pack", { pack })).error;
  if (isDone) location.replace(homeworkAddress("", namedGroup()));
}

onClick("#remove", () => remove(ticked()));
onClick("#copy", () => {
  const spots = spotsOf(ticked());
  openForm("copying", {
    title: tr("Copy into a new pack"),
    about: tr("The copy is yours to change. What a pupil has solved counts as solved in both."),
    fields: [field(tr("Name"), { name: "name", required: "", maxlength: 60, autocomplete: "off" })],
    verb: tr("Copy"),
    async submit({ name }) {
      const reply = await link.request("copy-pack", { pack, name, spots });
      if (reply.error) return reasonOf(reply);
      location.assign(editorAddress(reply.pack, namedGroup()));
    },
  });
});
onClick("#assign", async () => {
  const names = (await attempt("list-groups", {})).groups?.map(({ name }) => name);
  if (names) askWhom(shown.pack, true, { names, name: names.length === 1 ? names[0] : namedGroup() });
});
onClick("#previous", () => leafTo(shown.exercises[0].spot.number - 1));
onClick("#next", () => leafTo(shown.exercises[0].spot.number + shown.page_size));
$("#range").addEventListener("change", () => leafTo(Number($("#range").value)));
$("#tick-all").addEventListener("change", () => {
  for (const card of cards.views) card.isTicked = $("#tick-all").checked;
  drawTicks();
});
const feed = link.follow("read-pack", { pack, at: firstAt }, draw, refused);
openOrganiserPage("homework");
