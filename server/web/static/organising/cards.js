// Login cards: a sheet that takes the page's place, fills as passwords are made, and prints.
// The passwords are nowhere but on the sheet, so leaving one that was not printed asks first.

import { idWords } from "../common/commands.js";
import { $, button, element, setText } from "../common/dom.js";
import { choice } from "../common/forms.js";
import { get } from "../common/http.js";
import { link } from "../common/link.js";
import { confirmed } from "../common/messages.js";
import { words } from "../words/organising.js";
import { reasonOf } from "../words/refusals.js";

// A password takes a while to hash, and a reply must come before the link gives the line up for dead.
const AT_A_TIME = 10;
const QR_TRIES = 4;
const QR_RETRY_MS = 1000;

const { cards: said, common } = words;

const resetSome = (people) => link.ask(`reset-password ${idWords(...people.map(({ id }) => id))}`);

/**
 * `store(some)` resolves with a reply that has their `logins`. `aside` is shown above the cards, and is not printed.
 * Resolves when the sheet is closed.
 */
export async function makeCards(people, store, aside) {
  const sheet = new Sheet(await get("/login-address"), aside);
  await sheet.fill(people, store);
  await sheet.closed;
}

/** Asks, gives them new passwords, and shows their cards. */
export async function resetPasswords(people) {
  if (!(await confirmed(said.resetQuestion(people), said.resetVerb, said.resetDetail, people))) return;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  await makeCards(people, resetSome);
}

class Sheet {
  #address;
  #cards = [];
  /** Those who had a password, and keep it. */
  #keepers = [];
  #isPrinted = false;
  #gone = new AbortController();
  #status = element("p", { role: "status" });
  #progress = element("progress", { "aria-label": said.progress });
  #problem = element("div", { class: "row note", role: "alert" });
  #kept = element("div", { class: "row note" });
  #list = element("ul", { class: "login-cards" });
  #print = button(said.print, () => print(), { class: "primary" });
  #done = button(said.done, () => this.#close());
  #choice;

  constructor(reply, aside) {
    const { addresses = [] } = reply;
    const { signal } = this.#gone;
    const opener = document.activeElement;
    [this.#address] = addresses;
    this.#choice = choice(
      said.whichAddress,
      "address",
      addresses.map((each) => [each, each]),
    );
    this.#choice.hidden = addresses.length < 2;
    this.#choice.addEventListener("change", ({ target }) => this.#readdress(target.value));
    const heading = element("h1", { tabindex: -1 }, said.title);
    const controls = element(
      "div",
      { class: "card stack" },
      element("header", { class: "row spread" }, heading, element("div", { class: "row" }, this.#done, this.#print)),
      this.#status,
      this.#progress,
      this.#problem,
      !addresses.length && element("p", { class: "warning" }, reasonOf(reply) || said.noAddress),
      this.#kept,
      this.#choice,
    );
    const root = element("main", { id: "sheet", class: "desk stack" }, controls, aside, this.#list);
    $("#page").after(root);
    heading.focus();
    addEventListener("afterprint", () => this.#notePrinted(), { signal });
    addEventListener("beforeunload", (event) => this.#wouldLose && event.preventDefault(), { signal });
    link.on("stranger", () => this.#gone.abort());
    this.closed = new Promise((resolve) => {
      signal.addEventListener("abort", () => {
        root.remove();
        opener?.focus();
        resolve();
      });
    });
  }

  /** One password is read out or copied down, and is soon made again. */
  get #wouldLose() {
    return this.#cards.length > 1 && !this.#isPrinted;
  }

  async fill(people, store) {
    this.#setBusy(true);
    this.#problem.replaceChildren();
    for (let done = 0; done < people.length && !this.#gone.signal.aborted; done += AT_A_TIME) {
      Object.assign(this.#progress, { max: people.length, value: done });
      setText(this.#status, said.making(done, people.length));
      const reply = await store(people.slice(done, done + AT_A_TIME));
      if (reply.error) {
        const rest = people.slice(done);
        const again = button(said.goOn, () => this.fill(rest, store), { class: "small" });
        this.#problem.append(element("p", { class: "problem" }, `${reasonOf(reply)} ${said.stopped(rest.length)}`));
        if (reply.error.code !== "stale") this.#problem.append(again);
        break;
      }
      for (const login of reply.logins) await this.#add(login);
    }
    setText(this.#status, said.made(this.#cards.length));
    this.#drawKeepers();
    this.#setBusy(false);
  }

  async #add(login) {
    if (!login.password) return this.#keepers.push(login);
    const card = new Card(login);
    this.#cards.push(card);
    this.#isPrinted = false;
    this.#list.append(card.root);
    await card.show(this.#address);
  }

  #drawKeepers() {
    const keepers = this.#keepers;
    const reset = async () => {
      if (!(await confirmed(said.resetQuestion(keepers), said.resetVerb, said.resetDetail, keepers))) return;
      this.#keepers = [];
      this.#kept.replaceChildren();
      await this.fill(keepers, resetSome);
    };
    const parts = [
      element("p", {}, said.kept(keepers.map(({ id }) => id))),
      button(said.resetKept, reset, { class: "small" }),
    ];
    this.#kept.replaceChildren(...(keepers.length ? parts : []));
  }

  async #readdress(address) {
    this.#address = address;
    this.#setBusy(true);
    for (const card of this.#cards) await card.show(address);
    this.#setBusy(false);
  }

  #setBusy(isBusy) {
    this.#progress.hidden = !isBusy;
    this.#done.disabled = this.#choice.control.disabled = isBusy;
    this.#print.disabled = isBusy || !this.#cards.length;
  }

  #notePrinted() {
    this.#isPrinted = true;
  }

  async #close() {
    if (!this.#wouldLose || (await confirmed(said.leaveQuestion, common.close, said.leaveDetail))) this.#gone.abort();
  }
}

class Card {
  #id;
  #address = element("dd", { class: "address" });
  #code = element("img", { alt: said.qr, hidden: "" });

  constructor({ id, real_name: realName, password }) {
    this.#id = id;
    const place = element("dl", { class: "place" }, element("dt", {}, said.address), this.#address);
    const lines = element(
      "dl",
      {},
      element("dt", {}, words.account.id),
      element("dd", { class: "id" }, id),
      element("dt", {}, words.account.password),
      element("dd", { class: "password" }, password),
    );
    this.root = element("li", {}, element("h2", {}, realName ?? id), place, lines, this.#code);
  }

  /** With no address, the card has a line to write one on. Codes are fetched one at a time, to keep within the limits. */
  async show(address) {
    if (!address) return;
    this.#address.textContent = address.replace(/\/$/, "");
    this.#code.hidden = true;
    for (let tries = 0; tries < QR_TRIES && this.#code.hidden; tries++) {
      if (tries) await new Promise((resolve) => setTimeout(resolve, QR_RETRY_MS));
      this.#code.hidden = await new Promise((resolve) => {
        this.#code.onload = this.#code.onerror = ({ type }) => resolve(type === "error");
        this.#code.src = `/qr.svg?${new URLSearchParams({ address, id: this.#id })}`;
      });
    }
  }
}
