// Building the page. Strings only ever become text nodes, so nothing that users write is taken for markup.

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

export function button(label, click, attributes = {}) {
  return element("button", { type: "button", click, ...attributes }, label);
}

/** Leaves equal text alone, or a screen reader would say it again. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** `handle` gets the form's values, and may return a problem to show in the form. */
export function onSubmit(form, handle) {
  let busy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const shown = $(".problem", form);
    shown?.replaceChildren();
    try {
      const problem = await handle(Object.fromEntries(new FormData(form)));
      if (problem) shown?.replaceChildren(problem);
    } finally {
      busy = false;
    }
  });
}

/** Whether a key press is free to be a shortcut. */
export function isShortcut(event) {
  const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  return !taken && !event.target.closest("input, select, textarea, dialog");
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
