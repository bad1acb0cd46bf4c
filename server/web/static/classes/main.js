// The classes: who teaches each, its home page and language, moving one up, and retiring it.

import { groupAddress } from "../common/addresses.js";
import { isolated } from "../common/bidi.js";
import { $, button, element, onClick, setText } from "../common/dom.js";
import { alphabetically, listed } from "../common/format.js";
import { field, openForm, optionsOf, tick } from "../common/forms.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { isOrganiser } from "../common/shell.js";
import { tr, trn } from "../common/words.js";
import { openRemovedEarlier } from "../organising/leaving.js";
import { checkRole, openOrganiserPage } from "../organising/page.js";
import { nameOf, perform, submit } from "../organising/requests.js";
import { openRetire } from "../organising/retiring.js";
import { openNewClass, openSharing } from "./sharing.js";
import { openAddTeacher, showStaff } from "./staff.js";

/** @type {[string, string][]} */
const LANGUAGES = [["", tr("The device's language")]];
for (const each of document.querySelectorAll("#menu [lang]"))
  LANGUAGES.push([each.getAttribute("lang"), each.textContent]);

const rows = new Keyed($("#classes ul"), (/** @type {Wire.ListedClass} */ { name }) => name, classRow);
/** @type {Wire.StaffMember[]} */
let teachers = [];

function show(/** @type {Wire.StaffAndClasses} */ { staff, classes }) {
  teachers = staff.filter(({ role }) => role === "teacher");
  rows.show([...classes].sort((one, other) => alphabetically(one.name, other.name)));
  showStaff(staff);
  $("#no-classes").hidden = classes.length > 0;
  $("#about-simple").hidden = !classes.length;
  $("#add-teacher").hidden = $("#removed-earlier").hidden = !isOrganiser;
  $("#new-class").hidden = !(isOrganiser && teachers.length);
}

/** @param {Wire.ListedClass} shown */
function classRow(shown) {
  const { name } = shown;
  const detail = element("small");
  const what = element("a", { class: "what", href: groupAddress("/room", name) }, element("strong", {}, name), detail);
  const look = { class: "small quiet" };
  const simple = tick(tr("Simple home page"), { change: switchSimple });
  const box = $("input", simple);
  async function switchSimple() {
    if (!(await perform("set-simple-home", { group: name, simple: box.checked }))) box.checked = shown.simple;
  }
  const label = tr("The language of {group}", { group: name });
  const language = element("select", { "aria-label": label, change: chooseLanguage }, ...optionsOf(LANGUAGES));
  async function chooseLanguage() {
    if (!(await perform("set-class-language", { group: name, code: language.value || null }))) draw(shown);
  }
  const tools = [
    button(tr("Teachers…"), () => openSharing(shown, teachers), look),
    button(tr("Move up…"), () => openRename(name), look),
    button(tr("Retire…"), () => openRetire(name), look),
  ];
  function draw(/** @type {Wire.ListedClass} */ now) {
    shown = now;
    box.checked = now.simple;
    language.value = now.language ?? "";
    const size = trn("{count} member", "{count} members", { count: now.members });
    setText(detail, `${size} · ${isolated(listed(now.teachers.map(nameOf))) || tr("only the organisers")}`);
  }
  return {
    root: element("li", { "data-class": name }, what, language, simple, element("span", { class: "row" }, ...tools)),
    draw,
  };
}

function openRename(/** @type {string} */ group) {
  const value = group.replace(/\d+/, (year) => String(Number(year) + 1).padStart(year.length, "0"));
  openForm("renaming", {
    title: tr("Move {group} up", { group }),
    about: tr("Only its name changes. Its pupils, teachers, homework and records stay with it."),
    fields: [field(tr("Its new name"), { name: "name", value, required: "", dir: "auto", autocomplete: "off" })],
    verb: tr("Rename"),
    submit: ({ name }) => submit("rename-group", { group, name }),
  });
}

onClick("#add-teacher", openAddTeacher);
onClick("#removed-earlier", openRemovedEarlier);
onClick("#new-class", () => openNewClass(teachers));
link.follow("list-staff", {}, show, checkRole);
openOrganiserPage("classes");
