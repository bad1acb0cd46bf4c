// Telling the user things: in the header, to a screen reader only, or as a question in a dialog.
//
// The header is the one place that is never a board or a clock. It has room for one passing message and one question,
// and further questions queue behind that, so that a button seldom changes its meaning under the pointer.

import { isolated } from "./bidi.js";
import { $, button, element, ignoreRepeats } from "./dom.js";
import { reasonOf } from "./format.js";
import { link } from "./link.js";
import { callAttention } from "./title.js";
import { tr } from "./words.js";

const SHOWN_MS = 6000;
const MOST_SPOKEN = 5;
/**
 * The topics of question, and those that each goes in front of in the queue. Whose login this is comes before all that
 * is addressed to that login, and then a game whose clock runs. An announcement hides nothing that needs an answer.
 * @type {Record<string, string[]>}
 */
const OVERTAKES = {
  account: ["clock", "challenge", "announcement", "news"],
  clock: ["clock", "challenge", "announcement", "news"],
  challenge: ["announcement", "news"],
  announcement: ["announcement", "news"],
  news: [],
};

const toasts = $("#toasts");

/**
 * One with `actions` (labels and functions) is a question. It stays until it is answered or `putOff`, with its `call`
 * in the tab's title, and its `topic` gives its place in the queue. It replaces any with the same `key`.
 * @param {string} text
 * @param {{ key?: string, actions?: Record<string, () => unknown>, call?: string, topic?: string, refused?: boolean,
 *   putOff?: () => unknown }} options
 */
export function toast(text, { key = text, actions = {}, call = "", topic = "news", refused = false, putOff } = {}) {
  dismiss(key);
  $(".passing", toasts)?.remove();
  const closing = (/** @type {() => unknown} */ act) => () => {
    dismiss(key);
    return act?.();
  };
  const answers = Object.entries(actions).map(([label, act], index) =>
    button(label, closing(act), { class: index ? "small" : "small primary" }),
  );
  const name = answers.length ? tr("Later") : tr("Close");
  const made = element(
    "div",
    { class: `toast ${answers.length ? "question" : "passing"} ${refused ? "refused" : ""}`, "data-key": key },
    element("p", {}, isolated(text)),
    ...answers,
    button("×", closing(putOff), { class: "quiet close", "aria-label": name, title: name }),
  );
  if (answers.length) enqueue(made, topic);
  else {
    toasts.prepend(made);
    setTimeout(() => made.remove(), SHOWN_MS);
  }
  if (refused) repeatInDialog(text);
  callAttention(key, call);
  countQueue();
  return made;
}

/** An open dialog hides the header behind its backdrop, from screen readers too. @param {string} refusal */
function repeatInDialog(refusal) {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  if (!dialog) return;
  const copy = dialog.appendChild(element("p", { class: "problem repeated", role: "alert" }, isolated(refusal)));
  for (const name of ["click", "close"])
    dialog.addEventListener(name, () => copy.remove(), { once: true, capture: true });
}

/** @param {string} key */
export function dismiss(key) {
  callAttention(key, null);
  [...toasts.children].find((each) => each.dataset.key === key)?.remove();
  countQueue();
}

export const isAsking = () => Boolean($(".question", toasts));

/** @param {HTMLElement} question @param {string} topic */
function enqueue(question, topic) {
  question.dataset.topic = topic;
  const overtaken = [...toasts.children].find((each) => OVERTAKES[topic].includes(each.dataset.topic));
  toasts.insertBefore(question, overtaken ?? null);
}

function countQueue() {
  const [first, ...behind] = toasts.querySelectorAll(".question");
  if (first) $(".close", first).dataset.more = behind.length ? `+${behind.length}` : "";
}

/** @param {string} text */
export function speak(text) {
  appendAtMost($("#spoken"), element("p", {}, text), MOST_SPOKEN);
}

/** @param {Element} parent @param {Node} child @param {number} most */
export function appendAtMost(parent, child, most) {
  parent.append(child);
  while (parent.children.length > most) parent.firstElementChild.remove();
}

/**
 * Sends a request, and shows the reason if it is refused.
 * @template {keyof Wire.Requests} K @template F @param {K} name @param {Wire.Fields<K, F>} fields
 */
export async function attempt(name, fields) {
  const answer = await link.request(name, fields);
  if (answer.error) toast(reasonOf(answer), { refused: true });
  return answer;
}

/** @param {string} heading @param {string} text */
export async function inform(heading, text) {
  const { closeRow, openDialog } = await import("./forms.js");
  openDialog("information", heading, element("p", {}, text), closeRow());
}

ignoreRepeats($("#confirm form"));

/** @typedef {Pick<Wire.Member, "id"> & Partial<Pick<Wire.Member, "real_name">>} Person */

/** @param {Person} person */
export const nameAndId = ({ id, real_name: name }) =>
  element("li", {}, name && element("bdi", {}, name), name && " ", element("bdi", { class: name && "muted" }, id));

/**
 * Asks before something that cannot be undone. `verb` labels the button that does it, `detail` says what follows, and
 * `people` are all whom it hits, each with `id` and perhaps `real_name`.
 * @param {string} question @param {string} verb @param {Person[]} people @returns {Promise<boolean>}
 */
export async function confirmed(question, verb, detail = "", people = []) {
  const dialog = $("#confirm");
  if (dialog.open) return false;
  $("#confirm-question").textContent = question;
  $("#confirm-detail").textContent = detail;
  $("#confirm-people").replaceChildren(...people.map(nameAndId));
  $("#confirm-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
