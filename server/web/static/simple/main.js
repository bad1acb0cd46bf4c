// The simple home page, for children who can hardly read. It has no dialog, so a game that begins always takes it over.

import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { isStaff, openPage } from "../common/shell.js";
import "./homework.js";
import "./waiting.js";
import { isChoosing } from "./play.js";

function showPart() {
  $("#start").hidden = isChoosing();
  $("#choose").hidden = !isChoosing();
}

addEventListener("hashchange", () => {
  showPart();
  $("#page section:not([hidden]) h1").focus();
  scrollTo(0, 0);
});
link.on("greeting", () => {
  $("#preview").hidden = !isStaff;
});
$("#to-home").href = location.pathname; // a preview stays one
showPart();
link.game = 0; // with a game in front, this page would count as sitting at its board
openPage();
