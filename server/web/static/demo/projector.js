// The board for the room to see. It draws only what a pupil's page is sent, and counts: nothing ahead, and no names.

import { putInAddress } from "../common/addresses.js";
import { $, element, fill } from "../common/dom.js";
import { link } from "../common/link.js";
import { tr } from "../common/words.js";
import { now, whenShown } from "./now.js";
import { drawBoard } from "./picture.js";
import { stepByKeys } from "./steering.js";
import { answeredText, drawTally } from "./tally.js";

const MOST_ROWS = 6;
const SMALLEST_TENTHS = 5;

/** @type {Wire.Audience} */
let audience = null;

const wanted = () => ({ game: link.game, is_projected: true });
const feed = link.follow("read-audience", wanted(), (read) => {
  const isAnother = audience && read.own_show && ![audience.own_show, link.game].includes(read.own_show);
  audience = read;
  if (isAnother) follow(read.own_show);
  else draw();
});

/** The page is not loaded again, which would end its full screen. @param {number} game */
function follow(game) {
  link.game = game;
  putInAddress("game", game);
  link.connect();
  feed.change(wanted());
}

function prompt() {
  const { asking, answers = [] } = now.demo;
  if (asking === "open") return [tr("What would you play?"), audience?.asking === "open" ? answeredText(audience) : ""];
  return asking === "revealed" ? [answers.length ? tr("The class's answers") : tr("Nobody has answered.")] : [];
}

function draw() {
  const [heading, detail] = prompt();
  drawBoard();
  drawTally($("#revealed"), (now.demo.answers ?? []).slice(0, MOST_ROWS));
  $("#lesson").dataset.mood = now.demo.asking === "open" ? "asked" : "revealed";
  fill($("#prompt"), heading && element("strong", {}, heading), detail && element("span", {}, detail));
  fitComment();
}

/** Nobody stands at a projector to scroll, so a long comment is made smaller. */
function fitComment() {
  for (let tenths = 10; tenths >= SMALLEST_TENTHS; tenths--) {
    $("#comment").style.fontSize = `${tenths / 10}em`;
    if ($("#told").scrollHeight <= $("#told").clientHeight) return;
  }
}

whenShown(draw);
new ResizeObserver(fitComment).observe($("#lesson"));
stepByKeys();
