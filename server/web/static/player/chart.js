// A rating over time. Games are evenly spaced, since a club plays many in an hour and then none for a week.

import { setText, svg } from "../common/dom.js";
import { dayOf, signed } from "../common/format.js";
import { tr, trn } from "../common/words.js";

const MARGIN = { left: 44, right: 10, top: 10, bottom: 24 };
const RATING_STEPS = [10, 25, 50, 100, 200, 500, 1000];
const MOST_GRID_LINES = 5;
const DATE_WIDTH = 110;
const DOT_SPACING = 10; // any closer, and the dots would hide the line

export class RatingChart {
  #root;
  #caption;
  /** @type {Wire.RatingPoint[]} */
  #games = [];

  /** `caption` tells of the game under the pointer. @param {HTMLElement} root @param {Element} [caption] */
  constructor(root, caption) {
    this.#root = root;
    this.#caption = caption;
    new ResizeObserver(() => this.#draw()).observe(root);
  }

  /** Oldest first. @param {Wire.RatingPoint[]} games */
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
    const x = (/** @type {number} */ index) => MARGIN.left + index * spacing;
    const y = (/** @type {number} */ rating) =>
      bottom - ((rating - levels[0]) / (levels.at(-1) - levels[0])) * (bottom - MARGIN.top);
    const points = ratings.map((rating, index) => `${x(index)},${y(rating)}`).join(" ");
    const dot = (/** @type {number} */ index, /** @type {number} */ r) =>
      svg("circle", { cx: x(index + 1), cy: y(games[index].after), r });
    const marker = svg("g", {});
    const picture = svg(
      "svg",
      { width, height, viewBox: `0 0 ${width} ${height}` },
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
    const point = (/** @type {number} */ index) => {
      marker.replaceChildren(dot(index, 5));
      const { game, at_ms: atMs, before, after } = games[index];
      const values = { game, day: dayOf(atMs), rating: after, change: signed(after - before) };
      if (this.#caption) setText(this.#caption, tr("Game {game}, {day}: {rating} ({change})", values));
    };
    picture.onpointermove = picture.onpointerdown = ({ clientX }) => {
      const nearest = Math.round((clientX - picture.getBoundingClientRect().left - MARGIN.left) / spacing) - 1;
      point(Math.max(0, Math.min(games.length - 1, nearest)));
    };
    point(games.length - 1);
    const values = { count: games.length, first: ratings[0], last: ratings.at(-1) };
    this.#root.ariaLabel = trn(
      "From {first} to {last} in {count} rated game.",
      "From {first} to {last} in {count} rated games.",
      values,
    );
    this.#root.replaceChildren(picture);
  }
}

/** Round ratings, from below the lowest to above the highest. @param {number} lowest @param {number} highest */
function gridLevels(lowest, highest) {
  const step = RATING_STEPS.find((each) => (highest - lowest) / each < MOST_GRID_LINES - 1) ?? RATING_STEPS.at(-1);
  const [first, last] = [Math.floor(lowest / step), Math.floor(highest / step) + 1];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * Each day where its first game begins, as far as there is room.
 * @param {Wire.RatingPoint[]} games @param {(index: number) => number} x @param {number} right
 */
function dateLabels(games, x, right) {
  /** @type {[number, string][]} */
  const labels = [];
  games.forEach(({ at_ms: atMs }, index) => {
    const [lastAt, lastDay] = labels.at(-1) ?? [-Infinity];
    const fits = x(index) >= lastAt + DATE_WIDTH && x(index) + DATE_WIDTH * 0.75 <= right;
    if (fits && dayOf(atMs) !== lastDay) labels.push([x(index), dayOf(atMs)]);
  });
  return labels;
}
