// The wall's page: all running games of a group, for a projector.

import { $ } from "../common/dom.js";
import { openScreen } from "../common/shell.js";
import { openOrganiserPage, pollAsOrganiser, ShownGroup } from "../organising/page.js";
import { Wall } from "./wall.js";

const EVERY_MS = 1000;

const wall = new Wall($("#boards"));
const group = new ShownGroup(() => {
  wall.clear();
  refresh();
});
const refresh = pollAsOrganiser(EVERY_MS, async () => {
  const reply = await group.ask("wall");
  if (!reply) return;
  $("#no-boards").hidden = false;
  $("#more-boards").hidden = !reply.more;
  await wall.show(reply.boards);
});

openOrganiserPage("wall", openScreen);
