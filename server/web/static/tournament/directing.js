// What an organiser does on a tournament's page.

import { groupWord, idWords } from "../common/commands.js";
import { $, button, onClick, setText } from "../common/dom.js";
import { closeRow, openDialog } from "../common/forms.js";
import { link } from "../common/link.js";
import { confirmed, toast } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { openResult } from "../organising/arbiter.js";
import { openNaming } from "../organising/naming.js";
import { hasRoundsLeft, takesEntries } from "../tournaments/list.js";
import { reasonOf } from "../words/refusals.js";
import { words } from "../words/tournament.js";
import { ask, number } from "./following.js";

const MOST_GROUP_BUTTONS = 4;

const { directing: said, tournament } = words;

/** For a question that only an organiser sees. The page itself shows no real name. */
async function withRealNames(...ids) {
  const { people = [] } = await link.ask("room");
  return ids.map((id) => people.find((each) => each.id === id) ?? { id });
}

export class Director {
  #shown = null;
  #groups = [];
  #refresh;

  constructor(refresh) {
    this.#refresh = refresh;
    onClick("#start", () => this.#start());
    onClick("#next", () => this.act("next"));
    onClick("#resume", () => this.act("resume"));
    onClick("#stop", () => this.#stop());
    onClick("#bring-back", () => this.#enter(idWords(...this.#shown.dropouts)));
    onClick("#enter", () => this.#openEnter());
    link.on("greeting", () => isOrganiser && this.#offerGroups());
  }

  draw(shown) {
    this.#shown = shown;
    const { state, waits_for: waitsFor, ending, pause, dropouts = [] } = shown;
    const hasTooManyRounds = isOrganiser && state === "open" && shown.players > 1 && shown.too_many_rounds;
    setText($("#warning"), hasTooManyRounds ? said.tooManyRounds : dropouts.length ? said.dropouts(dropouts) : "");
    $("#controls").hidden = !isOrganiser || Boolean(ending && !pause);
    $("#resume").hidden = !pause;
    $("#bring-back").hidden = !dropouts.length;
    $("#stop").hidden = Boolean(ending);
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
    const detail = tournament.withdrawDetail[format === "roundrobin" ? format : id ? "other" : "own"];
    const question = tournament.withdrawQuestion(id);
    if (state === "open" || (await confirmed(question, tournament.withdraw, detail, id && (await withRealNames(id)))))
      await this.act("withdraw", id && idWords(id));
  }

  playerTool(row) {
    return button(said.edit, () => this.#openPlayer(row), { class: "quiet small", "aria-label": said.editOf(row.id) });
  }

  resultTool({ round, board, game, white, black, result }) {
    const place = game
      ? { game }
      : { command: `tournament result ${number} ${round} ${board}`, texts: said.noGame(board) };
    const open = () => openResult({ ...place, players: { white, black }, result, in_tournament: true }, this.#refresh);
    const attributes = { class: result ? "quiet small" : "small", "aria-label": said.resultOf(board) };
    return button(result ? said.correctResult : said.enterResult, open, attributes);
  }

  /** Who is online changes by the second, so it is asked for now. */
  async #start() {
    const shown = await ask("show");
    if (shown.error) return toast(reasonOf(shown), { refused: true });
    const { players, offline = [], noshow, format } = shown;
    const isDeserted = offline.length === players;
    const details = [
      shown.too_many_rounds ? said.tooManyRounds : said.startDetail(shown),
      isDeserted ? said.deserted(shown) : offline.length > 0 && noshow && format !== "arena" && said.offline(shown),
    ];
    const question = isDeserted ? said.startDeserted : said.startQuestion(players);
    if (await confirmed(question, said.start, details.filter(Boolean).join(" "))) await this.act("start");
  }

  async #stop() {
    const { standings = [] } = await ask("standings");
    const ids = standings.filter(({ withdrawn }) => !withdrawn).map(({ id }) => id);
    const people = await withRealNames(...ids);
    if (await confirmed(said.stopQuestion(this.#shown.name), said.stopVerb, said.stopDetail, people))
      await this.act("stop");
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
    if (reply) toast(said.entered(reply.changed, reply.suspended));
  }

  #openEnter() {
    openNaming({
      title: said.enterTitle,
      verb: said.enterVerb,
      groups: this.#groups,
      submit: async (people) => {
        const reply = await ask("join", people);
        if (reply.error) return reasonOf(reply);
        toast(said.entered(reply.changed, reply.suspended));
        await this.#refresh();
      },
    });
  }

  #openPlayer({ id, withdrawn, bye_round: byeRound }) {
    const { format, round, rounds } = this.#shown;
    const option = (label, act, look) => button(label, () => dialog.close() ?? act(), { class: look });
    const options = withdrawn
      ? [hasRoundsLeft(this.#shown) && option(said.enterAgain, () => this.#enter(idWords(id)))]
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
    if (!(await confirmed(said.byeQuestion(id, round), said.byeVerb, said.byeDetail, await withRealNames(id)))) return;
    const reply = await this.act("bye", `${idWords(id)} ${round}`);
    if (reply) toast(said.byeGiven(id, reply.round));
  }
}
