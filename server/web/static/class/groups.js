// The groups of a class list: choosing the columns that give them, and saying what would be made.

import { isolated } from "../common/bidi.js";
import { $, element, setText } from "../common/dom.js";
import { listed } from "../common/format.js";
import { optionsOf, tick } from "../common/forms.js";
import { Keyed } from "../common/keyed.js";
import { tr, trn } from "../common/words.js";
import { namedGroup } from "../organising/page.js";

const NO_COLUMN = "0";
const MOST_LATE_JOINERS = 4;

/** Their class is first. @param {Wire.ListedPerson} person */
export const groupsOf = ({ group, more_groups: more }) => (group ? [group, ...more] : more);

/** @param {Wire.ListColumn} column @param {string[]} examples */
export const columnLabel = ({ number, heading }, examples) =>
  isolated(`${heading || tr("Column {number}", { number })}: ${examples.join(", ")}`);

const labelOf = (/** @type {Wire.ListColumn} */ column) => columnLabel(column, [...new Set(column.examples)]);

export class GroupFields {
  #root = $("#more-groups");
  #classes;
  #letters;
  #merge;
  #ticked = new Set();
  /** The columns whose headings speak of groups, and the others. */
  #lists;
  /** The first of those lists only grows, so that no tick moves away under the pointer. */
  #likely = new Set();

  /** @param {HTMLFormElement} form @param {(fields: Record<string, string>) => void} settle */
  constructor(form, settle) {
    const { classes, letters, merge } = /** @type {Record<string, any>} */ (form.elements);
    this.#classes = classes;
    this.#letters = letters;
    this.#merge = merge;
    const keyOf = (/** @type {Wire.ListColumn} */ { number }) => number;
    this.#lists = [...this.#root.querySelectorAll("div")].map((list) => new Keyed(list, keyOf, () => this.#view()));
    for (const select of [classes, letters]) {
      select.addEventListener("change", () => {
        const joined = [classes.value, letters.value].filter(Boolean).join();
        settle({ class_column: classes.value ? joined : NO_COLUMN });
      });
    }
    this.#root.addEventListener("change", () => {
      const ticks = /** @type {HTMLInputElement[]} */ ([...this.#root.querySelectorAll(":checked")]);
      settle({ group_columns: ticks.map(({ value }) => value).join() || NO_COLUMN });
    });
    merge.addEventListener("change", () => settle({ merge_rows: merge.checked ? "1" : "0" }));
  }

  /** For another list. */
  hide() {
    for (const field of [this.#classes, this.#letters, this.#merge]) field.parentElement.hidden = true;
    this.#root.hidden = true;
    this.#merge.checked = false;
    this.#likely.clear();
  }

  /** @param {Partial<Wire.ListReading>} reading */
  draw(reading) {
    const { class_columns: ofClass, group_columns: ticked } = reading;
    const [first = "", second = ""] = ofClass;
    const personal = [reading.id_column, ...reading.name_columns, reading.rating_column];
    const columns = reading.columns.filter(
      ({ number }) => !personal.includes(number) || ofClass.includes(number) || ticked.includes(number),
    );
    const options = [["", tr("No column")], ...columns.map((column) => [column.number, labelOf(column)])];
    this.#classes.replaceChildren(...optionsOf(options, first));
    this.#letters.replaceChildren(
      ...optionsOf(
        options.filter(([number]) => number !== first),
        second,
      ),
    );
    this.#classes.parentElement.hidden = !columns.length;
    this.#letters.parentElement.hidden = !first || columns.length < 2;

    const free = columns.filter(({ number }) => !ofClass.includes(number));
    const [open, folded] = this.#lists;
    const wasFolded = (/** @type {number} */ number) => !this.#root.hidden && !this.#likely.has(number);
    for (const number of [...reading.offered_columns, ...ticked.filter((each) => !wasFolded(each))])
      this.#likely.add(number);
    this.#ticked = new Set(ticked);
    open.show(free.filter(({ number }) => this.#likely.has(number)));
    folded.show(free.filter(({ number }) => !this.#likely.has(number)));
    $("details", this.#root).hidden = !folded.views.length;
    this.#root.hidden = !free.length;
    this.#merge.parentElement.hidden = !(reading.mergeable || this.#merge.checked);
  }

  #view() {
    const label = element("span");
    const root = tick(label, {});
    const draw = (/** @type {Wire.ListColumn} */ column) => {
      Object.assign($("input", root), { value: column.number, checked: this.#ticked.has(column.number) });
      setText(label, labelOf(column));
    };
    return { root, draw };
  }
}

/** Each group with how many of these people join it. @param {Wire.ListedPerson[]} people @param {string[]} fresh */
export function groupSizes(people, fresh) {
  const [counts, isNew] = [new Map(), new Set(fresh)];
  for (const name of people.flatMap(groupsOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const groups = [...counts].map(([name, count]) => {
    const values = { name: isolated(name), count };
    return isNew.has(name) ? tr("{name} ({count}, new)", values) : `${values.name} (${count})`;
  });
  return groups.length
    ? trn("Group: {groups}.", "Groups: {groups}.", { groups: listed(groups, Infinity), count: groups.length })
    : "";
}

/** What may not be as the teacher means it. @param {Wire.ClassListPreview} preview */
export function groupRemarks(preview) {
  const { people, mergeable: line, offered_columns: offered } = preview;
  const [unused] = preview.unused_groups;
  // The page fills in the class that was on show, which suits a late joiner but not a whole new class.
  const isFilledIn = (/** @type {string} */ name) => name === namedGroup() && !preview.new_groups.includes(name);
  const count = people.filter(({ group, known }) => !known && isFilledIn(group)).length;
  const isMerged = preview.passed_over.some((row) => row.line === line && row.why === "more-groups");
  const columns = preview.columns
    .filter(({ number }) => offered.includes(number))
    .map(({ heading }) => tr("“{text}”", { text: isolated(heading) }));
  const warnings = [
    count > MOST_LATE_JOINERS &&
      trn(
        "{count} new pupil joins {name}, which exists already. For another class, type its name under Group.",
        "{count} new pupils join {name}, which exists already. For another class, type its name under Group.",
        { count, name: isolated(namedGroup()) },
      ),
    unused &&
      !isFilledIn(unused) &&
      tr("Nobody joins {name}, since every row names its class. If they should, type it under Also put everyone in.", {
        name: isolated(unused),
      }),
    line &&
      !isMerged &&
      tr(
        "Line {line} has an earlier row's name and other groups. It is taken for another pupil, unless you tick Rows with the same name are one pupil.",
        { line },
      ),
  ];
  const seen = Object.entries(preview.teachers).map(([name, teachers]) =>
    element(
      "p",
      { class: people.some(({ more_groups: more }) => more.includes(name)) ? "warning" : "muted" },
      tr("Whoever joins {name} becomes a pupil of {teachers}.", {
        name: isolated(name),
        teachers: isolated(listed(teachers)),
      }),
    ),
  );
  const offer = trn(
    "Column {columns} makes no groups, unless you tick it under Make more groups from.",
    "Columns {columns} make no groups, unless you tick them under Make more groups from.",
    { columns: listed(columns), count: columns.length },
  );
  return [
    ...warnings.filter(Boolean).map((warning) => element("p", { class: "warning" }, warning)),
    ...seen,
    columns.length > 0 && element("p", { class: "muted" }, offer),
  ];
}
