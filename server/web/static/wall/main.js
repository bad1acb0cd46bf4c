// The wall's page: all running games of a group, for a projector.

import { $ } from "../common/dom.js";
import { link } from "../common/link.js";
import { openScreen } from "../common/shell.js";
import { openOrganiserPage, ShownGroup } from "../organising/page.js";
import { teachable } from "./teachable.js";
import { Wall } from "./wall.js";

const wall = new Wall($("#boards"), teachable);
const group = new ShownGroup(() => feed.change(wanted()));
const wanted = () => ({ group: group.name || null, ended_too: true });
const feed = link.follow("show-wall", wanted(), show, group.refused);

function show(/** @type {Wire.WallBoards} */ { boards, more }) {
  $("#no-boards").hidden = false;
  $("#more-boards").hidden = !more;
  wall.show(boards);
}

openOrganiserPage("wall", openScreen);
