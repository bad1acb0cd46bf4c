// Uploading a PGN file, and the report on what came of it.

import { $, button, element } from "../common/dom.js";
import { encodingChoice } from "../common/encodings.js";
import { post } from "../common/http.js";
import { words } from "../words/home.js";
import { reasonOf } from "../words/refusals.js";

const MOST_REMARKS_UNFOLDED = 3;
/** With these the same file may well get further at another try. */
const PASSING = ["offline", "storage", "busy", "too-fast"];

const { upload: said } = words;
const report = $("#upload-report");
let whenStored = null;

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

async function send(file, encoding = "") {
  $("#upload").disabled = true;
  show(line(said.reading(file.name)), element("progress", { "aria-label": said.reading(file.name) }));
  const reply = await post(encoding ? `/pgn?${new URLSearchParams({ encoding })}` : "/pgn", file);
  await whenStored();
  $("#upload").disabled = false;
  show(
    ...failure(reply, () => send(file, encoding)),
    line(counts(reply)),
    encodingChoice(reply, encoding, (chosen) => send(file, chosen)),
    remarks(reply),
  );
}

function show(...parts) {
  report.replaceChildren(...parts.filter(Boolean));
  report.scrollIntoView({ block: "nearest" });
}

const line = (text, look) => text && element("p", { class: look }, text);

function failure(reply, sendAgain) {
  if (!reply.error) return [];
  const { code } = reply.error;
  const why = { offline: said.cutOff, storage: said.stopped }[code] ?? reasonOf(reply);
  if (!PASSING.includes(code) && !reply.imported) return [line(why, "problem")];
  return [
    line(why, "problem"),
    element("div", { class: "row" }, line(said.safeToRepeat), button(said.again, sendAgain, { class: "small" })),
  ];
}

function counts({ imported, already_there: alreadyThere, corrected, skipped }) {
  const sentences = [
    (imported > 0 || (imported === 0 && !corrected)) && said.imported(imported),
    corrected && said.corrected(corrected),
    alreadyThere && said.alreadyThere(alreadyThere),
    skipped && said.skipped(skipped),
  ];
  return sentences.filter(Boolean).join(" ");
}

function remarks({ remarks = [], more_remarks: more = 0 }) {
  if (!remarks.length) return null;
  const items = remarks.map((remark) =>
    element("li", {}, said.remark(remark, said.reasons[remark.reason] ?? said.reasons.other)),
  );
  return element(
    "details",
    { open: remarks.length <= MOST_REMARKS_UNFOLDED && "" },
    element("summary", {}, said.remarks(remarks.length + more)),
    element("ul", { class: "small", tabindex: 0 }, ...items, more > 0 && element("li", {}, said.moreRemarks(more))),
  );
}
