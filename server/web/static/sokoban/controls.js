// Keys, swipes and buttons, each as the key that the server knows.

import { $, isShortcut, keyOf } from "../common/dom.js";

/** @typedef {(key: string) => void} Press */

/** @type {Record<string, string>} */
const KEYS = { ArrowUp: "w", ArrowLeft: "a", ArrowDown: "s", ArrowRight: "d", Backspace: "u" };
const SWIPE_PX = 24;

export function listenForKeys(/** @type {Press} */ press) {
  addEventListener("keydown", (event) => {
    const key = commandOf(keyOf(event), event.shiftKey);
    if (!key || !isShortcut(event) || $("#page").hidden) return;
    event.preventDefault();
    press(key);
  });
  for (const button of document.querySelectorAll("#controls [data-key]")) {
    button.addEventListener("click", () => press(button.getAttribute("data-key")));
  }
  listenForSwipes($("#yard"), press);
}

/** Only Shift makes a redo. The letter's case will not do, since Caps Lock changes that too. */
function commandOf(/** @type {string} */ key, /** @type {boolean} */ shiftKey) {
  if (!/^[wasdru]$/i.test(key)) return KEYS[key];
  return shiftKey && key.toLowerCase() === "u" ? "U" : key.toLowerCase();
}

/** @param {HTMLElement} area @param {Press} press */
function listenForSwipes(area, press) {
  /** @type {number[]} */
  let from = null;
  area.addEventListener("pointerdown", (event) => {
    from = event.isPrimary ? [event.clientX, event.clientY] : null;
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("pointermove", (event) => {
    if (!from || !event.buttons) return;
    const [right, down] = [event.clientX - from[0], event.clientY - from[1]];
    if (Math.hypot(right, down) < SWIPE_PX) return;
    from = null;
    if (Math.abs(right) > Math.abs(down)) press(right > 0 ? "d" : "a");
    else press(down > 0 ? "s" : "w");
  });
}
