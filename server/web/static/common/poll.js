// For what has no events of its own.

import { link } from "./link.js";

/** Calls `refresh` at each connection, and then every so often while the page is in view. Returns a way to call it now. */
export function poll(everyMs, refresh) {
  let running = 0;
  async function now() {
    if (!link.up) return;
    running++;
    try {
      await refresh();
    } finally {
      running--;
    }
  }
  const whenDue = () => !running && !document.hidden && now();
  setInterval(whenDue, everyMs);
  document.addEventListener("visibilitychange", whenDue);
  link.on("greeting", now);
  return now;
}
