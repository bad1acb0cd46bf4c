// Making a pack from a file, and the report on what came of it.

import { $, button, element } from "../common/dom.js";
import { encodingChoice } from "../common/encodings.js";
import { field, openForm, sideBySide, VERBATIM } from "../common/forms.js";
import { post } from "../common/http.js";
import { words } from "../words/packs.js";
import { reasonOf } from "../words/refusals.js";
import { confirmedFor } from "./asking.js";

// The server's own limit. It refuses a larger file unread, which a browser takes for a lost connection.
const LARGEST_MIB = 32;
const MOST_LINES_UNFOLDED = 5;
const THEMES = "mateIn1 mateIn2 mateIn3 backRankMate fork pin skewer discoveredAttack hangingPiece endgame".split(" ");

const { common, packs: said } = words;

/** Near enough to the server's folding of a name that no pack is replaced unasked. */
const keyOf = (name) => name.trim().replace(/\s+/g, " ").normalize().toLowerCase().toUpperCase();

/** `names` are those of the packs there are. `added` gets the new one's. */
export function openUpload(names, added) {
  const number = (label, name, more) => field(label, { name, type: "number", min: 0, ...more });
  const name = field(said.name, { name: "name", required: "", autocomplete: "off" });
  const progress = element("progress", { "aria-label": said.reading, hidden: "" });
  function suggestName({ target }) {
    name.control.value = target.files[0]?.name.replace(/(\.\w+)?(\.zst)?$/i, "") ?? "";
  }
  openForm("uploading", {
    title: said.addTitle,
    about: said.addAbout,
    fields: [
      field(said.file, { name: "file", type: "file", required: "", change: suggestName }),
      sideBySide(name, number(said.limit, "limit", { min: 1, placeholder: said.all })),
      element("h3", { class: "muted small" }, said.filters),
      field(said.themes, { name: "theme", list: "themes", placeholder: said.themesHint, ...VERBATIM }),
      element("datalist", { id: "themes" }, ...THEMES.map((value) => element("option", { value }))),
      sideBySide(number(said.lowest, "lowest"), number(said.highest, "highest")),
      progress,
    ],
    verb: said.addVerb,
    async submit({ file, lowest, highest, ...query }) {
      if (file.size > LARGEST_MIB * 2 ** 20) return words.refusals["upload-too-large"]({ most_mib: LARGEST_MIB });
      const same = names.find((each) => keyOf(each) === keyOf(query.name));
      if (same && !(await confirmedFor("replace", same))) return true;
      progress.hidden = false;
      const problem = await send(file, { ...query, rating: lowest || highest ? `${lowest}-${highest}` : "" }, added);
      progress.hidden = true;
      return problem;
    },
  });
}

/** Resolves with why there is no report, if there is none. */
async function send(file, query, added) {
  const given = Object.entries(query).filter(([, value]) => value);
  const reply = await post(`/pack?${new URLSearchParams(given)}`, file);
  if (reply.error && !reply.unusable) return reasonOf(reply);
  const report = $("#report");
  async function reread(encoding) {
    const problem = await send(file, { ...query, encoding }, added);
    if (problem) report.append(element("p", { class: "problem" }, problem));
  }
  const close = button(common.close, () => report.replaceChildren(), { class: "quiet small" });
  const outcome = element("p", { class: reply.error && "problem" }, reasonOf(reply) || said.kept(reply));
  const parts = [element("div", { class: "row spread" }, outcome, close), problems(reply), remarks(reply)];
  report.replaceChildren(...[...parts, encodingChoice(reply, query.encoding, reread)].filter(Boolean));
  if (!reply.error) await added(reply.pack);
}

function problems({ problems: named, unusable }) {
  if (!unusable) return null;
  const lines = [...named.map(said.problem), unusable > named.length && said.moreProblems(unusable - named.length)];
  return fold(said.unusable(unusable), lines.filter(Boolean));
}

const remarks = ({ notes }) => notes.length > 0 && fold(said.remarks, notes.map(said.remark));

function fold(summary, lines) {
  return element(
    "details",
    { open: lines.length <= MOST_LINES_UNFOLDED && "" },
    element("summary", {}, summary),
    element("ul", { class: "small", tabindex: 0 }, ...lines.map((line) => element("li", {}, line))),
  );
}
