// The teacher's card about the class: whom the board is shown to, who is there, and the question.

import { groupAddress } from "../common/addresses.js";
import { $, element, fill, onClick, setText } from "../common/dom.js";
import { alphabetically, listed } from "../common/format.js";
import { link } from "../common/link.js";
import { tr, trn } from "../common/words.js";
import { checkRole, ShownGroup } from "../organising/page.js";
import { nameOf, perform, submit } from "../organising/requests.js";
import { now, whenShown } from "./now.js";
import { drawQuestion } from "./question.js";

/** @type {Record<Wire.Viewer["where"], (count: number) => string>} */
const HEADINGS = {
  here: (count) => trn("{count} is here", "{count} are here", { count }),
  playing: (count) => trn("{count} is playing on the clock", "{count} are playing on the clock", { count }),
  elsewhere: (count) => trn("{count} is with another teacher", "{count} are with another teacher", { count }),
  away: (count) => trn("{count} is away", "{count} are away", { count }),
};

let classChanged = () => {};
const group = new ShownGroup(() => {
  pointShelf();
  classChanged();
});
/** @type {Wire.Audience} */
let audience = null;

/** The class that the board is shown to, or else the one that is chosen. Empty for several, or for everyone. */
export function ownClass() {
  if (!audience?.is_shown) return group.name;
  return audience.classes.length === 1 ? audience.classes[0] : "";
}

/** The ids of those who are shown the board, or null if it is not on show. */
export const shownIds = () => (audience?.is_shown ? audience.people.map(({ id }) => id) : null);

/** @param {() => void} listener */
export function whenClassChanges(listener) {
  classChanged = listener;
}

function pointShelf() {
  $("#to-shelf").href = groupAddress("/demo", group.name);
}

function shownTo() {
  if (audience.is_for_all) return tr("On show to everyone");
  if (!audience.classes.length) return tr("On show");
  return tr("On show to {classes}", { classes: listed(audience.classes, 3) });
}

/** @param {Wire.Viewer} person */
function chip(person) {
  const hasAnswered = person.has_answered && now.demo.asking === "open" && audience.asking === "open";
  const mark = hasAnswered && element("span", { role: "img", "aria-label": tr("has answered") }, "✓ ");
  return element("li", { class: hasAnswered && "answered" }, mark, element("bdi", {}, nameOf(person)));
}

function drawRoster() {
  const people = [...audience.people].sort((one, other) => alphabetically(nameOf(one), nameOf(other)));
  const parts = Object.entries(HEADINGS).map(([where, heading]) => {
    const those = people.filter((person) => person.where === where);
    if (!those.length && where !== "here") return null;
    const names = element("ul", { class: "chips" }, ...those.map(chip));
    return element("div", { "data-where": where }, element("h2", {}, heading(those.length)), names);
  });
  const hint = element("p", { class: "muted small" }, tr("Press Show to bring the class to this board."));
  fill($("#roster"), ...(audience.is_shown ? parts : [hint]));
}

function draw() {
  drawQuestion(audience);
  if (!audience) return;
  const wasFocused = ["show", "unshow"].includes(document.activeElement.id);
  $("#not-shown").hidden = audience.is_shown;
  $("#shown").hidden = !audience.is_shown;
  if (wasFocused && audience.is_shown !== (document.activeElement.id === "unshow"))
    $(audience.is_shown ? "#next-act" : "#show").focus();
  setText($("#shown-to"), shownTo());
  drawRoster();
}

async function show() {
  const people = group.name ? { groups: [group.name] } : null;
  setText($("#paired"), "");
  await perform("show-demo", { game: now.game, people });
}

/** They join whoever is shown it already. One who is named again is called back. */
async function showToOthers() {
  const { openNaming } = await import("../organising/naming.js");
  openNaming({
    title: tr("Show"),
    verb: tr("Show"),
    groups: group.names,
    submit(people) {
      setText($("#paired"), "");
      return submit("show-demo", { game: now.game, people });
    },
  });
}

link.follow(
  "read-audience",
  { game: now.game },
  (read) => {
    audience = read;
    draw();
    classChanged();
  },
  checkRole,
);
whenShown((before) => (before?.demo.asking || now.demo.asking ? draw() : drawQuestion(audience)));
pointShelf();
onClick("#show", show);
onClick("#show-others", showToOthers);
onClick("#unshow", () => perform("unshow", {}));
