// Building the page. Strings only ever become text nodes, so nothing that users write is taken for markup.

import { tr } from "./words.js";

/** @typedef {Node | string | number | boolean | null | undefined} Child One that is false or null is left out. */
/** @typedef {Record<string, string | number | boolean | null | ((event: any) => unknown)>} Attributes */
/** @typedef {(event: any) => unknown} Listener */

/** @type {(selector: string, within?: ParentNode) => any} */
export const $ = (selector, within = document) => within.querySelector(selector);

/**
 * An attribute that is a function listens for the event of its name.
 * @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== false && value !== null && value !== undefined) made.setAttribute(name, String(value));
  }
  fill(made, ...children);
  return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {Node[]} */ (children.filter((child) => child || child === 0)));
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * The second click of a double click, even if another button has come under the pointer since the first.
 * @param {Event & { detail?: number }} event
 */
const isRepeat = (event) => event?.detail > 1;

/**
 * A listener that does its thing once: not for a repeat, nor while the promise of the last call is open. Meanwhile its
 * button says that it is busy. `disabled` would do that too, but would take the keyboard's focus away.
 * @param {Listener} act @param {(event: any) => Element} buttonOf
 */
function once(act, buttonOf = (event) => event.currentTarget) {
  let busy = false;
  return async (/** @type {Event} */ event) => {
    if (busy || isRepeat(event)) return;
    const pressed = buttonOf(event);
    busy = true;
    pressed?.setAttribute("aria-disabled", "true");
    try {
      await act(event);
    } finally {
      busy = false;
      pressed?.removeAttribute("aria-disabled");
    }
  };
}

/** For the HTML's own buttons. @param {string} selector @param {Listener} act */
export function onClick(selector, act) {
  for (const target of document.querySelectorAll(selector)) target.addEventListener("click", once(act));
}

/** @param {Child} label @param {Listener} click @param {Attributes} attributes */
export function button(label, click, attributes = {}) {
  return element("button", { type: "button", click: once(click), ...attributes }, label);
}

/** Leaves equal text alone, or a screen reader would say it again. @param {Element} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * `handle` gets the form's values, and may return a problem to show in the form. It runs once, as with `once`.
 * @param {HTMLFormElement} form @param {(values: Record<string, string>) => unknown} handle
 */
export function onSubmit(form, handle) {
  async function submit() {
    finishSyllable();
    const shown = $(".problem", form);
    shown?.replaceChildren();
    const problem = await handle(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))));
    if (typeof problem === "string") shown?.replaceChildren(problem);
  }
  ignoreRepeats(form);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener(
    "submit",
    once(submit, ({ submitter }) => submitter),
  );
}

/** @param {HTMLFormElement} form */
export function ignoreRepeats(form) {
  form.addEventListener("click", (event) => isRepeat(event) && isWithin(event, "button") && event.preventDefault());
}

/** @param {Event} event @param {string} selector */
export const isWithin = (event, selector) => Boolean(/** @type {Element} */ (event.target).closest(selector));

/** Whether a key press is free to be a shortcut. @param {KeyboardEvent} event */
export function isShortcut(event) {
  const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  return !taken && !isWithin(event, "input, select, textarea, dialog");
}

/** With a layout such as the Korean, the Latin letter that is on the same key. @param {KeyboardEvent} event */
export function keyOf({ key, code, shiftKey }) {
  if (/^[ -~]$/.test(key) || !/^Key.$/.test(code)) return key;
  return shiftKey ? code[3] : code[3].toLowerCase();
}

/** What an input method is still putting together, such as a Korean syllable. */
export let composing = "";

/** Otherwise the input method would type it again into a field that has been cleared. */
export function finishSyllable() {
  if (!composing) return;
  const field = /** @type {HTMLElement} */ (document.activeElement);
  field.blur();
  field.focus();
}

for (const name of /** @type {const} */ (["compositionupdate", "compositionend"]))
  addEventListener(
    name,
    ({ data }) => {
      composing = name === "compositionend" ? "" : data;
    },
    true,
  );

/** An Enter or Escape that ends a syllable is the input method's. Safari sends it after the end, with the code 229. */
function leaveToInputMethod(/** @type {KeyboardEvent} */ event) {
  const isTheirs = (event.isComposing || event.keyCode === 229) && isWithin(event, "input");
  if (!isTheirs || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("keydown", leaveToInputMethod, true);

/**
 * Says whether it worked. `navigator.clipboard` needs HTTPS, which a classroom's server seldom has.
 * @param {HTMLInputElement} input
 */
export function copyFrom(input) {
  input.select();
  return document.execCommand("copy");
}

export const botMark = () => element("span", { class: "bot" }, tr("BOT"));

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
