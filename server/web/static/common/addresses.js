// Where things are.

/** @type {(kind: string, game: number) => string} */
export const addressOf = (kind, game) => `/${kind}?game=${game}`;

/** @param {string} id */
export const playerAddress = (id) => `/player?${new URLSearchParams({ id })}`;

/** @param {number} number */
export const tournamentAddress = (number, path = "/tournament") => `${path}?number=${number}`;

/** It goes on where the user left off in that pack. @param {{ pack: string, pack_kind: string }} named */
export const packAddress = ({ pack, pack_kind: kind }) => `/${kind}?${new URLSearchParams({ pack })}`;

/** `path`, narrowed to a group if there is one. @type {(path: string, group: string) => string} */
export const groupAddress = (path, group) => (group ? `${path}?${new URLSearchParams({ group })}` : path);

/** An empty value takes it out. @param {string} name @param {string | number} value */
export function putInAddress(name, value) {
  const address = new URL(location.href);
  if (value) address.searchParams.set(name, String(value));
  else address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
}

/** A value that is to be acted on once, so a reload or Back must not bring it again. @param {string} name */
export function takeFromAddress(name) {
  const value = new URLSearchParams(location.search).get(name);
  if (value !== null) putInAddress(name, "");
  return value;
}
