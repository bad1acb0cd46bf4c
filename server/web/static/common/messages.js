// Telling the user things: in passing, to a screen reader only, or as a question.

import { $, button, element } from "./dom.js";
import { link } from "./link.js";
import { reasonOf } from "./words.js";

const SHOWN_MS = 6000;
const MOST_TOASTS = 4;
const MOST_SPOKEN = 5;

/** One with `actions` (labels and functions) stays until it is answered. It replaces any with the same `key`. */
export function toast(text, { key = text, actions = {}, refused = false } = {}) {
  dismiss(key);
  const made = element(
    "div",
    { class: `card toast ${refused ? "refused" : ""}`, "data-key": key },
    element("p", {}, text),
  );
  for (const [label, act] of Object.entries(actions)) {
    const answer = () => {
      made.remove();
      act();
    };
    made.append(button(label, answer, { class: made.children.length === 1 ? "small primary" : "small" }));
  }
  if (made.children.length === 1) setTimeout(() => made.remove(), SHOWN_MS);
  appendAtMost($("#toasts"), made, MOST_TOASTS);
}

export function dismiss(key) {
  [...$("#toasts").children].find((each) => each.dataset.key === key)?.remove();
}

export function speak(text) {
  appendAtMost($("#spoken"), element("p", {}, text), MOST_SPOKEN);
}

export function appendAtMost(parent, child, most) {
  parent.append(child);
  while (parent.children.length > most) parent.firstElementChild.remove();
}

/** Sends a command, and shows the reason if it is refused. */
export async function attempt(line) {
  const reply = await link.ask(line);
  if (reply.error) toast(reasonOf(reply), { refused: true });
  return reply;
}

export function confirmed(question, verb) {
  const dialog = $("#confirm");
  $("#confirm-question").textContent = question;
  $("#confirm-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
