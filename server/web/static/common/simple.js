// The simple view, which a teacher switches on for a class. Any page's styles can find it as `[data-simple]`.
// The tab remembers it, so that the next page does not show the full header until its greeting comes.

const SIMPLE = "simple view";

/** Staff can open that page too, as a preview. */
export const isSimpleHome = document.body.dataset.page === "simple";

/** @param {boolean} isSimple */
export function noteSimple(isSimple) {
  if (isSimple) sessionStorage.setItem(SIMPLE, "yes");
  else sessionStorage.removeItem(SIMPLE);
  draw();
}

function draw() {
  const { dataset } = document.body;
  if (sessionStorage.getItem(SIMPLE) || isSimpleHome) dataset.simple = "yes";
  else delete dataset.simple;
}

draw();
