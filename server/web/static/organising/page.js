// What the organisers' pages share: the links between them, the group on show, and a notice for anyone else.

import { groupAddress, putInAddress } from "../common/addresses.js";
import { groupWord } from "../common/commands.js";
import { $, element } from "../common/dom.js";
import { GroupChoice } from "../common/groups.js";
import { link } from "../common/link.js";
import { toast } from "../common/messages.js";
import { poll } from "../common/poll.js";
import { isOrganiser, openPage } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { words } from "../words/organising.js";
import { reasonOf } from "../words/refusals.js";

const GROUPS_EVERY_MS = 15_000;

const { organising: said } = words;
const tabs = Object.entries(said.pages).map(([name, label]) =>
  element("a", { href: `/${name}`, "aria-current": location.pathname === `/${name}` && "page" }, label),
);

export const namedGroup = () => new URLSearchParams(location.search).get("group") ?? "";

/** As `poll`, but not for someone who would be refused. */
export const pollAsOrganiser = (everyMs, refresh) => poll(everyMs, () => isOrganiser && refresh());

/** The group that the page's `#group` and its address name. */
export class ShownGroup extends GroupChoice {
  /** Of all groups. */
  names = [];
  #changed;

  constructor(changed) {
    super($("#group"), namedGroup(), () => this.choose(this.name));
    this.#changed = changed;
    this.refresh = pollAsOrganiser(GROUPS_EVERY_MS, async () => {
      const { groups } = await link.ask("groups");
      this.names = groups?.map(({ name }) => name) ?? this.names;
      this.offer(this.names);
    });
  }

  choose(name) {
    this.name = name;
    putInAddress("group", name);
    pointTabs();
    this.refresh();
    this.#changed();
  }

  /** Resolves with the reply, or with null if there is none about the group that is now on show. */
  async ask(command) {
    const { name } = this;
    const reply = await link.ask(`${command} ${groupWord(name)}`);
    if (name !== this.name) return null;
    if (["no-such-group", "group-name-length"].includes(reply.error?.reason)) {
      toast(reasonOf(reply), { refused: true });
      this.choose("");
    }
    return reply.error ? null : reply;
  }
}

/** Call this last, in place of `open`. */
export function openOrganiserPage(name, open = openPage) {
  const notice = element("p", { id: "barred", class: "narrow card" }, said.barred);
  $("#tabs").append(...tabs);
  $("#page").append(notice);
  pointTabs();
  setTitle(said.pages[name]);
  link.on("greeting", () => $("#page").classList.toggle("barred", !isOrganiser));
  link.on("reply", ({ error }) => error?.reason === "organisers-only" && link.connect()); // to learn the new role
  link.game = 0;
  open();
}

function pointTabs() {
  for (const tab of tabs) tab.href = groupAddress(tab.pathname, namedGroup());
}
