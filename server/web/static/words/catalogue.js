// Everything that the pages say is in this folder, a file for each area, so that a page loads only what it needs.
// An entry is a text, or a function from values to a text. A module imports `words` from the area that it speaks of,
// and a page's HTML names entries in `data-text` and the like: see `fillWords` in dom.js.

const catalogue = {};

/** Adds an area's sections, and returns the catalogue, which holds those of every area that the page has loaded. */
export function define(sections) {
  for (const [name, entries] of Object.entries(sections)) catalogue[name] = { ...catalogue[name], ...entries };
  return catalogue;
}

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** An id may have 32 characters, which would crowd out the rest of a one-line message. */
export const short = (text, most = 16) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

export const COLOURS = { white: "White", black: "Black" };
export const OPPONENTS = { white: "Black", black: "White" };
export const RULES = { standard: "Standard", capture: "Capture the king", 960: "Chess960" };

export const dayOf = (ms) => new Date(ms).toLocaleDateString(undefined, { dateStyle: "medium" });

/** With its day, unless that is today. */
export function timeOf(ms) {
  const dateStyle = dayOf(ms) === dayOf(Date.now()) ? undefined : "medium";
  return new Date(ms).toLocaleString(undefined, { dateStyle, timeStyle: "short" });
}

/** To end a sentence with, for what may have no end. */
export const until = ({ until_ms: untilMs }) => (untilMs ? ` until ${timeOf(untilMs)}` : "");

/** A `?` marks one that is provisional. */
export const ratingText = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

export const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number)}`;

export const resultText = (result) =>
  result === "*" ? "No result" : result.replaceAll("1/2", "½").replaceAll("-", "–");

export function listed(names, most = 12) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}
