// Telling the user things: in passing, to a screen reader only, or as a question.

import { $, button, element, ignoreRepeats } from "./dom.js";
import { link } from "./link.js";
import { callAttention } from "./title.js";
import { reasonOf } from "./words.js";

const SHOWN_MS = 6000;
const MOST_TOASTS = 4;
const MOST_SPOKEN = 5;

/**
 * One with `actions` (labels and functions) stays until it is answered, and its `call` is in the tab's title so long.
 * It replaces any with the same `key`.
 */
export function toast(text, { key = text, actions = {}, call = "", refused = false } = {}) {
  dismiss(key);
  callAttention(key, call);
  const made = element(
    "div",
    { class: `card toast ${refused ? "refused" : ""}`, "data-key": key },
    element("p", {}, text),
  );
  for (const [label, act] of Object.entries(actions)) {
    const answer = () => {
      dismiss(key);
      act();
    };
    made.append(button(label, answer, { class: made.children.length === 1 ? "small primary" : "small" }));
  }
  if (made.children.length === 1) setTimeout(() => made.remove(), SHOWN_MS);
  appendAtMost($("#toasts"), made, MOST_TOASTS);
}

export function dismiss(key) {
  callAttention(key, null);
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

ignoreRepeats($("#confirm form"));

/** Asks before something that cannot be undone. `verb` labels the button that does it, and `detail` says what follows. */
export async function confirmed(question, verb, detail = "") {
  const dialog = $("#confirm");
  if (dialog.open) return false;
  $("#confirm-detail").textContent = detail;
  $("#confirm-question").textContent = question;
  $("#confirm-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
