// Where things are.

export const addressOf = (kind, game) => `/${kind}?game=${game}`;

export const playerAddress = (id) => `/player?${new URLSearchParams({ id })}`;

export const tournamentAddress = (number, path = "/tournament") => `${path}?number=${number}`;

/** `path`, narrowed to a group if there is one. */
export const groupAddress = (path, group) => (group ? `${path}?${new URLSearchParams({ group })}` : path);

/** A value that is to be acted on once, so a reload or Back must not bring it again. */
export function takeFromAddress(name) {
  const address = new URL(location);
  const value = address.searchParams.get(name);
  address.searchParams.delete(name);
  if (value !== null) history.replaceState(history.state, "", address);
  return value;
}
