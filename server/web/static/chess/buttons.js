// Rows of buttons that are drawn again many times a second, but change only when they must.

import { button } from "../common/dom.js";

/** @typedef {{ label: string, press: () => unknown, look?: string, disabled?: unknown }} Button */

/** Those that are false are left out. @param {HTMLElement} parent @param {Button[]} wanted */
export function drawButtons(parent, wanted) {
  const buttons = wanted.filter(Boolean);
  replaceIfChanged(parent, buttons.map(({ label }) => label).join(), () =>
    buttons.map(({ label, press, look }) => button(label, press, { class: look })),
  );
  buttons.forEach(({ disabled }, index) => {
    parent.children[index].toggleAttribute("disabled", Boolean(disabled));
  });
}

/**
 * The keyboard's focus stays on a button of the same name. It goes to no other, which a second Enter would press.
 * @param {HTMLElement} parent @param {string} key @param {() => (Node | string)[]} makeChildren
 */
export function replaceIfChanged(parent, key, makeChildren) {
  if (parent.dataset.key === key) return;
  parent.dataset.key = key;
  const focused = parent.contains(document.activeElement) && document.activeElement.textContent;
  parent.replaceChildren(...makeChildren());
  const buttons = [...parent.querySelectorAll("button")];
  if (focused) buttons.find((each) => each.textContent === focused)?.focus();
}
