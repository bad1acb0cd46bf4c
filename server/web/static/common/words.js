// Small helpers for wording.

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** Why a command was refused, as a sentence, or nothing if it was not. */
export function reasonOf({ error }) {
  if (!error) return "";
  // A message may begin with a square, such as e4, which must stay as it is.
  const text = /^[a-z]+[ ']/.test(error.message) ? capitalised(error.message) : error.message;
  return text.replaceAll("`", "") + (/[.?!]$/.test(text) ? "" : ".");
}

/** An outcome such as 1/2-1/2, with its reason. */
export const resultText = (outcome, reason) =>
  `${outcome === "*" ? "" : `${capitalised(outcome.replaceAll("1/2", "½"))} · `}${capitalised(reason)}`;

export const addressOf = (kind, game) => `/${kind}?game=${game}`;
