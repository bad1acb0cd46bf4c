// A clock's face.

export const LOW_TIME_MS = 20_000;

/** Tenths show only when time is low. @param {number} ms */
export function clockText(ms, withTenths = true) {
  const seconds = Math.floor(ms / 1000);
  const two = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${two(minutes)}:${two(seconds)}`;
  return `${minutes}:${two(seconds)}${withTenths && ms < LOW_TIME_MS ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}
