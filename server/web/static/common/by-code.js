// A device that children share, and log in on by their class's code.

const BY_CODE = "by code";

/** Whether its last login was by a code. If so it asks for the next code, and not for an id. */
export const comesByCode = () => Boolean(localStorage.getItem(BY_CODE));

export function noteWayIn(/** @type {boolean} */ byCode) {
  if (byCode) localStorage.setItem(BY_CODE, "yes");
  else localStorage.removeItem(BY_CODE);
}

/** All that pages have kept about whoever was logged in. The theme and the sound are the device's, and stay. */
export function forgetLastChild() {
  sessionStorage.clear();
  for (const key of Object.keys(localStorage))
    if (key === "level" || key.startsWith("later ")) localStorage.removeItem(key);
}
