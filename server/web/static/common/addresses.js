// Where things are.

export const addressOf = (kind, game) => `/${kind}?game=${game}`;

export const playerAddress = (id) => `/player?${new URLSearchParams({ id })}`;

/** `path`, narrowed to a group if there is one. */
export const groupAddress = (path, group) => (group ? `${path}?${new URLSearchParams({ group })}` : path);
