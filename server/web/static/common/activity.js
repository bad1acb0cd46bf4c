// Tells the server that the user is here, for their record. A connection proves nothing: a page may be left open.

import { link } from "./link.js";

const LOOK_EVERY_MS = 5000;
const TELL_EVERY_MS = 60_000;
// Longer ago, and the device may have slept since, perhaps overnight.
const RECENT_MS = 2 * TELL_EVERY_MS;

/** It is never told at the touch itself, where it would stand before a move. */
export function noteActivity() {
  let touchedAt = Number(sessionStorage.getItem("touched"));
  let toldAt = 0;
  const touch = () => {
    touchedAt = Date.now();
  };
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, touch, { capture: true, passive: true });
  addEventListener("pagehide", () => sessionStorage.setItem("touched", String(touchedAt))); // for the next page
  setInterval(() => {
    const now = Date.now();
    if (!link.up || now - touchedAt > RECENT_MS || now - toldAt < TELL_EVERY_MS) return;
    [touchedAt, toldAt] = [0, now];
    link.request("note-activity", {});
  }, LOOK_EVERY_MS);
}
