// The tab's title: whatever waits for an answer, and then the page's name.

const calls = new Map();
let name = "";

/** @param {string} text */
export function setTitle(text) {
  name = text;
  draw();
}

/**
 * Puts `text` at the front of the title, until the same `key` comes with none.
 * @param {string} key @param {string} text
 */
export function callAttention(key, text) {
  if (text) calls.set(key, text);
  else calls.delete(key);
  draw();
}

function draw() {
  const title = [...new Set([...calls.values()].reverse()), name, "Adjourn"].filter(Boolean).join(" · ");
  if (document.title !== title) document.title = title;
}
