// Uploading a PGN file.

import { post } from "../common/account.js";
import { $, element } from "../common/dom.js";
import { reasonOf } from "../common/words.js";

export function setUpUpload(whenStored) {
  const [chooser, opener] = [$("#pgn-file"), $("#upload")];
  const report = (lines, look) =>
    $("#upload-report").replaceChildren(...lines.map((line) => element("p", { class: look }, line)));
  opener.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files;
    if (!file) return;
    opener.disabled = true;
    report([`Reading ${file.name}…`]);
    const reply = await post("/pgn", file);
    if (reply.error) report([reasonOf(reply)], "problem");
    else report(reply.lines);
    opener.disabled = false;
    chooser.value = "";
    await whenStored();
  });
}
