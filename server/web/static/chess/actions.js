// The buttons that act on the game, and the offers between the players.

import { $, button, element } from "../common/dom.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { addressOf } from "../common/words.js";
import { downloadPgn, openLoad, openSave, openShare } from "./keeping.js";

const OFFERS = { draw: "a draw", takeback: "a takeback", adjourn: "to adjourn" };

export class Actions {
  scoresShown = false;
  #game = null;

  draw(game) {
    this.#game = game;
    drawButtons($("#actions"), game ? this.#atTheBoard(game) : this.#beginnings());
    drawButtons($("#tools"), [
      game && !game.watching && ["Save", () => openSave(this.#game)],
      ["Load", openLoad],
      game && ["PGN", () => downloadPgn(this.#game)],
      game && !game.solo && !game.facts.computer && ["Share", openShare],
    ]);
    this.#drawOffers(game);
  }

  #beginnings() {
    return [
      ["Start", () => begin("start"), "primary"],
      ["Start standard", () => begin("start standard")],
      ["Play the computer", () => begin("start computer")],
    ];
  }

  #atTheBoard(game) {
    const { computer, can_abort: canAbort } = game.facts;
    const status = ["Status", () => this.#showScores()];
    const act = (word) => () => this.#act(word);
    if (game.watching || game.facts.tags) return [status];
    if (game.over && game.solo)
      return [["New game", () => begin(`start ${this.#game.rules ?? ""}`), "primary"], status];
    if (game.over) return [["Rematch", rematch, "primary"], status];
    if (game.solo)
      return [status, game.rules !== "capture" && ["Claim draw", act("draw")], ["End", () => this.#end(), "danger"]];
    const giveUp = canAbort ? ["Abort", act("abort"), "danger"] : ["Resign", () => this.#resign(), "danger"];
    if (computer)
      return [
        ["Take back", act("takeback")],
        ["Claim draw", act("draw")],
        giveUp,
        status,
        ["End", () => this.#end(), "danger"],
      ];
    return [["Takeback", act("takeback")], ["Draw", act("draw")], giveUp, ["Adjourn", act("adjourn")], status];
  }

  #drawOffers(game) {
    const { offers = {}, side, players } = game?.facts ?? {};
    const notes = Object.entries(offers).map(([word, by]) => {
      const verb = word === "takeback" ? ["ask for", "asks for"] : ["offer", "offers"];
      if (by === side) return [`You ${verb[0]} ${OFFERS[word]}.`];
      return [
        `${players[by]} ${verb[1]} ${OFFERS[word]}.`,
        ["Accept", `accept #${word}`],
        ["Decline", `decline #${word}`],
      ];
    });
    if (game?.claimAt && !game.over) {
      const due = performance.now() >= game.claimAt;
      notes.push(
        due
          ? ["Your opponent has left.", ["Claim the win", "claim"]]
          : ["Your opponent has left. Unless they come back soon, you can claim the win."],
      );
    }
    replaceIfChanged($("#offers"), JSON.stringify(notes), () =>
      notes.map(([text, ...answers]) => {
        const buttons = answers.map(([label, word], index) =>
          button(label, () => this.#act(word), { class: index ? "small" : "small primary" }),
        );
        return element(
          "div",
          { class: "offer row" },
          element("p", {}, text),
          element("div", { class: "row" }, ...buttons),
        );
      }),
    );
  }

  /** Guarded, so that it is done to the position that the user saw. */
  async #act(word) {
    const game = this.#game;
    game.take(await attempt(game.guarded(word)));
  }

  async #resign() {
    const game = this.#game;
    // Not guarded: the opponent may move while the question is open.
    if ((await confirmed("Resign this game?", "Resign")) && game === this.#game) game.take(await attempt("resign"));
  }

  #end() {
    this.scoresShown = true;
    this.#act("end");
  }

  async #showScores() {
    this.scoresShown = true;
    this.#game.take(await attempt("status"));
  }
}

async function begin(line) {
  const reply = await attempt(line);
  if (!reply.error) location.assign(addressOf(reply.kind, reply.game));
}

async function rematch() {
  const reply = await attempt("rematch");
  if (reply.fen) location.assign(addressOf(reply.kind, reply.game));
  else if (!reply.error) toast(reply.lines[0]);
}

function drawButtons(parent, wanted) {
  const buttons = wanted.filter(Boolean);
  replaceIfChanged(parent, buttons.map(([label]) => label).join(), () =>
    buttons.map(([label, click, look]) => button(label, click, { class: look })),
  );
}

/** The keyboard's focus stays on a button of the same name, or else on the first. */
function replaceIfChanged(parent, key, makeChildren) {
  if (parent.dataset.key === key) return;
  parent.dataset.key = key;
  const focused = parent.contains(document.activeElement) && document.activeElement.textContent;
  parent.replaceChildren(...makeChildren());
  const buttons = [...parent.querySelectorAll("button")];
  if (focused) (buttons.find((each) => each.textContent === focused) ?? buttons[0])?.focus();
}
