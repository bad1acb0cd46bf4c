// The page's one WebSocket. It pairs replies with requests, notices a dead line, and reconnects.

import { tr } from "./words.js";

const HEARTBEAT_MS = 5000;
// The server answers within 10 s even while its database is away, or says that it is still working.
const SILENT_MS = 13000;
const LONGEST_RETRY_MS = 3000;
/** @type {any} */
export const OFFLINE = { error: { code: "offline", message: tr("There is no connection to the server just now.") } };

/**
 * What listeners hear of: each event by its name, and how the line stands. For a `stranger` nobody is logged in.
 * @typedef {Wire.Events & { greeting: Wire.Greeting, stranger: Wire.Stranger, heartbeat: Wire.Pulse, down: void }} Heard
 */

/**
 * `game` is what to have in front on connecting: a number, 0 for none, or null for what this browser last had, if that
 * is of this `kind`.
 */
class Link {
  /** @type {number} */
  game = null;
  kind = "";
  /** A whole class looks at it, so what is meant for its user is not shown there. */
  isScreen = false;
  /** Whether the page is not for the user who is greeted, and so follows nothing. @type {(greeting: Wire.Greeting) => boolean} */
  isMisplaced = () => false;
  up = false;
  /** The last one. @type {Wire.Greeting} */
  greeting = null;
  /** @type {WebSocket} */
  #socket = null;
  /** @type {((answer: object) => void)[]} */
  #waiting = [];
  #listeners = new Map();
  #heardAt = 0;
  #failures = 0;
  /** @type {number} */
  #retry = null;
  #feeds = new Map();
  #feedsMade = 0;

  constructor() {
    setInterval(() => this.#checkPulse(), 1000);
    addEventListener("online", () => this.#retry && this.connect());
    addEventListener("pagehide", () => this.#hangUp());
    addEventListener("pageshow", (event) => event.persisted && this.connect());
  }

  /** @template {keyof Heard} K @param {K} name @param {(message: Heard[K]) => unknown} listener */
  on(name, listener) {
    this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
  }

  connect() {
    this.#hangUp();
    const front = this.game === null ? `kind=${this.kind}` : `game=${this.game}`;
    const query = `page=1&language=${document.documentElement.lang}&${front}${this.isScreen ? "&screen" : ""}`;
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws?${query}`);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#lose();
    this.#heardAt = performance.now();
  }

  /**
   * Resolves with the reply, or with `{ error }`. After the error `offline` it may or may not have arrived.
   * @template {keyof Wire.Requests} K @template F @param {K} name @param {Wire.Fields<K, F>} fields
   * @returns {Promise<Wire.Answer<Wire.Replies[K]>>}
   */
  async request(name, fields) {
    const { reply, error } = await this.#send(JSON.stringify({ request: name, ...fields }));
    return reply ?? { error };
  }

  /**
   * `show` gets the answer at each connection, and again whenever it changes. So does `refused`, if there is none.
   * @template {keyof Wire.Feeds & keyof Wire.Requests} K @template F @param {K} name @param {Wire.Fields<K, F>} fields
   * @param {(reply: Wire.Replies[K]) => unknown} show @param {(answer: { error: Wire.Problem }) => unknown} [refused]
   */
  follow(name, fields, show, refused) {
    let number = 0;
    const stop = () => this.#feeds.delete(number) && this.up && this.#send(JSON.stringify({ feed: number }));
    /** Follow it with other fields. No answer to the earlier ones is shown from now on. */
    const change = (/** @type {Wire.Requests[K]} */ others) => {
      stop();
      number = ++this.#feedsMade;
      this.#feeds.set(number, { show, refused, message: JSON.stringify({ feed: number, request: name, ...others }) });
      return this.up ? this.#subscribe(number) : Promise.resolve();
    };
    change(fields);
    return { change, stop };
  }

  /** @param {number} number */
  async #subscribe(number) {
    const { error } = await this.#send(this.#feeds.get(number).message);
    if (error?.code === "too-fast") setTimeout(() => this.#feeds.has(number) && this.#subscribe(number), 1000);
    else if (error && this.up) this.#feeds.get(number)?.refused?.({ error });
  }

  /** @param {string} message @returns {Promise<{ reply?: any, error?: Wire.Problem }>} */
  #send(message) {
    if (!this.up) return Promise.resolve(OFFLINE);
    if (!this.#waiting.length) this.#heardAt = performance.now();
    this.#socket.send(message);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** @param {any} message */
  #receive(message) {
    this.#heardAt = performance.now();
    if (message.feed) {
      const feed = this.#feeds.get(message.feed);
      if (message.error) feed?.refused?.(message);
      else feed?.show(message.reply);
    } else if (message.event) {
      this.#emit(message.event, message);
    } else if (message.stranger) {
      this.#hangUp();
      this.#emit("stranger", message.stranger);
    } else if (message.greeting) {
      this.#greeted(message.greeting);
    } else {
      this.#waiting.shift()?.(message);
    }
  }

  /** @param {Wire.Greeting} greeting */
  #greeted(greeting) {
    // The server has been upgraded under this page. Once only, since servers may differ while that goes on.
    if (!import.meta.url.includes(greeting.release) && sessionStorage.getItem("release") !== greeting.release) {
      sessionStorage.setItem("release", greeting.release);
      return location.reload();
    }
    this.up = true;
    this.greeting = greeting;
    this.#failures = 0;
    if (!this.isMisplaced(greeting)) for (const number of this.#feeds.keys()) this.#subscribe(number);
    this.#emit("greeting", greeting);
  }

  /** Browsers do not show a page the protocol's own pings, so it sends a blank message. */
  async #checkPulse() {
    if (!this.#socket) return;
    const quietMs = performance.now() - this.#heardAt;
    if (!this.up || this.#waiting.length) {
      if (quietMs > SILENT_MS) this.#lose();
    } else if (quietMs > HEARTBEAT_MS) {
      const { reply } = await this.#send("");
      if (reply) this.#emit("heartbeat", reply);
    }
  }

  #lose() {
    this.#hangUp();
    // Spread out, so that a whole class does not knock at once.
    const waitMs = Math.min(300 * 2 ** this.#failures++, LONGEST_RETRY_MS) * (0.75 + Math.random() / 2);
    this.#retry = setTimeout(() => this.connect(), waitMs);
    this.#emit("down");
  }

  #hangUp() {
    clearTimeout(this.#retry);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = this.#retry = null;
    this.up = false;
    for (const resolve of this.#waiting.splice(0)) resolve(OFFLINE);
  }

  /** @param {string} name @param {object} [message] */
  #emit(name, message) {
    for (const listener of this.#listeners.get(name) ?? []) listener(message);
  }
}

export const link = new Link();
