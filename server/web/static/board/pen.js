// The user's own arrows and circles: by the right button, or with the pen on by touch, mouse or keyboard.
// Nobody else sees them, and they last until the position changes.

import { button, svg } from "../common/dom.js";
import { speak } from "../common/messages.js";
import { tr } from "../common/words.js";

const RIGHT_BUTTON = 2;

/** @import { Shape } from "./shapes.js" */

/**
 * `container` gets the pen's button. A `keeper` takes each shape in the pen's place, and says whether it is new.
 * @param {import("./board.js").Board} board @param {Element} container
 * @param {{ lookOf(event: MouseEvent | KeyboardEvent): Shape["look"], take(shape: Shape): boolean }} [keeper]
 */
export function addPen(board, container, keeper) {
  /** @type {Shape[]} */
  let shapes = [];
  /** @type {Shape["look"]} */
  let look;
  /** Where the shape in hand began. @type {string} */
  let from = null;
  let isOn = false;
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" });
  picture.append(svg("path", { d: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4" }));
  const label = tr("Arrows and circles");
  const pen = button(picture, () => turn(!isOn), { class: "pen-switch quiet", "aria-label": label, title: label });

  function turn(/** @type {boolean} */ on) {
    [isOn, from] = [on, null];
    pen.setAttribute("aria-pressed", String(on));
    board.root.classList.toggle("drawing", on);
    show();
  }

  /** @param {string} [to] where the shape in hand now ends */
  function show(to) {
    board.sketch(from && to ? [...shapes, { from, to, look }] : shapes);
  }

  /** @param {string} square @param {MouseEvent | KeyboardEvent} event */
  function begin(square, event) {
    [from, look] = [square, keeper?.lookOf(event) ?? "pen"];
    show(from);
  }

  /** Drawing a shape again rubs it out. @param {Shape} shape */
  function take(shape) {
    const others = shapes.filter((each) => each.from !== shape.from || each.to !== shape.to);
    const isNew = others.length === shapes.length;
    shapes = isNew ? [...shapes, shape] : others;
    return isNew;
  }

  /** @param {string} to */
  function finish(to) {
    const isNew = to && (keeper?.take ?? take)({ from, to, look });
    if (isNew) speak(from === to ? tr("Circle on {to}.", { to }) : tr("Arrow from {from} to {to}.", { from, to }));
    turn(isOn && !document.body.dataset.simple); // a young child would leave it on, and think the board frozen
  }

  function rubOut() {
    [shapes, from] = [[], null];
    show();
  }

  /** For a key or a screen reader, which name one square at a time. @param {MouseEvent | KeyboardEvent} event */
  function choose(event) {
    const square = /** @type {Element} */ (event.target).closest(".square")?.getAttribute("data-square");
    event.stopImmediatePropagation();
    event.preventDefault();
    if (from) finish(square);
    else begin(square, event);
  }

  const under = (/** @type {PointerEvent} */ { clientX, clientY }) => board.squareAt(clientX, clientY);
  /** It hears of each event before whatever moves the pieces. @type {HTMLElement["addEventListener"]} */
  const on = (/** @type {string} */ name, /** @type {any} */ listener) =>
    board.root.addEventListener(name, listener, { capture: true });

  on("pointerdown", (event) => {
    if (!event.isPrimary) return;
    if (!isOn && event.button !== RIGHT_BUTTON) return rubOut();
    if (!isOn && board.root.querySelector("[data-marks~=premove]")) return; // that click only takes the premove back
    event.stopImmediatePropagation();
    board.root.setPointerCapture(event.pointerId);
    begin(under(event), event);
  });
  on("pointermove", (event) => from && event.isPrimary && event.buttons && show(under(event)));
  on("pointerup", (event) => from && event.isPrimary && finish(under(event)));
  on("pointercancel", () => from && finish(null));
  on("contextmenu", (event) => event.preventDefault());
  on("click", (event) => isOn && event.detail === 0 && choose(event));
  on("keydown", (event) => {
    if (isOn && ["Enter", " "].includes(event.key)) choose(event);
    if (event.key === "Escape") rubOut();
  });
  // The pen goes off too, or someone whose clock has begun to run would draw in place of moving.
  board.root.addEventListener("rearranged", () => {
    shapes = [];
    turn(false);
  });
  container.append(pen);
  turn(false);
}
