// A board from PGN, in a file or pasted. It opens at once, unless there is something to say about the file first.

import { $, element, fill, onClick } from "../common/dom.js";
import { encodingChoice } from "../common/encodings.js";
import { reasonOf } from "../common/format.js";
import { openForm, VERBATIM } from "../common/forms.js";
import { post } from "../common/http.js";
import { link } from "../common/link.js";
import { tr, trn } from "../common/words.js";
import { fold } from "../organising/fold.js";
import { boardAddress } from "./boards.js";

/** @typedef {Wire.Answer<Wire.DemoOpened>} Opened */

/** @param {Wire.Remark} remark */
function remarkText({ line, chapter, text: why, is_left_out: isLeftOut }) {
  if (!isLeftOut) return tr("Line {line}: {why}", { line, why });
  return chapter
    ? tr("Line {line}: the chapter “{chapter}” is left out. {why}", { line, chapter, why })
    : tr("Line {line}: this game is left out. {why}", { line, why });
}

/** @param {File | string} pgn @returns {Promise<Opened>} */
function upload(pgn, encoding = "") {
  const name = typeof pgn === "string" ? "" : pgn.name.replace(/\.\w+$/, "");
  return post(`/demo.pgn?${new URLSearchParams({ name, ...(encoding && { encoding }) })}`, pgn);
}

/** @param {Opened} opened @param {import("../common/dom.js").Child} [choice] of another encoding */
function finish(opened, choice) {
  const { game, remarks = [] } = opened;
  fill($("#upload-report"));
  if (game && !remarks.length && !choice) return location.assign(boardAddress(game));
  fill(
    $("#upload-report"),
    opened.error && element("p", { class: "problem" }, reasonOf(opened)),
    fold(trn("{n} remark", "{n} remarks", { n: remarks.length }), remarks.map(remarkText)),
    choice,
    game && element("a", { class: "button primary", href: boardAddress(game) }, tr("Open the board")),
  );
}

/** @param {File} file @param {number} [misread] the board that was made of it in another encoding */
async function sendFile(file, encoding = "", misread = null) {
  const reading = tr("Reading {file}…", { file: file.name });
  fill($("#upload-report"), element("p", {}, reading), element("progress", { "aria-label": reading }));
  $("#from-file").disabled = true;
  const opened = await upload(file, encoding);
  $("#from-file").disabled = false;
  if (opened.game && misread) await deleteUntouched(misread);
  const sendAs = (/** @type {string} */ chosen) => sendFile(file, chosen, opened.game ?? misread);
  finish(opened, encodingChoice(opened, encoding, sendAs));
}

/** It may have been opened and worked on in another tab meanwhile. @param {number} game */
async function deleteUntouched(game) {
  const { games: [listed] = [] } = await link.request("list-games", { kind: "demo", before: game + 1 });
  if (listed?.number === game && !listed.steps && !listed.name) await link.request("delete", { game });
}

function openPaste() {
  const text = element("textarea", { name: "pgn", rows: 10, required: "", ...VERBATIM });
  openForm("pasting", {
    title: tr("Paste PGN"),
    about: tr("Each game becomes a chapter, with its variations, comments and arrows."),
    fields: [element("label", {}, "PGN", text)],
    verb: tr("Open"),
    async submit({ pgn }) {
      const opened = await upload(pgn);
      if (opened.error) return [reasonOf(opened), ...(opened.remarks ?? []).slice(0, 1).map(remarkText)].join(" ");
      finish(opened);
    },
  });
}

export function setUpUpload() {
  const chooser = $("#pgn-file");
  chooser.addEventListener("change", () => {
    const [file] = chooser.files;
    chooser.value = ""; // or choosing the same file again would be no change
    if (file) sendFile(file);
  });
  onClick("#from-file", () => chooser.click());
  onClick("#from-text", openPaste);
}
