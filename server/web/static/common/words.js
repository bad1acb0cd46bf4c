// Sentences are written in English where they are used, as on the server, and the page brings their translations.

/** @typedef {Record<string, string | number>} Values */

/** @param {string} template @param {Values} values */
const filled = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** A whole sentence, or a whole label, with a named place such as `{game}` for each value. */
export const tr = (/** @type {string} */ english, /** @type {Values} */ values = {}) => filled(english, values);

/**
 * The first value that is a number chooses the form.
 * @param {string} singular @param {string} plural @param {Values} values
 */
export function trn(singular, plural, values) {
  const count = Object.values(values).find((value) => typeof value === "number");
  return filled(count === 1 ? singular : plural, values);
}

/**
 * For English that has two meanings, such as "Draw". `context` tells a translator which.
 * @param {string} _context @param {string} english @param {Values} values
 */
export const trc = (_context, english, values = {}) => filled(english, values);
