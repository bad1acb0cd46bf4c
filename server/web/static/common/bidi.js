// Keeps a name that is written from right to left from turning round what stands beside it, such as `10+5`.

const LETTER = String.raw`\p{L}\p{M}\p{N}`;
const WORD = `[${LETTER}_.-]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc](?:[${LETTER}_.-]*[${LETTER}])?`;
const RIGHT_TO_LEFT = new RegExp(`${WORD}(?: ${WORD})*`, "gu");

/** For a text with names in it, where `<bdi>` cannot go: a title or a sentence from the server, or an option. */
export const isolated = (/** @type {string} */ text) => text.replace(RIGHT_TO_LEFT, "\u2068$&\u2069");
