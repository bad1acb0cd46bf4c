// Login cards: a sheet that takes the page's place, fills as passwords are made, and prints.
// The passwords are nowhere but on the sheet, so leaving it asks first. No browser tells whether a print was cancelled.

import { isolated } from "../common/bidi.js";
import { $, button, element, setText } from "../common/dom.js";
import { listed, reasonOf } from "../common/format.js";
import { choice } from "../common/forms.js";
import { get } from "../common/http.js";
import { link } from "../common/link.js";
import { confirmed, dismiss, toast } from "../common/messages.js";
import { isOrganiser, isStaff, user } from "../common/shell.js";
import { tr, trc, trn } from "../common/words.js";
import { named, nameOf } from "./requests.js";

/** @import { Person } from "../common/messages.js" */
/** @template {Person} P @typedef {(some: P[]) => Promise<Wire.Answer<Wire.NewLogins>>} Store */

// A password takes a while to hash, and a reply must come before the link gives the line up for dead.
const AT_A_TIME = 10;
const QR_TRIES = 4;
const QR_RETRY_MS = 1000;

const resetSome = (/** @type {Person[]} */ people) => link.request("reset-passwords", { people: named(people) });

/** @param {Person[]} people */
function confirmedReset(people) {
  const question =
    people.length === 1
      ? tr("Give {name} a new password?", { name: nameOf(people[0]) })
      : trn("Give {count} person a new password?", "Give {count} people new passwords?", { count: people.length });
  return confirmed(question, trc("a password", "Reset"), tr("The old one stops working, and its logins end."), people);
}

/**
 * `aside` is shown above the cards, and is not printed. Resolves when the sheet is closed.
 * @template {Person} P @param {P[]} people @param {Store<P>} store @param {Element} [aside]
 */
export async function makeCards(people, store, aside) {
  const sheet = new Sheet(await get("/login-address"), aside);
  await sheet.fill(people, store);
  await sheet.closed;
}

/** Asks, gives them new passwords, and shows their cards. @param {Person[]} people */
export async function resetPasswords(people) {
  if (!(await confirmedReset(people))) return;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  await makeCards(people, resetSome);
}

// iOS leaves or reloads a page without asking. So until Done the tab notes whose cards it shows, but no password.
const unfinished = () => `cards of ${user}`;

link.on("greeting", () => {
  /** @type {Person[] | null} */
  const people = JSON.parse(sessionStorage.getItem(unfinished()));
  if (!people || !isStaff || $("#sheet")) return;
  const question = trn("Lost {count} login card?", "Lost {count} login cards?", { count: people.length });
  const forget = () => sessionStorage.removeItem(unfinished());
  const actions = { [tr("New cards")]: () => resetPasswords(people), [tr("No")]: forget };
  toast(question, { key: "cards", actions });
});

class Sheet {
  #address;
  #school;
  /** @type {Card[]} */
  #cards = [];
  /** Those who had a password, and keep it. @type {Wire.NewLogin[]} */
  #keepers = [];
  #wasSentToPrint = false;
  #gone = new AbortController();
  #status = element("p", { role: "status" });
  #progress = element("progress", { "aria-label": tr("Progress") });
  #problem = element("div", { class: "row note", role: "alert" });
  #kept = element("div", { class: "row note" });
  #list = element("ul", { class: "login-cards" });
  #print = button(tr("Print"), () => print(), { class: "primary" });
  #done = button(tr("Done"), () => this.#close());
  #choice = choice(tr("The address on the cards"), "address", []);
  #jobs = 0;

