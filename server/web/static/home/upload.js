// Uploading a PGN file, and the report on what came of it.

import { $, button, element, fill } from "../common/dom.js";
import { encodingChoice } from "../common/encodings.js";
import { reasonOf } from "../common/format.js";
import { post } from "../common/http.js";
import { tr, trn } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */
/** @typedef {Wire.Answer<Wire.ImportReport>} Report */

const MOST_REMARKS_UNFOLDED = 3;
/** With these the same file may well get further at another try. */
const PASSING = ["offline", "storage", "busy", "too-fast"];

/** @type {() => unknown} */
let whenStored;

/** @param {() => unknown} [showNewGames] */
export function setUpUpload(showNewGames) {
  whenStored = showNewGames;
  const chooser = $("#pgn-file");
  $("#upload").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const [file] = chooser.files;
    chooser.value = ""; // or choosing the same file again would be no change
    if (file) send(file);
  });
}

async function send(/** @type {File} */ file, encoding = "") {
  $("#upload").disabled = true;
  const reading = tr("Reading {file}…", { file: file.name });
  show(line(reading), element("progress", { "aria-label": reading }));
  /** @type {Report} */
  const report = await post(encoding ? `/pgn?${new URLSearchParams({ encoding })}` : "/pgn", file);
  await whenStored?.();
  $("#upload").disabled = false;
  show(
    ...failure(report, () => send(file, encoding)),
    line(report.summary),
    encodingChoice(report, encoding, (chosen) => send(file, chosen)),
    remarks(report),
  );
}

function show(/** @type {Child[]} */ ...parts) {
  fill($("#upload-report"), ...parts);
  $("#upload-report").scrollIntoView({ block: "nearest" });
}

/** @type {(text: string, look?: string) => Child} */
const line = (text, look) => text && element("p", { class: look }, text);

/** @param {Report} report @param {() => unknown} sendAgain */
function failure(report, sendAgain) {
  if (!report.error) return [];
  const code = String(report.error.code);
  const cutOff = tr("The connection was lost, so only some of the games may have been stored. They are listed below.");
  const why = line(code === "offline" ? cutOff : reasonOf(report), "problem");
  if (!PASSING.includes(code) && !report.imported) return [why];
  const again = button(tr("Send it again"), sendAgain, { class: "small" });
  return [
    why,
    element("div", { class: "row" }, line(tr("Sending the file again stores only what is missing.")), again),
  ];
}

function remarks(/** @type {Report} */ { remarks = [], more_remarks: more = 0 }) {
  if (!remarks.length) return null;
  const texts = remarks.map(({ message }) => message);
  if (more) texts.push(trn("And {n} more remark.", "And {n} more remarks.", { n: more }));
  return element(
    "details",
    { open: remarks.length <= MOST_REMARKS_UNFOLDED && "" },
    element("summary", {}, trn("{n} remark", "{n} remarks", { n: remarks.length + more })),
    element("ul", { class: "small", tabindex: 0 }, ...texts.map((text) => element("li", {}, text))),
  );
}
