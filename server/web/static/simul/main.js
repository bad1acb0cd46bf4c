// The simul's page: a form to begin one, and then one large board beside all of them small.

import { $, onClick, setText } from "../common/dom.js";
import { numberText } from "../common/format.js";
import { link } from "../common/link.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { checkRole, openOrganiserPage, ShownGroup } from "../organising/page.js";
import { named, perform } from "../organising/requests.js";

// A visit fetches the form or the boards, whichever it needs.
const forms = () => import("./forms.js");

/** @type {Wire.Simul} */
let simul = null;

const group = new ShownGroup(() => simul && drawForm());
/** @type {Promise<import("./round.js").Round>} */
let round = null;

const isRunning = () => simul.boards.length > 0;
const unfinished = () => simul.boards.filter(({ board }) => !board.result);
const isAllPaused = () => unfinished().every(({ board }) => board.paused === "organiser");

function show(/** @type {Wire.Simul} */ latest) {
  const hasTurned = !simul || isRunning() !== latest.boards.length > 0;
  simul = latest;
  for (const part of ["#running", "#score", "#add", "#end"]) $(part).hidden = !isRunning();
  $("#tabs").hidden = isRunning(); // each leads away from the boards
  $("#pause").hidden = !unfinished().length;
  setText($("#pause"), isAllPaused() ? tr("Resume all") : tr("Pause all"));
  for (const [name, count] of Object.entries(simul.score)) setText($(`#${name}`), numberText(count));
  if (isRunning()) round ??= import("./round.js").then(({ Round }) => new Round());
  round?.then((made) => made.show(simul));
  if (hasTurned) drawForm();
}

async function drawForm() {
  if (isRunning() && $("#begin").hidden) return;
  const { showBeginning, hideBeginning } = await forms();
  if (isRunning()) return hideBeginning();
  setTitle(tr("Simul"));
  showBeginning(group);
}

onClick("#add", async () => (await forms()).openAdd(group.name, simul));
onClick("#pause", () => perform(isAllPaused() ? "resume-games" : "pause-games", { which: named(unfinished()) }));
onClick("#end", async () => (await forms()).openEnd(simul));
link.follow("show-simul", {}, show, checkRole);
openOrganiserPage("simul");
