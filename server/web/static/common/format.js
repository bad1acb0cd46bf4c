// Values as they are shown, in the page's language.

import { locale, tr, trn } from "./words.js";

/** An id may have 32 characters, which would crowd out the rest of a one-line message. */
export const short = (/** @type {string} */ text, most = 16) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** A Korean one, such as 2027. 1. 15., stays on one line. @param {number} ms */
export const dayOf = (ms) =>
  new Date(ms).toLocaleDateString(locale, { dateStyle: "medium" }).replaceAll(". ", ".\u00a0");

export const monthText = (/** @type {Date} */ date) =>
  date.toLocaleDateString(locale, { year: "numeric", month: "short" });

/** With its day, unless that is today. */
export function timeOf(/** @type {number} */ ms) {
  const dateStyle = dayOf(ms) === dayOf(Date.now()) ? undefined : "medium";
  return new Date(ms).toLocaleString(locale, { dateStyle, timeStyle: "short" });
}

/** Not for a rating or a game's number, which have no mark for thousands. @param {number} number @param {Intl.NumberFormatOptions} [options] */
export const numberText = (number, options) => number.toLocaleString(locale, options);

/** For sorting names, with 7b before 10a. */
export const alphabetically = new Intl.Collator(locale, { numeric: true }).compare;

/** A `?` marks one that is provisional. @param {{ rating: number, provisional?: boolean }} rated */
export const ratingText = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

export const signed = (/** @type {number} */ number) => `${number < 0 ? "−" : "+"}${Math.abs(number)}`;

export const resultText = (/** @type {string} */ result) =>
  result === "*" ? tr("No result") : result.replaceAll("1/2", "½").replaceAll("-", "–");

/** As a sentence lists them: "a, b and c". */
export function listed(/** @type {string[]} */ all, most = 12) {
  if (all.length <= most) return new Intl.ListFormat(locale).format(all);
  const [names, more] = [all.slice(0, most).join(", "), all.length - most];
  return trn("{names} and {more} more", "{names} and {more} more", { names, more });
}

/** A side's name on its own. A sentence about a side is written out for each. */
export const colourName = (/** @type {string} */ colour) => (colour === "white" ? tr("White") : tr("Black"));

/** @param {string} rules */
export const rulesName = (rules) =>
  ({ standard: tr("Standard"), capture: tr("Capture the king"), 960: tr("Chess960") })[rules] ?? rules;

/** Why a request was refused, or nothing if it was not. @param {{ error?: Wire.Problem }} answer */
export function reasonOf({ error }) {
  if (!error) return "";
  const untilMs = /** @type {number} */ (error.facts?.until_ms);
  return untilMs ? `${error.message} ${tr("That lasts until {time}.", { time: timeOf(untilMs) })}` : error.message;
}