  /** @param {Wire.Answer<Wire.LoginAddresses>} reply @param {Element} aside */
  constructor(reply, aside) {
    const { addresses = [], school } = reply;
    const { signal } = this.#gone;
    const opener = /** @type {HTMLElement} */ (document.activeElement);
    [this.#address] = addresses;
    this.#school = school;
    this.#offer(addresses);
    this.#choice.addEventListener("change", () => this.#readdress($("select", this.#choice).value));
    const heading = element("h1", { tabindex: -1 }, tr("Login cards"));
    const controls = element(
      "div",
      { class: "card stack" },
      element("header", { class: "row spread" }, heading, element("div", { class: "row" }, this.#done, this.#print)),
      this.#status,
      this.#progress,
      this.#problem,
      !addresses.length && this.#noAddress(reply),
      this.#kept,
      this.#choice,
    );
    const root = element("main", { id: "sheet", class: "desk stack" }, controls, aside, this.#list);
    $("#page").after(root);
    dismiss("cards");
    heading.focus();
    addEventListener("afterprint", () => this.#notePrinted(), { signal });
    addEventListener("beforeunload", (event) => this.#wouldLose && event.preventDefault(), { signal });
    link.on("stranger", () => this.#gone.abort());
    /** @type {Promise<void>} */
    this.closed = new Promise((resolve) => {
      signal.addEventListener("abort", () => {
        root.remove();
        opener?.focus();
        resolve();
      });
    });
  }

  /** The settings open beside the sheet, which takes up the address when its tab is shown again. */
  #noAddress(/** @type {Wire.Answer<Wire.LoginAddresses>} */ reply) {
    const why =
      reasonOf(reply) ||
      tr("The cards have no address: other devices are not let in, or this computer is on no network.");
    const settings = isOrganiser
      ? element("a", { href: "/settings", target: "_blank" }, tr("Open the settings in a new tab"))
      : tr("An organiser can change that in the settings.");
    const warning = element("p", { class: "warning" }, why, " ", settings);
    const lookAgain = async () => {
      const { addresses = [] } = await get("/login-address");
      if (!addresses.length || this.#address) return;
      warning.remove();
      this.#offer(addresses);
      await this.#readdress(addresses[0]);
    };
    addEventListener("focus", lookAgain, { signal: this.#gone.signal });
    return warning;
  }

  #offer(/** @type {string[]} */ addresses) {
    $("select", this.#choice).replaceChildren(...addresses.map((each) => element("option", {}, each)));
    this.#choice.hidden = addresses.length < 2;
  }

  /** One password is read out or copied down, and is soon made again. */
  get #wouldLose() {
    return this.#cards.length > 1;
  }

  /** @template {Person} P @param {P[]} people @param {Store<P>} store */
  async fill(people, store) {
    this.#setBusy(true);
    for (let done = 0; done < people.length && !this.#gone.signal.aborted; done += AT_A_TIME) {
      Object.assign(this.#progress, { max: people.length, value: done });
      setText(this.#status, tr("Making passwords: {done} of {all}…", { done, all: people.length }));
      const reply = await store(people.slice(done, done + AT_A_TIME));
      if (reply.error) {
        const rest = people.slice(done);
        const problem = this.#problem.appendChild(element("div", { class: "row" }));
        const retry = () => {
          problem.remove();
          return this.fill(rest, store);
        };
        const again = button(tr("Try the rest again"), retry, { class: "small" });
        const count = rest.length;
        const left = trn("{count} person may not be done yet.", "{count} people may not be done yet.", { count });
        problem.append(
          element("p", { class: "problem" }, `${reasonOf(reply)} ${left}`),
          reply.error.code === "stale" ? element("p", {}, tr("Press Done to see the list again.")) : again,
        );
        break;
      }
      for (const login of reply.logins) await this.#add(login);
    }
    const made = trn(
      "{count} card. Print or copy it now: passwords are not shown again.",
      "{count} cards. Print or copy them now: passwords are not shown again.",
      { count: this.#cards.length },
    );
    setText(this.#status, this.#cards.length ? made : tr("No new passwords."));
    this.#drawKeepers();
    this.#setBusy(false);
  }

  async #add(/** @type {Wire.NewLogin} */ login) {
    if (!login.password) return this.#keepers.push(login);
    const card = new Card(login, this.#school);
    this.#cards.push(card);
    this.#wasSentToPrint = false;
    if (this.#wouldLose) sessionStorage.setItem(unfinished(), JSON.stringify(this.#cards.map((each) => each.person)));
    this.#list.append(card.root);
    await card.show(this.#address);
  }

  #drawKeepers() {
    const keepers = this.#keepers;
    const reset = async () => {
      if (!(await confirmedReset(keepers))) return;
      this.#keepers = [];
      this.#kept.replaceChildren();
      await this.fill(keepers, resetSome);
    };
    const ids = isolated(listed(keepers.map(({ id }) => id)));
    const parts = [
      element("p", {}, tr("No card for those who keep the password that they had: {ids}.", { ids })),
      button(tr("Give them new passwords"), reset, { class: "small" }),
    ];
    this.#kept.replaceChildren(...(keepers.length ? parts : []));
  }

  async #readdress(/** @type {string} */ address) {
    this.#address = address;
    this.#setBusy(true);
    for (const card of [...this.#cards]) await card.show(address);
    this.#setBusy(false);
  }

  #setBusy(/** @type {boolean} */ begins) {
    this.#jobs += begins ? 1 : -1;
    const isBusy = this.#jobs > 0;
    this.#progress.hidden = !isBusy;
    this.#done.disabled = $("select", this.#choice).disabled = isBusy;
    this.#print.disabled = isBusy || !this.#cards.length;
  }

  #notePrinted() {
    this.#wasSentToPrint = true;
  }

  async #close() {
    const question = this.#wasSentToPrint ? tr("Did all the cards print?") : tr("Close the cards without printing?");
    const detail = tr("These passwords cannot be shown again. You can make new ones in the room.");
    if (this.#wouldLose) {
      if (!(await confirmed(question, this.#wasSentToPrint ? tr("Yes, close") : tr("Close"), detail))) return;
      sessionStorage.removeItem(unfinished());
    }
    this.#gone.abort();
  }
}

class Card {
  #address = element("dd", { class: "address" });
  #code = element("img", { alt: tr("QR code of the login page"), hidden: "" });

  /** @param {Wire.NewLogin} login @param {string} [school] */
  constructor({ id, real_name: realName, password }, school) {
    this.person = { id, real_name: realName };
    const place = element("dl", { class: "place" }, element("dt", {}, tr("Address")), this.#address);
    const lines = element(
      "dl",
      {},
      element("dt", {}, tr("User id")),
      element("dd", { class: "id" }, element("bdi", {}, id)),
      element("dt", {}, tr("Password")),
      element("dd", { class: "password" }, password),
    );
    const from = Boolean(school) && element("p", { class: "school", dir: "auto" }, school);
    this.root = element("li", {}, from, element("h2", {}, realName ?? id), place, lines, this.#code);
  }

  /** With no address, the card has a line to write one on. Codes are fetched one at a time, to keep within the limits. */
  async show(/** @type {string} */ address) {
    if (!address) return;
    this.#address.textContent = address.replace(/\/$/, "");
    this.#code.hidden = true;
    for (let tries = 0; tries < QR_TRIES && this.#code.hidden; tries++) {
      if (tries) await new Promise((resolve) => setTimeout(resolve, QR_RETRY_MS));
      this.#code.hidden = await new Promise((resolve) => {
        this.#code.onload = () => resolve(false);
        this.#code.onerror = () => resolve(true);
        this.#code.src = `/qr.svg?${new URLSearchParams({ address, id: this.person.id })}`;
      });
    }
  }
}
