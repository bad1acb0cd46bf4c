// The teacher's board. The address and the greeting say which of four views this is, and only that one is fetched.

import { addressOf } from "../common/addresses.js";
import { $, setText } from "../common/dom.js";
import { reasonOf, short } from "../common/format.js";
import { link } from "../common/link.js";
import { isStaff, openPage, openScreen } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { take } from "./now.js";

const RETRY_MS = 1000;

const query = new URLSearchParams(location.search);
const named = query.get("game");
const isProjector = query.has("projector");
const GONE = tr("That game is no longer there.");

/** @type {"teacher" | "pupil" | "projector"} */
let view = null;

const VIEWS = {
  teacher: () => import("./teacher.js"),
  pupil: () => import("./pupil.js"),
  projector: () => import("./projector.js"),
};

const leaveShow = async () => (await import("./returning.js")).leaveShow();

/** In place of the board, unless it is empty. @param {string} why */
function sayMissing(why) {
  setText($("#missing p"), why);
  $("#missing").hidden = !why;
  $("#missing a").hidden = !isStaff || isProjector;
  $("#lesson").hidden = Boolean(why);
}

/** @param {Wire.Greeting} greeting */
async function greeted({ front, problem: error, on_show: onShow }) {
  if (front && front.kind !== "demo" && !isProjector) return location.replace(addressOf(front.kind, front.game));
  if (front?.kind === "demo") {
    view ??= isProjector ? "projector" : "place" in front && front.place ? "teacher" : "pupil";
    $("#page").dataset.view = view;
    $("#page").toggleAttribute("data-working", view === "teacher");
    take(front, { isFresh: true });
    await VIEWS[view]();
    return sayMissing("");
  }
  if (onShow === link.game) return setTimeout(() => link.connect(), RETRY_MS); // this server is yet to hear of the show
  if (!isProjector && (view === "pupil" || !isStaff)) return onShow || leaveShow();
  const misnamed = tr("The address names no game: “{text}” is not a game's number.", { text: short(named) });
  sayMissing(link.game ? reasonOf({ error }) || GONE : misnamed);
}

if (named) {
  link.game = /^\d{1,15}$/.test(named) ? Number(named) : 0;
  link.on("greeting", greeted);
  link.on("gone", ({ set_aside: isKept }) => (isKept ? link.connect() : view !== "pupil" && sayMissing(GONE)));
  link.on("show", ({ on_show: onShow }) => view === "pupil" && !onShow && leaveShow());
  setTitle(tr("Teacher's board"));
  document.body.classList.toggle("projected", isProjector);
  if (isProjector) openScreen();
  else openPage();
} else import("./shelf.js");
