// The buttons that choose a language. The server sends a page in one, so a change loads the page again.

import { putInAddress } from "./addresses.js";
import { tr } from "./words.js";

const CHOSEN = "language chosen before login";
const CHOICE_LASTS_MS = 3 * 60_000; // on a shared device, whoever logs in later is someone else
const RELOADED = "language reloaded for";

/** @param {string} name @param {string} value */
function tellServer(name, value) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `adjourn-${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

// Spreadsheets differ by country, and many browsers name none but "Latin America".
if (document.documentElement.lang !== "en") tellServer("zone", new Intl.DateTimeFormat().resolvedOptions().timeZone);

/** Whether the page is going. It goes once only, since a server may not see the cookie. @param {string} code */
export function switchTo(code) {
  const isDue = code !== document.documentElement.lang;
  const goes = isDue && sessionStorage.getItem(RELOADED) !== code;
  sessionStorage.setItem(RELOADED, isDue ? code : "");
  if (!goes) return false;
  putInAddress("language", "");
  location.replace(location.pathname + location.search);
  return true;
}

/** @type {Set<HTMLInputElement>} */
const typedIn = new Set();
addEventListener("input", ({ target }) => typedIn.add(/** @type {HTMLInputElement} */ (target)));

const wouldLoseWork = () =>
  document.querySelector("dialog[open], #sheet") ||
  [...typedIn].some(
    (each) => each.isConnected && each.value && !each.matches("select, [type=checkbox], [type=radio], #login *, #code"),
  );

/** @type {number} */
let waiting = null;

/** For a change that was made elsewhere. It waits for dialogs, new passwords and typed text. @param {string} code */
export function switchAtRest(code) {
  clearTimeout(waiting);
  if (code === document.documentElement.lang || !wouldLoseWork()) return switchTo(code);
  waiting = setTimeout(() => switchAtRest(code), 1000);
  return false;
}

/** It becomes this browser's language. @param {string} code */
function useHere(code) {
  tellServer("language", code);
  return switchTo(code);
}

/** For a page with nobody logged in, unless its user has just chosen. @param {string} code */
export const suggestLanguage = (code) => code && !earlierChoice() && useHere(code);

/** Whoever logs in next keeps it, if their id has no language. @param {string} code */
export function chooseBeforeLogin(code) {
  sessionStorage.setItem(CHOSEN, `${code} ${Date.now()}`);
  useHere(code);
}

function earlierChoice() {
  const [code, at] = (sessionStorage.getItem(CHOSEN) ?? "").split(" ");
  return Date.now() - Number(at) < CHOICE_LASTS_MS ? code : null;
}

export function takeEarlierChoice() {
  const code = earlierChoice();
  sessionStorage.removeItem(CHOSEN);
  return code;
}

/** @param {(code: string) => unknown} choose */
export function offerLanguages(choose) {
  for (const button of document.querySelectorAll(".languages button"))
    button.addEventListener("click", () => {
      const code = button.getAttribute("lang");
      const loses = code !== document.documentElement.lang && wouldLoseWork();
      if (loses && !confirm(tr("The page will be loaded again, without what you have typed here."))) return;
      sessionStorage.removeItem(RELOADED);
      choose(code);
    });
}
