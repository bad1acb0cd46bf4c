// Keys, swipes and buttons, each as the key that the server knows.

import { $, isShortcut } from "../common/dom.js";

const KEYS = { ArrowUp: "w", ArrowLeft: "a", ArrowDown: "s", ArrowRight: "d", Backspace: "u" };
const SWIPE_PX = 24;

export function listenForKeys(press) {
  addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (!key || !isShortcut(event) || $("#page").hidden) return;
    event.preventDefault();
    press(key);
  });
  for (const button of document.querySelectorAll("#controls [data-key]")) {
    button.addEventListener("click", () => press(button.dataset.key));
  }
  listenForSwipes($("#yard"), press);
}

/** Only Shift makes a redo. The letter's case will not do, since Caps Lock changes that too. */
function keyOf({ key, shiftKey }) {
  if (!/^[wasdru]$/i.test(key)) return KEYS[key];
  return shiftKey && key.toLowerCase() === "u" ? "U" : key.toLowerCase();
}

function listenForSwipes(area, press) {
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
