// What the teacher has said about the rows of a class list: who is who, which id they get, and who is left out.

export class Answers {
  /** @type {Map<number, { isSame: boolean, id: string }>} */
  #byLine = new Map();
  /** "same" or "new", for every other row that is in doubt. */
  #rest = "";
  /** The accounts that were on show when the teacher answered. */
  #seen = new Set();
  #changed;
  /** Lines. The server is not told, since nobody is added who is not sent. */
  leftOut = new Set();

  /** @param {() => unknown} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** For `/class-list`. */
  get fields() {
    const said = (/** @type {string} */ name, /** @type {boolean} */ isSame) => [
      ...[...this.#byLine].filter(([, each]) => each.isSame === isSame).map(([line, { id }]) => `${line}=${id}`),
      ...(this.#rest === name ? ["rest"] : []),
    ];
    return { same: said("same", true).join(), new: said("new", false).join() };
  }

  typedId(/** @type {number} */ line) {
    const answer = this.#byLine.get(line);
    return answer && !answer.isSame ? answer.id : "";
  }

  /** @param {number} line @param {Wire.IdHolder} match */
  same(line, match) {
    this.#see([match]);
    this.#byLine.set(line, { isSame: true, id: match.id });
    this.#changed();
  }

  /** With no id, one is made. @param {number} line */
  someoneElse(line, id = "") {
    this.#byLine.set(line, { isSame: false, id: id.replaceAll(",", ";") }); // neither can be in an id
    this.#changed();
  }

  /** @param {"same" | "new"} name @param {Wire.IdHolder[]} matches */
  rest(name, matches = []) {
    this.#see(matches);
    this.#rest = name;
    this.#changed();
  }

  /** "The same pupil" was said of an account, and not of its id's next owner. Returns whether any answer is dropped. */
  dropOutdated(/** @type {Wire.ListedPerson[]} */ people) {
    const outdated = people.filter(({ line, id, account, known }) => {
      const isAnswered = this.#byLine.get(line)?.isSame || this.#rest === "same";
      return known && isAnswered && !this.#seen.has(`${id} ${account}`);
    });
    for (const { line } of outdated) this.#byLine.delete(line);
    if (outdated.length && this.#rest === "same") this.#rest = "";
    return outdated.length > 0;
  }

  #see(/** @type {Wire.IdHolder[]} */ matches) {
    for (const { id, account } of matches) this.#seen.add(`${id} ${account}`);
  }

  clear() {
    this.#byLine.clear();
    this.leftOut.clear();
    this.#rest = "";
  }
}
