// Values as words of a command, written so that none can be read as a number, a keyword or a guard.

export const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

export const idWords = (...ids) => ids.map((id) => `id:${id}`).join(" ");

/** No group means everyone. */
export const groupWord = (name) => (name ? `group:${quoted(name)}` : "all");
