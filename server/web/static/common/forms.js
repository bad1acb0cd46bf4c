// Dialogs that ask for a few values, and their fields.

import { button, element, onSubmit } from "./dom.js";
import { tr } from "./words.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @typedef {(string | number)[][]} Options Pairs of a value and its label. */

/** For a field whose text is not prose. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };

/** It leaves the page when it closes. @param {string} id @param {Child} title @param {Child[]} parts */
export function openDialog(id, title, ...parts) {
  const heading = element("h2", { id: `${id}-title` }, title);
  /** @type {Attributes} */
  const attributes = { id, "aria-labelledby": heading.id, close: () => dialog.remove() };
  const dialog = element("dialog", attributes, element("div", { class: "stack" }, heading, ...parts));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** The last row of a dialog that asks nothing. @param {Attributes} attributes */
export function closeRow(attributes = {}) {
  /** @type {HTMLButtonElement} */
  const close = button(tr("Close"), () => close.closest("dialog").close(), attributes);
  return element("div", { class: "row end" }, close);
}

/**
 * `submit` gets the form's values. If it resolves with a problem the dialog shows that, with true it just stays,
 * and otherwise it closes.
 * @param {string} id
 * @param {{ title: Child, about?: Child, fields: Child[], verb: string, look?: string,
 *   submit: (values: Record<string, string>) => unknown }} form
 */
export function openForm(id, { title, about, fields, verb, look = "primary", submit }) {
  const cancel = button(tr("Cancel"), () => dialog.close());
  const form = element(
    "form",
    { class: "stack" },
    about && element("p", { class: "muted" }, about),
    ...fields,
    element(
      "div",
      { class: "stack foot" },
      element("p", { class: "problem", role: "alert" }),
      element("div", { class: "row end" }, cancel, element("button", { type: "submit", class: look }, verb)),
    ),
  );
  onSubmit(form, async (values) => (await submit(values)) || dialog.close());
  const dialog = openDialog(id, title, form);
  return dialog;
}

/** @type {(label: Child, attributes: Attributes) => HTMLLabelElement} */
export const field = (label, attributes) => element("label", {}, label, element("input", attributes));

/** @type {(label: Child, attributes: Attributes) => HTMLLabelElement} */
export const tick = (label, attributes) =>
  element("label", { class: "tick" }, element("input", { type: "checkbox", ...attributes }), label);

/**
 * A box for each item, under one for all of them. `describe` gives an item's label and its box's attributes.
 * @template T @param {T[]} items @param {(item: T) => [Child, Attributes]} describe
 */
export function tickList(items, describe) {
  const ticks = items.map((item) => tick(...describe(item)));
  const boxes = ticks.map((each) => each.querySelector("input"));
  function tickAll(/** @type {{ target: HTMLInputElement }} */ { target }) {
    for (const box of boxes) box.checked = target.checked && !box.disabled;
  }
  const list = element("ul", { class: "named" }, ...ticks.map((each) => element("li", {}, each)));
  return {
    fields: [items.length > 1 && tick(tr("Select all"), { change: tickAll }), list],
    ticked: () => items.filter((_, index) => boxes[index].checked),
  };
}

/** @param {Child[]} fields */
export const sideBySide = (...fields) => element("div", { class: "pair" }, ...fields);

/** @param {Child} label @param {string} name @param {Options} options @param {string | number} chosen */
export function choice(label, name, options, chosen = null) {
  return element("label", {}, label, element("select", { name }, ...optionsOf(options, chosen)));
}

/** @param {Options} options @param {string | number} [chosen] */
export function optionsOf(options, chosen) {
  return options.map(([value, label]) =>
    element("option", { value, selected: String(value) === String(chosen) && "" }, label),
  );
}
