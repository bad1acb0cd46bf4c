// A rating over time. Games are evenly spaced, since a club plays many in an hour and then none for a week.

import { setText, svg } from "../common/dom.js";
import { dayOf } from "../words/catalogue.js";
import { words } from "../words/player.js";

const MARGIN = { left: 44, right: 10, top: 10, bottom: 24 };
const RATING_STEPS = [10, 25, 50, 100, 200, 500, 1000];
const MOST_GRID_LINES = 5;
const DATE_WIDTH = 110;
const DOT_SPACING = 10; // any closer, and the dots would hide the line

const { player: said } = words;

export class RatingChart {
  #root;
  #caption;
  #games = [];

  /** `caption` tells of the game under the pointer. */
  constructor(root, caption) {
    this.#root = root;
    this.#caption = caption;
    new ResizeObserver(() => this.#draw()).observe(root);
  }

  /** Each is `{ game, at_ms, before, after }`, oldest first. */
  show(games) {
    this.#games = games;
    this.#root.hidden = !games.length;
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#root;
    const games = this.#games;
    if (!games.length || !width) return;
    const ratings = [games[0].before, ...games.map(({ after }) => after)];
    const levels = gridLevels(Math.min(...ratings), Math.max(...ratings));
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const spacing = (right - MARGIN.left) / games.length;
    const x = (index) => MARGIN.left + index * spacing;
    const y = (rating) => bottom - ((rating - levels[0]) / (levels.at(-1) - levels[0])) * (bottom - MARGIN.top);
    const points = ratings.map((rating, index) => `${x(index)},${y(rating)}`).join(" ");
    const dot = (index, r) => svg("circle", { cx: x(index + 1), cy: y(games[index].after), r });
    const marker = svg("g", {});
    const picture = svg(
      "svg",
      { width, height },
      ...levels.flatMap((level) => [
        svg("line", { x1: MARGIN.left, x2: right, y1: y(level), y2: y(level) }),
        svg("text", { x: MARGIN.left - 6, y: y(level) + 4, "text-anchor": "end" }, String(level)),
      ]),
      ...dateLabels(games, x, right).map(([at, day]) => svg("text", { x: at, y: height - 5 }, day)),
      svg("polygon", { points: `${MARGIN.left},${bottom} ${points} ${right},${bottom}` }),
      svg("polyline", { points }),
      ...(spacing < DOT_SPACING ? [] : games.map((_, index) => dot(index, 3))),
      marker,
    );
    const point = (index) => {
      marker.replaceChildren(dot(index, 5));
      setText(this.#caption, said.point(games[index]));
    };
    picture.onpointermove = picture.onpointerdown = ({ clientX }) => {
      const nearest = Math.round((clientX - picture.getBoundingClientRect().left - MARGIN.left) / spacing) - 1;
      point(Math.max(0, Math.min(games.length - 1, nearest)));
    };
    point(games.length - 1);
    this.#root.ariaLabel = said.chart(ratings[0], ratings.at(-1), games.length);
    this.#root.replaceChildren(picture);
  }
}

/** Round ratings, from below the lowest to above the highest. */
function gridLevels(lowest, highest) {
  const step = RATING_STEPS.find((each) => (highest - lowest) / each < MOST_GRID_LINES - 1) ?? RATING_STEPS.at(-1);
  const [first, last] = [Math.floor(lowest / step), Math.floor(highest / step) + 1];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** Each day where its first game begins, as far as there is room. */
function dateLabels(games, x, right) {
  const labels = [];
  games.forEach(({ at_ms: atMs }, index) => {
    const [lastAt, lastDay] = labels.at(-1) ?? [-Infinity];
    const fits = x(index) >= lastAt + DATE_WIDTH && x(index) + DATE_WIDTH * 0.75 <= right;
    if (fits && dayOf(atMs) !== lastDay) labels.push([x(index), dayOf(atMs)]);
  });
  return labels;
}
