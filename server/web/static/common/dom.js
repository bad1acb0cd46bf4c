// Building the page. Strings only ever become text nodes, so nothing that users write is taken for markup.

import { words } from "../words/common.js";

const WORDED_ATTRIBUTES = { label: "aria-label", title: "title", placeholder: "placeholder" };

export const $ = (selector, within = document) => within.querySelector(selector);

/** An attribute that is a function listens for the event of its name. Children that are false or null are left out. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== false && value !== null && value !== undefined) made.setAttribute(name, value);
  }
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Gives the HTML its words. `data-text="common.cancel"` puts that entry before the element's children, and
 * `data-label`, `data-title` and `data-placeholder` set `aria-label`, `title` and `placeholder`.
 */
export function fillWords() {
  for (const use of ["text", ...Object.keys(WORDED_ATTRIBUTES)]) {
    for (const target of document.querySelectorAll(`[data-${use}]`)) {
      const text = target.dataset[use].split(".").reduce((section, key) => section?.[key], words);
      if (typeof text !== "string") console.error(`There are no words for ${target.dataset[use]}`);
      else if (use !== "text") target.setAttribute(WORDED_ATTRIBUTES[use], text);
      else if (target.children.length) target.prepend(text);
      else target.textContent ||= text;
    }
  }
}

/** The second click of a double click, even if another button has come under the pointer since the first. */
const isRepeat = (event) => event?.detail > 1;

/**
 * A listener that does its thing once: not for a repeat, nor while the promise of the last call is open. Meanwhile its
 * button says that it is busy. `disabled` would do that too, but would take the keyboard's focus away.
 */
function once(act, buttonOf = (event) => event.currentTarget) {
  let busy = false;
  return async (event) => {
    if (busy || isRepeat(event)) return;
    const pressed = buttonOf(event);
    busy = true;
    pressed?.setAttribute("aria-disabled", true);
    try {
      await act(event);
    } finally {
      busy = false;
      pressed?.removeAttribute("aria-disabled");
    }
  };
}

/** For the HTML's own buttons. */
export function onClick(selector, act) {
  for (const target of document.querySelectorAll(selector)) target.addEventListener("click", once(act));
}

export function button(label, click, attributes = {}) {
  return element("button", { type: "button", click: once(click), ...attributes }, label);
}

/** Leaves equal text alone, or a screen reader would say it again. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** `handle` gets the form's values, and may return a problem to show in the form. It runs once, as with `once`. */
export function onSubmit(form, handle) {
  async function submit() {
    const shown = $(".problem", form);
    shown?.replaceChildren();
    const problem = await handle(Object.fromEntries(new FormData(form)));
    if (typeof problem === "string") shown?.replaceChildren(problem);
  }
  ignoreRepeats(form);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener(
    "submit",
    once(submit, ({ submitter }) => submitter),
  );
}

export function ignoreRepeats(form) {
  form.addEventListener(
    "click",
    (event) => isRepeat(event) && event.target.closest("button") && event.preventDefault(),
  );
}

/** Whether a key press is free to be a shortcut. */
export function isShortcut(event) {
  const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  return !taken && !event.target.closest("input, select, textarea, dialog");
}

/** Says whether it worked. `navigator.clipboard` needs HTTPS, which a classroom's server seldom has. */
export function copyFrom(input) {
  input.select();
  return document.execCommand("copy");
}

export const botMark = () => element("span", { class: "bot" }, words.common.bot);

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
