// Whether a tab is at rest, so that a game which begins may take it over.

/** What is shown on these is work in progress, or is shown only once. */
const WORKING_PAGES = ["/tokens", "/class", "/room", "/homework", "/records", "/simul", "/pack"];

/** The fields that have been typed in since their form was last sent. @type {Set<HTMLInputElement>} */
const edited = new Set();

addEventListener("input", ({ target }) => {
  const field = /** @type {HTMLInputElement} */ (target);
  if (field.matches("textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])")) edited.add(field);
});
addEventListener("submit", ({ target }) => {
  for (const field of edited) if (field.form === target) edited.delete(field);
});

export const isAtRest = () =>
  !WORKING_PAGES.includes(location.pathname) &&
  !document.querySelector("dialog[open]:not([data-loses-nothing]), [data-working]") &&
  ![...edited].some((field) => field.value && field.offsetParent);
