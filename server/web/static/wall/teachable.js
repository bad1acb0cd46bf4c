// A small board with a second link, which begins a teacher's board from that game as it stands.

import { plyOf } from "../board/position.js";
import { element, svg } from "../common/dom.js";
import { tr } from "../common/words.js";
import { namedGroup } from "../organising/page.js";
import { SmallBoard } from "./small-board.js";

/** @param {Wire.WallBoard} first */
export function teachable(first) {
  const small = new SmallBoard(first);
  const label = tr("Put {white} – {black} on the teacher's board", { ...first.players });
  const easel = svg("path", { d: "M3 4h18v12H3zM8 21l4-5 4 5" });
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, easel);
  const teach = element("a", { class: "teach", "aria-label": label, title: label }, picture);
  return {
    root: element("div", { class: "teachable" }, small.root, teach),
    tick: () => small.tick(),
    draw(/** @type {Wire.WallBoard} */ board) {
      small.draw(board);
      teach.hidden = !board.fen;
      if (!board.fen) return;
      const query = new URLSearchParams({ from: String(board.game), ply: String(plyOf(board.fen)) });
      if (namedGroup()) query.set("group", namedGroup());
      teach.href = `/demo?${query}`;
    },
  };
}
