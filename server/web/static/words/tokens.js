// What the tokens' page says.

import { define, timeOf } from "./catalogue.js";

const nameOf = ({ name, number }) => name || `Token ${number}`;

export const words = define({
  tokens: {
    title: "Tokens for bots and programs",
    about: (address) =>
      `A bot or a client that was written for Lichess plays here as your id, if you give it a token and the address ${address}. ` +
      "A token works until you revoke it or set a password.",
    name: "What it is for",
    nameHint: "my bot",
    make: "Make a token",
    fresh: "Your new token. Copy it now: it is not shown again",
    copy: "Copy",
    copied: "The token is copied.",
    openId:
      "This id has no password, so anyone could log in and make a token for it. " +
      "Set one in the menu under your id, and then make the token again.",
    yours: "Your tokens",
    none: "You have no token.",
    nameOf,
    made: (ms) => `Made ${timeOf(ms)}`,
    revoke: "Revoke",
    revokeOne: (token) => `Revoke ${nameOf(token)}`,
    revokeAll: "Revoke all",
    question: (token) => (token ? `Revoke “${nameOf(token)}”?` : "Revoke all of your tokens?"),
    detail: "A program that uses one is cut off at once, even in a game.",
  },

  refusals: {
    "too-many-tokens": ({ most }) => `An id has at most ${most} tokens. Revoke some first.`,
    "no-such-token": "That token has been revoked already.",
  },
});
