// Sentences are written in English where they are used, as on the server, and the page brings their translations.

/** @typedef {Record<string, string | number>} Values */

/**
 * Each translation is under its English, after any context and \u0004, as in gettext. `plurals` has the number of the
 * form for each count below 200. From 100 on, every language goes by the last two digits.
 * @type {{ sentences?: Record<string, string[]>, plurals?: string }}
 */
const { sentences = {}, plurals } = JSON.parse(document.querySelector("#words").textContent);

const { lang } = document.documentElement;
/** The page's language, as the browser's region has it: a reader of en-GB or es-MX keeps their dates and numbers. */
export const locale = navigator.languages.find((tag) => RegExp(`^${lang}-\\w\\w\\d?$`).test(tag)) ?? lang;

/** @param {string} template @param {Values} values */
const filled = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** A whole sentence, or a whole label, with a named place such as `{game}` for each value. */
export const tr = (/** @type {string} */ english, /** @type {Values} */ values = {}) =>
  filled(sentences[english]?.[0] ?? english, values);

/**
 * The first value that is a number is the count. It chooses the form, and has its thousands marked.
 * @param {string} singular @param {string} plural @param {Values} values
 */
export function trn(singular, plural, values) {
  const name = Object.keys(values).find((each) => typeof values[each] === "number");
  const count = Math.trunc(Math.abs(Number(values[name])));
  const translation = sentences[singular]?.[Number(plurals[count < 100 ? count : 100 + (count % 100)])];
  return filled(translation ?? (count === 1 ? singular : plural), {
    ...values,
    [name]: values[name].toLocaleString(locale),
  });
}

/**
 * For English that has two meanings, such as "Draw". `context` tells a translator which.
 * @param {string} context @param {string} english @param {Values} values
 */
export const trc = (context, english, values = {}) =>
  filled(sentences[`${context}\u0004${english}`]?.[0] ?? english, values);
