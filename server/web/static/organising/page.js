// What the staff's pages share: the links between them, the group on show, and a notice for anyone else.

import { groupAddress, putInAddress } from "../common/addresses.js";
import { $, element } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { GroupChoice } from "../common/groups.js";
import { link } from "../common/link.js";
import { toast } from "../common/messages.js";
import { isOrganiser, isStaff, openPage, user } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr, trc } from "../common/words.js";

const PAGES = {
  room: tr("Room"),
  wall: tr("Wall"),
  demo: trc("the teacher's, as the name of its page", "Board"),
  simul: tr("Simul"),
  homework: tr("Homework"),
  classes: tr("Classes"),
  class: tr("Add a class"),
  settings: tr("Settings"),
};

// What concerns the whole server.
const FOR_ORGANISERS = ["settings"];

const tabs = Object.entries(PAGES).map(([name, label]) =>
  element("a", { href: `/${name}`, "aria-current": location.pathname === `/${name}` && "page" }, label),
);

export const namedGroup = () => new URLSearchParams(location.search).get("group") ?? "";

const lastChoice = () => `group of ${user}`;

/** For one who may have come by a page that names no group, such as a game's. */
export const latestGroup = () => namedGroup() || (sessionStorage.getItem(lastChoice()) ?? "");

/** For a feed's refusal. A new connection brings the user's new role. @param {{ error: Wire.Problem }} answer */
export function checkRole({ error }) {
  if (error.reason === "organisers-only" && isStaff) link.connect();
}

/** The group that the page's `#group` and its address name. */
export class ShownGroup extends GroupChoice {
  /** Of all groups. @type {string[]} */
  names = [];
  #changed;
  #isListed = false;

  /** @param {() => unknown} changed */
  constructor(changed) {
    super($("#group"), namedGroup(), () => {
      sessionStorage.setItem(lastChoice(), this.name);
      this.choose(this.name);
    });
    this.#changed = changed;
    link.follow("list-groups", {}, (listed) => this.#show(listed), checkRole);
  }

  #show(/** @type {Wire.GroupSizes} */ { groups }) {
    const { name } = this;
    const existed = this.names.includes(name);
    this.names = groups.map((group) => group.name);
    if (!isOrganiser) this.everyone = tr("All my classes");
    this.offer(this.names);
    const isFirst = !this.#isListed;
    this.#isListed = true;
    if (isFirst && !name && !isOrganiser) this.#chooseOwn();
    else if (this.name !== name) this.choose(this.name);
    else if (existed && !this.names.includes(name)) this.choose("");
    if (this.names.includes(this.name)) sessionStorage.setItem(lastChoice(), this.name);
  }

  /** A teacher's page opens on the class that they last chose in this window, or else on their first. */
  #chooseOwn() {
    const last = sessionStorage.getItem(lastChoice());
    if (last !== "" && this.names.length) this.choose(this.names.includes(last) ? last : this.names[0]);
  }

  choose(/** @type {string} */ name) {
    this.name = name;
    this.offer(this.names);
    putInAddress("group", this.name);
    pointTabs();
    this.#changed();
  }

  /** For the refusal of a feed about this group. One that goes while it is on show needs no complaint. */
  refused = (/** @type {{ error: Wire.Problem }} */ answer) => {
    if (!["no-such-group", "not-their-class", "group-name-length"].includes(answer.error.reason))
      return checkRole(answer);
    if (!this.names.includes(this.name)) toast(reasonOf(answer), { refused: true });
    this.choose("");
  };
}

/**
 * After another group or pack is chosen, these parts show the earlier one until the server answers. Nothing in them can
 * be pressed meanwhile, since it would act on the wrong one. @param {string} selector @param {boolean} isOutdated
 */
export function markOutdated(selector, isOutdated) {
  for (const part of document.querySelectorAll(selector)) {
    part.classList.toggle("outdated", isOutdated);
    part.toggleAttribute("inert", isOutdated);
  }
}

/** Call this last, in place of `open`. @param {keyof typeof PAGES} name */
export function openOrganiserPage(name, open = openPage) {
  const isRestricted = FOR_ORGANISERS.includes(name);
  const notice = isRestricted
    ? tr("This page is for organisers. Whoever runs the server can make you one.")
    : tr("This page is for teachers. An organiser can make you one.");
  $("#tabs").append(...tabs);
  $("#page").append(element("p", { id: "barred", class: "narrow card" }, notice));
  pointTabs();
  setTitle(PAGES[name]);
  link.on("greeting", () => {
    $("#page").classList.toggle("barred", !(isRestricted ? isOrganiser : isStaff));
    for (const tab of tabs) tab.hidden = !isOrganiser && FOR_ORGANISERS.includes(tab.pathname.slice(1));
  });
  link.game = 0;
  open();
}

function pointTabs() {
  for (const tab of tabs) tab.href = groupAddress(tab.pathname, namedGroup());
}
