// Where things are.

export const addressOf = (kind, game) => `/${kind}?game=${game}`;

export const playerAddress = (id) => `/player?${new URLSearchParams({ id })}`;

export const tournamentAddress = (number, path = "/tournament") => `${path}?number=${number}`;

/** It goes on where the user left off in that pack. */
export const packAddress = ({ pack, pack_kind: kind }) => `/${kind}?${new URLSearchParams({ pack })}`;

/** `path`, narrowed to a group if there is one. */
export const groupAddress = (path, group) => (group ? `${path}?${new URLSearchParams({ group })}` : path);

/** An empty value takes it out. */
export function putInAddress(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
}

/** A value that is to be acted on once, so a reload or Back must not bring it again. */
export function takeFromAddress(name) {
  const value = new URLSearchParams(location.search).get(name);
  if (value !== null) putInAddress(name, "");
  return value;
}
