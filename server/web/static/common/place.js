// Where the user was on a page, kept in its history entry for Back and for a reload.
// The browser cannot restore that by itself, since the lists arrive after the page has loaded.

import { $ } from "./dom.js";

const left = history.state ?? {};
const place = { ...left };
let restored = false;

export const recall = (/** @type {string} */ key) => left[key];

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  place[key] = value;
  history.replaceState(place, "");
}

/** Call this once the lists are drawn. From then on the place is kept. */
export function returnToPlace() {
  if (restored) return;
  restored = true;
  history.scrollRestoration = "manual";
  const followed = left.link && $(`main li a[href="${CSS.escape(left.link.href)}"]`);
  // The link that was followed goes back to its place on the screen, whatever has come or gone above it.
  if (followed) scrollBy(0, followed.getBoundingClientRect().top - left.link.top);
  else if (left.scroll) scrollTo(0, left.scroll);
  followed?.focus({ preventScroll: true });
  remember("link", undefined);
  let resting = 0;
  addEventListener("scroll", () => {
    clearTimeout(resting);
    resting = setTimeout(() => remember("scroll", scrollY), 300); // Safari allows only so many changes of history
  });
  addEventListener("click", ({ target }) => {
    const link = /** @type {Element} */ (target).closest("main li a");
    place.link = link ? { href: link.getAttribute("href"), top: link.getBoundingClientRect().top } : undefined;
    remember("scroll", scrollY);
  });
}
