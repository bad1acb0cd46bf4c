// Asking the class, revealing its answers, and playing its move. One button always holds the next thing to do.

import { withFigures } from "../board/notation.js";
import { $, button, element, fill, onClick, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { tr } from "../common/words.js";
import { nameOf } from "../organising/requests.js";
import { now } from "./now.js";
import { problemIn, report, steer } from "./steering.js";
import { answeredText, drawTally } from "./tally.js";

/** @typedef {[label: string, act: () => Promise<unknown>]} Act */

const ask = () => steer("ask", "", now.step);
const reveal = async () => report(problemIn(await link.request("reveal", { game: now.game, step: now.step })));
const play = (/** @type {string} */ move) => steer("move", move, now.step);

/** The main one, and perhaps another. @returns {Act[]} */
function acts() {
  const { asking, answers: [first, second] = [] } = now.demo;
  /** @type {Act} */
  const again = [tr("Ask again"), ask];
  if (!asking) return [[tr("Ask for a move"), ask]];
  if (asking === "open") return [[tr("Reveal the answers"), reveal]];
  if (asking === "closed") return [again, [tr("Reveal the earlier answers"), reveal]];
  if (!first || first.count === second?.count) return [again]; // the class has no one move
  return [[tr("Play the class's move, {move}", { move: first.san }), () => play(first.move)], again];
}

/** @param {Wire.Tally} answer */
const playButton = ({ move, san }) =>
  button(tr("Play it"), () => play(move), { class: "small", "aria-label": tr("Play {move}", { move: san }) });

/** The teacher's own screen may be on the wall too, so this is folded away at each new question. @param {Wire.Audience} audience */
function drawWhoSaidWhat(audience) {
  const answers = audience?.answers ?? [];
  const names = new Map(audience?.people.map((person) => [person.id, nameOf(person)]));
  const rows = answers.map(({ san, ids = [] }) => {
    const people = ids.flatMap((id, index) => [index > 0 && ", ", element("bdi", {}, names.get(id) ?? id)]);
    return element("li", {}, element("strong", {}, withFigures(san)), " ", ...people);
  });
  fill($("#who ul"), ...rows);
  $("#who").hidden = !rows.length;
  if (!rows.length) $("#who").open = false;
}

/** @param {Wire.Audience} read */
export function drawQuestion(read) {
  const { asking, answers = [], legal } = now.demo;
  const isCurrent = ["open", "revealed"].includes(asking);
  // The feed may be a step behind, and so still be about the question before.
  const audience = isCurrent && read?.asking && (asking === "revealed" || read.asking === "open") ? read : null;
  const [[label], [otherLabel] = []] = acts();
  if ($("#next-act").textContent !== label) fill($("#next-act"), withFigures(label));
  $("#next-act").disabled = !legal.length;
  $("#next-act").classList.toggle("primary", Boolean(read?.is_shown || asking));
  $("#other-act").hidden = !otherLabel;
  setText($("#other-act"), otherLabel ?? "");
  setText($("#answered"), isCurrent && read ? answeredText({ ...read, answered: audience?.answered ?? 0 }) : "");
  drawTally($("#tally"), answers, { beside: playButton });
  drawWhoSaidWhat(audience);
}

onClick("#next-act", () => acts()[0][1]());
onClick("#other-act", () => acts()[1]?.[1]());
