// Takes any page to the board that its user is being shown. No page fetches this until there is a show.

import { addressOf } from "../common/addresses.js";
import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { dismiss, toast } from "../common/messages.js";
import { isAtRest } from "../common/rest.js";
import { tr } from "../common/words.js";

/** Where the user was, and since when they have been away from there. */
export const BEFORE_SHOW = "before the show";
const KEY = "show";
const JUST_OPENED_MS = 10_000;

/** The page is on its way to that game, or offers it. */
let isPaired = false;
link.on("waiting", () => {
  isPaired = true;
});

function isPlayingSomeone() {
  const { match, now } = /** @type {Partial<Wire.ChessFront>} */ (link.greeting.front ?? {});
  return Boolean(match?.side && !match.computer && !now.ended && !now.paused);
}

/** The board takes the page's place in the history, or Back would only lead to the board again. @param {number} game */
function go(game) {
  const { pathname, search, hash } = location;
  if (pathname !== "/demo" || $("[data-working]"))
    sessionStorage.setItem(BEFORE_SHOW, JSON.stringify({ address: pathname + search + hash, ms: Date.now() }));
  location.replace(addressOf("demo", game));
}

/**
 * A game with no clock waits while a show that begins takes its player away. One who opens such a game during a show
 * has chosen to, or has just been paired, and so stays.
 * @param {Wire.Greeting | Wire.OnShow} heard
 */
export function summon(heard) {
  const game = heard.on_show;
  if (!game || (game === link.game && location.pathname === "/demo")) return dismiss(KEY);
  const hasJustCome = "front" in heard || performance.now() < JUST_OPENED_MS;
  const mayBeAnother = $("#toasts [data-topic=account]"); // whose login this is comes first
  if (isAtRest() && !mayBeAnother && !isPaired && !(hasJustCome && isPlayingSomeone())) return go(game);
  const call = tr("Teacher's board");
  toast(tr("Your teacher is showing a board."), { key: KEY, call, actions: { [tr("Open")]: () => go(game) } });
}
