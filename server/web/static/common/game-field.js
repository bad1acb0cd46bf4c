// The part of a form that says what is played, and from which position. Its values are `rules` and `fen`.

import { $, button, element, fill, setText } from "./dom.js";
import { field, optionsOf, VERBATIM } from "./forms.js";
import { gameOptions, isMini, listMinis, NO_MINIS, RULE_SETS } from "./minis.js";
import { tr, trc } from "./words.js";

/**
 * `rules` and `fen` are an earlier choice. A position of chess would be overlooked, so only a mini-game's is taken up.
 * One that `isGiven` just now is taken up in any case. `alone` says that the user is to move both sides.
 * @param {{ rules?: string, fen?: string, isGiven?: boolean, ruleSets?: string[], alone?: boolean }} options
 */
export function gameField({ rules = "standard", fen = "", isGiven = false, ruleSets = RULE_SETS, alone = false } = {}) {
  let listed = NO_MINIS;
  const select = element("select", { name: "rules", change: show }, ...gameOptions(ruleSets, listed));
  const typed = field(tr("From a position"), {
    name: "fen",
    value: (isGiven || isMini(rules)) && fen,
    input: show,
    ...VERBATIM,
  });
  /** @type {HTMLInputElement} */
  const input = $("input", typed);
  const [goalShown, positionShown] = [element("div"), element("div")];
  const setUp = button(tr("Set up…"), async () => {
    const { openEditor } = await import("../editor/editor.js");
    await openEditor({ rules: select.value, fen: input.disabled ? "" : input.value }, { ruleSets, alone, use: choose });
  });
  const drop = button(trc("to take off, with nothing deleted", "Remove"), () => {
    setUp.focus(); // as this button goes
    choose({ rules: select.value, fen: "" });
  });

  /** @param {{ rules: string, fen: string }} chosen */
  function choose(chosen) {
    [select.value, input.value] = [chosen.rules, chosen.fen];
    show();
  }

  function show() {
    const boxed = listed.minis.find(({ name }) => name === select.value);
    const goal = boxed ?? listed.goals.find((each) => each.goal === select.value);
    input.disabled = typed.hidden = Boolean(boxed);
    input.required = Boolean(goal);
    input.placeholder = goal ? tr("Paste a FEN") : tr("Usual, or a FEN");
    setText(setUp, boxed ? tr("Change the position…") : tr("Set up…"));
    drop.hidden = input.disabled || !input.value;
    /** @type {HTMLInputElement} */
    const rated = $("[name=rated]", select.form);
    if (rated) rated.disabled = isMini(select.value);
    if (rated?.disabled) rated.checked = false;
    draw(goal, drop.hidden ? "" : input.value);
  }

  /** @type {Promise<typeof import("../editor/pictures.js")>} */
  let pictures = null;

  /** @param {Wire.Goal} goal @param {string} position */
  async function draw(goal, position) {
    if (!(goal || position || pictures)) return;
    pictures ??= import("../editor/pictures.js");
    const { goalCard, positionPicture, styled } = await pictures;
    await styled;
    fill(goalShown, goal && goalCard(goal));
    fill(positionShown, positionPicture(position));
  }

  // The form works at once, and the mini-games join it when the server has listed them.
  if (isMini(rules)) select.append(...optionsOf([[rules, "…"]]));
  select.value = rules;
  listMinis().then((answer) => {
    const chosen = select.value;
    listed = answer;
    fill(select, ...gameOptions(ruleSets, listed));
    select.value = chosen;
    select.value ||= ruleSets[0];
    show();
  });
  drop.hidden = true;
  return element(
    "div",
    { class: "stack game-field" },
    element("label", {}, trc("which kind to play", "Game"), select),
    goalShown,
    element("div", { class: "position" }, positionShown, element("div", { class: "row" }, typed, setUp, drop)),
  );
}
