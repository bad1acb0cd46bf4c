// Sentences are written in English where they are used, as on the server, and the page brings their translations.

/** @typedef {Record<string, string | number>} Values */

/**
 * Each translation is under its English, after any context and \u0004, as in gettext. `plurals` has the number of the
 * form for each count below 200. From 100 on, every language goes by the last two digits.
 * @type {{ sentences?: Record<string, string[]>, plurals?: string }}
 */
const { sentences = {}, plurals } = JSON.parse(document.querySelector("#words").textContent);

/** @param {string} template @param {Values} values */
const filled = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** A whole sentence, or a whole label, with a named place such as `{game}` for each value. */
export const tr = (/** @type {string} */ english, /** @type {Values} */ values = {}) =>
  filled(sentences[english]?.[0] ?? english, values);

/**
 * The first value that is a number chooses the form.
 * @param {string} singular @param {string} plural @param {Values} values
 */
export function trn(singular, plural, values) {
  const count = Math.trunc(Math.abs(Object.values(values).find((value) => typeof value === "number")));
  const translation = sentences[singular]?.[Number(plurals[count < 100 ? count : 100 + (count % 100)])];
  return filled(translation ?? (count === 1 ? singular : plural), values);
}

/**
 * For English that has two meanings, such as "Draw". `context` tells a translator which.
 * @param {string} context @param {string} english @param {Values} values
 */
export const trc = (context, english, values = {}) =>
  filled(sentences[`${context}\u0004${english}`]?.[0] ?? english, values);
