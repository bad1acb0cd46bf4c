// The dialog in which a position is set up. It opens over the form that the position is for.

import { $, button, element } from "../common/dom.js";
import { colourName } from "../common/format.js";
import { choice, field, openForm, sideBySide, tick, VERBATIM } from "../common/forms.js";
import { gameOptions, isMini, listMinis } from "../common/minis.js";
import { tr, trc } from "../common/words.js";
import { draftIn, fenOf, possibleRights } from "./draft.js";
import { presetOptions, USUAL } from "./presets.js";
import { styled } from "./style.js";
import { Verdict } from "./verdict.js";
import { Workbench } from "./workbench.js";

/** @import { Draft } from "./draft.js" */
/** @typedef {{ rules: string, fen: string }} Chosen `rules` are chess's, or a mini-game's name or goal. */
/**
 * With `takesAny` no game is to be played from it, so the server's verdict is not asked. `use` may then resolve with a
 * problem, which the dialog shows.
 * @typedef {{ ruleSets: string[], alone: boolean, takesAny?: boolean, use(chosen: Chosen): unknown }} Purpose
 */

const TURNS = ["white", "black"].map((colour) => [colour, colourName(colour)]);
const CASTLINGS = {
  K: tr("White, short"),
  Q: tr("White, long"),
  k: tr("Black, short"),
  q: tr("Black, long"),
};
const KEYS = tr(
  "On the board, the arrow keys choose a square, and Delete empties it. K, Q, R, B, N and P place White's pieces, and small letters Black's.",
);

/** `use` gets a position that the server has accepted, unless the purpose takes any. @param {Chosen} chosen @param {Purpose} purpose */
export async function openEditor(chosen, purpose) {
  const [listed] = await Promise.all([listMinis(), styled]);
  new Editor(listed, purpose).begin(chosen);
}

class Editor {
  /** What the board shows: the last text in the FEN field that could be read. */
  #draft = draftIn(USUAL);
  /** The castling rights that it could have. @type {string[]} */
  #possible = [];
  #bench = new Workbench((pieces) => this.#edit({ pieces }));
  #minis;
  #verdict;
  /** @type {Record<string, HTMLInputElement>} */
  #inputs;
  #castling = element(
    "fieldset",
    { class: "pair" },
    element("legend", {}, tr("Castling is allowed")),
    ...Object.entries(CASTLINGS).map(([value, label]) => tick(label, { value, change: () => this.#tickRights() })),
  );
  #boxes = [...this.#castling.querySelectorAll("input")];

  /** @param {Wire.Box} listed @param {Purpose} purpose */
  constructor({ minis, goals }, { ruleSets, alone, takesAny, use }) {
    this.#minis = minis;
    const select = (/** @type {string} */ label, /** @type {string} */ name, /** @type {Element[]} */ options) =>
      element("label", {}, label, element("select", { name }, ...options));
    const controls = element(
      "div",
      { class: "stack" },
      sideBySide(
        select(tr("Begin with"), "preset", presetOptions(minis)),
        this.#bench.addPen(
          element(
            "div",
            { class: "entry" },
            button(trc("the board", "Clear"), () => this.#edit({ pieces: new Map() })),
            button(tr("Flip"), () => this.#bench.flip()),
          ),
        ),
      ),
      sideBySide(
        select(trc("which kind to play", "Game"), "rules", gameOptions(ruleSets, { minis: [], goals })),
        choice(tr("Who starts"), "turn", TURNS),
      ),
      this.#castling,
      field("FEN", { name: "fen", required: takesAny && "", ...VERBATIM }),
      element(
        "p",
        { class: "muted small" },
        tr("Drag a piece onto the board, or choose it and press squares. Drag it off to remove it."),
      ),
      element("p", { id: "editor-keys", class: "muted small" }, KEYS),
    );
    const dialog = openForm("editor", {
      title: tr("Set up a position"),
      fields: [element("div", { class: "parts" }, this.#bench.root, controls)],
      verb: tr("Use this position"),
      submit: async ({ rules, fen: typed }) => {
        if (takesAny) return use({ rules, fen: typed.trim() });
        const fen = await this.#verdict.ask({ rules, fen: typed.trim() });
        if (!fen) return true;
        const boxed = minis.find((mini) => mini.goal === rules && mini.fen === fen);
        use(boxed ? { rules: boxed.name, fen: "" } : { rules, fen });
      },
    });
    this.#verdict = takesAny ? null : new Verdict($(".problem", dialog), alone);
    dialog.addEventListener("close", () => this.#verdict?.stop());
    this.#inputs = $("form", dialog).elements;
    const { preset, rules, turn, fen } = this.#inputs;
    rules.parentElement.hidden = Boolean(takesAny);
    preset.addEventListener("change", () => preset.value && this.#takePreset(preset.value));
    rules.addEventListener("change", () => this.#changeRules());
    turn.addEventListener("change", () => this.#edit({ turn: turn.value }));
    fen.addEventListener("input", () => this.#show());
  }

  /** @param {Chosen} chosen */
  begin({ rules, fen }) {
    const boxed = this.#minis.find(({ name, goal }) => rules === name || rules === goal);
    this.#inputs.rules.value = boxed?.goal ?? rules;
    this.#inputs.fen.value = fen || boxed?.fen || (isMini(rules) ? fenOf({ ...this.#draft, rights: [] }) : USUAL);
    this.#show();
    this.#bench.focus();
  }

  /** It brings its own kind of game. @param {string} preset */
  #takePreset(preset) {
    const { rules, fen } = this.#inputs;
    const boxed = this.#minis.find(({ name }) => name === preset);
    if (this.#verdict && (boxed || isMini(rules.value))) rules.value = boxed?.goal ?? "standard";
    fen.value = boxed?.fen ?? preset;
    this.#show(preset);
  }

  #changeRules() {
    const rights = this.#rightsWith(this.#draft.pieces);
    if (String(rights) === String(this.#draft.rights)) this.#show();
    else this.#edit({ rights });
  }

  #tickRights() {
    this.#edit({ rights: this.#boxes.filter((box) => box.checked).map((box) => box.value) });
  }

  /** A right goes when its king or rook leaves home, and comes when they are back. @param {Draft["pieces"]} pieces */
  #rightsWith(pieces) {
    const possible = possibleRights(pieces, this.#inputs.rules.value);
    return possible.filter((right) => this.#draft.rights.includes(right) || !this.#possible.includes(right));
  }

  /** @param {Partial<Draft>} change */
  #edit(change) {
    const rights = this.#rightsWith(change.pieces ?? this.#draft.pieces);
    const letters = this.#inputs.rules.value === "960" ? this.#draft.letters : new Map();
    this.#inputs.fen.value = fenOf({ ...this.#draft, rights, letters, ...change });
    this.#show();
  }

  /** Everything follows the FEN field. */
  #show(preset = "") {
    const [rules, fen] = [this.#inputs.rules.value, this.#inputs.fen.value.trim()];
    this.#draft = draftIn(fen) ?? this.#draft;
    const { pieces, turn, rights } = this.#draft;
    this.#possible = possibleRights(pieces, rules);
    this.#bench.show(pieces);
    this.#inputs.preset.value = preset;
    this.#inputs.turn.value = turn;
    this.#castling.hidden = isMini(rules);
    for (const box of this.#boxes) {
      box.checked = rights.includes(box.value);
      box.disabled = !box.checked && !this.#possible.includes(box.value);
    }
    this.#verdict?.askSoon({ rules, fen });
  }
}
