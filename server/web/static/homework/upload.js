// Making a pack from a file, and the report on what came of it.

import { $, button, element, fill } from "../common/dom.js";
import { encodingChoice } from "../common/encodings.js";
import { reasonOf } from "../common/format.js";
import { field, openForm, sideBySide, VERBATIM } from "../common/forms.js";
import { folded } from "../common/groups.js";
import { post } from "../common/http.js";
import { link } from "../common/link.js";
import { tr, trn } from "../common/words.js";
import { fold } from "../organising/fold.js";
import { mayReplace } from "./asking.js";

// The server's own limit. It refuses a larger file unread, which a browser takes for a lost connection.
const LARGEST_MIB = 32;
const TOO_LARGE = tr(
  'An upload holds at most {most_mib} MiB. Whoever runs the server can read a file of any size with "adjourn pack add FILE".',
  { most_mib: LARGEST_MIB },
);
const THEMES = "mateIn1 mateIn2 mateIn3 backRankMate fork pin skewer discoveredAttack hangingPiece endgame".split(" ");

/** `added` gets the new pack's name, and the report waits for it. @param {(pack: string) => Promise<void>} added */
export function openUpload(added) {
  const number = (/** @type {string} */ label, /** @type {string} */ name, more = {}) =>
    field(label, { name, type: "number", min: 0, ...more });
  const name = field(tr("Name"), { name: "name", required: "", autocomplete: "off" });
  const progress = element("progress", { "aria-label": tr("Reading the file…"), hidden: "" });
  function suggestName(/** @type {{ target: HTMLInputElement }} */ { target }) {
    $("input", name).value = target.files[0]?.name.replace(/(\.\w+)?(\.zst)?$/i, "") ?? "";
  }
  openForm("uploading", {
    title: tr("Add a pack"),
    about: tr("From Lichess's puzzle CSV (.csv or .zst), a PGN of positions or a study, EPD, or Sokoban levels."),
    fields: [
      field(tr("File"), { name: "file", type: "file", required: "", change: suggestName }),
      sideBySide(name, number(tr("At most so many"), "limit", { min: 1, placeholder: tr("All") })),
      element("h3", { class: "muted small" }, tr("Only for Lichess's CSV")),
      field(tr("Themes"), { name: "theme", list: "themes", placeholder: "fork, mateIn2…", ...VERBATIM }),
      element("datalist", { id: "themes" }, ...THEMES.map((value) => element("option", { value }))),
      sideBySide(number(tr("Lowest rating"), "lowest"), number(tr("Highest rating"), "highest")),
      progress,
    ],
    verb: tr("Add"),
    async submit({ file: _, lowest, highest, ...query }) {
      const [file] = $("#uploading [name=file]").files;
      const dialog = $("#uploading");
      if (file.size > LARGEST_MIB * 2 ** 20) return TOO_LARGE;
      const listed = await link.request("list-all-packs", {}); // a colleague may have added one since this opened
      if (!dialog.open) return true; // cancelled meanwhile
      if (listed.error) return reasonOf(listed);
      const same = listed.packs.find(({ pack }) => folded(pack) === folded(query.name));
      if (same?.may_change === false) return tr("Someone else's pack has that name. Choose another.");
      if (same && !(await mayReplace(same))) return true;
      progress.hidden = false;
      const problem = await send(file, { ...query, rating: lowest || highest ? `${lowest}-${highest}` : "" }, added);
      progress.hidden = true;
      return problem;
    },
  });
}

/**
 * Resolves with why there is no report, if there is none.
 * @param {File} file @param {Record<string, string>} query @param {(pack: string) => Promise<void>} added
 * @returns {Promise<string>}
 */
async function send(file, query, added) {
  const given = Object.entries(query).filter(([, value]) => value);
  /** @type {Wire.Answer<Wire.PackReport>} */
  const reply = await post(`/pack?${new URLSearchParams(given)}`, file);
  if (reply.error && !reply.unusable) return reasonOf(reply);
  if (!reply.error) await added(reply.pack);
  const report = $("#report");
  async function reread(/** @type {string} */ encoding) {
    const problem = await send(file, { ...query, encoding }, added);
    if (problem) report.append(element("p", { class: "problem" }, problem));
  }
  const close = button(tr("Close"), () => report.replaceChildren(), { class: "quiet small" });
  const outcome = element("p", { class: reply.error && "problem" }, reasonOf(reply) || kept(reply));
  const notes = fold(tr("What was left out of the rest, or changed"), reply.notes);
  const heading = element("div", { class: "row spread" }, outcome, close);
  fill(report, heading, problems(reply), notes, encodingChoice(reply, query.encoding, reread));
}

function kept(/** @type {Wire.PackReport} */ { pack, kept: count, pack_kind: kind, replaces }) {
  const values = { pack, count };
  if (kind === "sokoban")
    return replaces
      ? trn("{pack} now has {count} Sokoban level.", "{pack} now has {count} Sokoban levels.", values)
      : trn("{pack} has {count} Sokoban level.", "{pack} has {count} Sokoban levels.", values);
  return replaces
    ? trn("{pack} now has {count} puzzle.", "{pack} now has {count} puzzles.", values)
    : trn("{pack} has {count} puzzle.", "{pack} has {count} puzzles.", values);
}

function problems(/** @type {Wire.PackReport} */ { problems: named, unusable: count }) {
  const lines = named.map(({ line, why }) => tr("Line {line}: {why}", { line, why }));
  if (count > named.length) lines.push(trn("And {more} more.", "And {more} more.", { more: count - named.length }));
  return fold(trn("{count} entry cannot be used", "{count} entries cannot be used", { count }), lines);
}
