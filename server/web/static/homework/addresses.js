// Where the staff's pages about a pack are. Each keeps the class that was chosen.

/** @type {(path: string, query: Record<string, string>) => string} */
function withQuery(path, query) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return given ? `${path}?${given}` : path;
}

/** @type {(pack: string, group: string) => string} */
export const homeworkAddress = (pack, group) => withQuery("/homework", { pack, group });

/** @type {(name: string, group: string) => string} */
export const editorAddress = (name, group) => withQuery("/pack", { name, group });
