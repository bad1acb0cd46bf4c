// What an organiser does on a tournament's page.

import { groupWord, idWords } from "../common/commands.js";
import { $, button, onClick } from "../common/dom.js";
import { closeRow, openDialog } from "../common/forms.js";
import { link } from "../common/link.js";
import { confirmed, toast } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { openResult } from "../organising/arbiter.js";
import { openNaming } from "../organising/naming.js";
import { takesEntries } from "../tournaments/list.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/tournament.js";
import { ask } from "./following.js";

const MOST_GROUP_BUTTONS = 4;

const { directing: said, tournament } = words;

export class Director {
  #shown = null;
  #groups = [];
  #refresh;

  constructor(refresh) {
    this.#refresh = refresh;
    onClick("#start", () => this.#start());
    onClick("#next", () => this.act("next"));
    onClick(
      "#stop",
      async () => (await confirmed(said.stopQuestion, said.stopVerb, said.stopDetail)) && this.act("stop"),
    );
    onClick("#enter", () => this.#openEnter());
    link.on("greeting", () => isOrganiser && this.#offerGroups());
  }

  draw(shown) {
    this.#shown = shown;
    const { state, waits_for: waitsFor, ending } = shown;
    $("#controls").hidden = !isOrganiser || Boolean(ending);
    $("#start").hidden = $("#groups").hidden = state !== "open";
    $("#start").disabled = shown.players < 2;
    $("#next").hidden = shown.format === "arena" || !["organiser", "break", "players"].includes(waitsFor);
    $("#enter").hidden = !takesEntries(shown);
  }

  /** Resolves with the reply, or with null if it was refused. */
  async act(verb, rest) {
    const reply = await ask(verb, rest);
    if (reply.error) toast(reasonOf(reply), { refused: true });
    await this.#refresh();
    return reply.error ? null : reply;
  }

  /** With no `id`, the user. */
  async withdraw(id) {
    const { state, format } = this.#shown;
    const detail = tournament.withdrawDetail(format === "roundrobin");
    if (state === "open" || (await confirmed(tournament.withdrawQuestion(id), tournament.withdraw, detail)))
      await this.act("withdraw", id && idWords(id));
  }

  playerTool(row) {
    return button(said.edit, () => this.#openPlayer(row), { class: "quiet small", "aria-label": said.editOf(row.id) });
  }

  resultTool({ board, game, white, black, result }) {
    const open = () => openResult({ game, players: { white, black }, result, in_tournament: true }, this.#refresh);
    const attributes = { class: result ? "quiet small" : "small", "aria-label": said.resultOf(board) };
    return button(result ? said.correctResult : said.enterResult, open, attributes);
  }

  async #start() {
    const shown = this.#shown;
    const detail = shown.too_many_rounds ? said.tooManyRounds : said.startDetail(shown);
    if (await confirmed(said.startQuestion(shown.players), said.start, detail)) await this.act("start");
  }

  async #offerGroups() {
    const { groups = [] } = await link.ask("groups");
    this.#groups = groups.map(({ name }) => name);
    const few = this.#groups.length > MOST_GROUP_BUTTONS ? [] : this.#groups;
    $("#groups").replaceChildren(
      ...few.map((name) => button(said.enterGroup(name), () => this.#enter(groupWord(name)))),
    );
  }

  async #enter(people) {
    const reply = await this.act("join", people);
    if (reply) toast(said.entered(reply.changed));
  }

  #openEnter() {
    openNaming({
      title: said.enterTitle,
      verb: said.enterVerb,
      groups: this.#groups,
      submit: async (people) => {
        const reply = await ask("join", people);
        if (reply.error) return reasonOf(reply);
        toast(said.entered(reply.changed));
        await this.#refresh();
      },
    });
  }

  #openPlayer({ id, withdrawn, bye_round: byeRound }) {
    const { format, round, rounds } = this.#shown;
    const option = (label, act, look) => button(label, () => dialog.close() ?? act(), { class: look });
    const options = withdrawn
      ? [takesEntries(this.#shown) && option(said.enterAgain, () => this.#enter(idWords(id)))]
      : [
          format === "swiss" &&
            round < rounds &&
            !byeRound &&
            option(said.giveBye(round + 1), () => this.#giveBye(id, round + 1)),
          option(tournament.withdraw, () => this.withdraw(id), "danger"),
        ];
    const dialog = openDialog("entrant", id, ...options, closeRow());
  }

  async #giveBye(id, round) {
    if (!(await confirmed(said.byeQuestion(id, round), said.byeVerb))) return;
    const reply = await this.act("bye", idWords(id));
    if (reply) toast(said.byeGiven(id, reply.round));
  }
}
