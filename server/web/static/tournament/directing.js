// What an organiser does on a tournament's page.

import { $, button, onClick, setText } from "../common/dom.js";
import { listed, reasonOf } from "../common/format.js";
import { closeRow, openDialog } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { isStaff } from "../common/shell.js";
import { tr, trc, trn } from "../common/words.js";
import { openResult } from "../organising/arbiter.js";
import { openNaming } from "../organising/naming.js";
import { hasRoundsLeft, takesEntries } from "../tournaments/list.js";
import { tournament } from "./following.js";

const MOST_GROUP_BUTTONS = 4;
const TOO_MANY_ROUNDS = tr(
  "So few players may leave no legal pairing for so many rounds. A round robin suits them better.",
);

/** @type {Wire.TournamentOverview} */
let shown = null;
/** @type {string[]} */
let groups = [];
let followsGroups = false;

/** @param {Wire.TournamentOverview} overview */
export function drawControls(overview) {
  if (isStaff && !followsGroups)
    link.follow("list-groups", {}, (listed) => offerGroups(listed.groups.map(({ name }) => name)));
  followsGroups ||= isStaff;
  shown = overview;
  const { may_direct: mayDirect, state, waits_for: waitsFor, ending, pause, dropouts = [] } = shown;
  setText($("#warning"), mayDirect ? warning() : "");
  $("#controls").hidden = !isStaff || Boolean(ending && !pause) || !(mayDirect || takesEntries(shown));
  $("#resume").hidden = !mayDirect || !pause;
  $("#bring-back").hidden = !mayDirect || !dropouts.length;
  $("#stop").hidden = !mayDirect || Boolean(ending);
  $("#groups").hidden = state !== "open";
  $("#start").hidden = !mayDirect || state !== "open";
  $("#start").disabled = shown.players < 2;
  $("#next").hidden = !mayDirect || shown.format === "arena" || !["organiser", "break", "players"].includes(waitsFor);
  $("#enter").hidden = !takesEntries(shown);
}

function warning() {
  if (shown.state === "open" && shown.players > 1 && shown.too_many_rounds) return TOO_MANY_ROUNDS;
  if (!shown.dropouts?.length) return "";
  const out = tr("Withdrawn after two forfeits in a row: {names}.", { names: listed(shown.dropouts, Infinity) });
  return `${out} ${tr("They get no more games, unless you bring them back or correct a forfeit.")}`;
}

/** @param {string[]} names */
function offerGroups(names) {
  if (String(names) === String(groups)) return;
  groups = names;
  const few = names.length > MOST_GROUP_BUTTONS ? [] : names;
  $("#groups").replaceChildren(
    ...few.map((name) => button(tr("Enter {group}", { group: name }), () => enter({ groups: [name] }))),
  );
}

/** @param {Wire.RunTournament["action"]} action */
const run = (action) => attempt("run-tournament", { tournament, action });

/** @param {Wire.Named} people */
async function enter(people) {
  const { summary } = await attempt("join-tournament", { tournament, people });
  if (summary) toast(summary);
}

/** For a question that only an organiser sees: that player, or all. The page itself shows no real name. */
async function withRealNames(id = "") {
  const { people = [] } = await link.request("name-entrants", { tournament });
  return id ? [people.find((each) => each.id === id) ?? { id }] : people;
}

/** With no `id`, the user. */
export async function withdraw(id = "") {
  const question = id ? tr("Withdraw {name}?", { name: id }) : tr("Withdraw from the tournament?");
  let detail = id
    ? tr("Results so far stand, and so does a running game. Only an organiser can enter them again.")
    : tr("Results so far stand, and so does a running game. You can come back while there are games to pair.");
  if (shown.format === "roundrobin")
    detail = tr("Every further round is forfeited, unless an organiser brings the player back.");
  const { state, error } = await attempt("read-tournament", { tournament }); // it may just have started
  if (error) return;
  if (
    state === "open" ||
    (await confirmed(
      question,
      id ? trc("another player", "Withdraw") : tr("Withdraw"),
      detail,
      id ? await withRealNames(id) : [],
    ))
  )
    await attempt("leave-tournament", { tournament, people: id ? { ids: [id] } : null });
}

export function playerTool(/** @type {Wire.StandingRow} */ row) {
  const label = tr("Bye or withdrawal for {name}", { name: row.id });
  return button(tr("Edit"), () => openPlayer(row), { class: "quiet small", "aria-label": label });
}

/** @param {Wire.PairingRow} row */
export function resultTool({ round, board, game, white, black, result }) {
  const withNoGame = {
    title: tr("The result of board {board}", { board }),
    /** @param {string} ruling @param {string} was */
    send: (ruling, was) => link.request("rule-board", { tournament, round, board, ruling, was }),
  };
  const open = () =>
    openResult({ game, players: { white, black }, result, in_tournament: true }, game ? undefined : withNoGame);
  const attributes = {
    class: result ? "quiet small" : "small",
    "aria-label": tr("Result of board {board}", { board }),
  };
  return button(result ? trc("a result", "Correct") : trc("a result", "Enter"), open, attributes);
}

async function start() {
  const { players, offline = [], format } = shown;
  const latecomers =
    format === "roundrobin"
      ? tr("Nobody can join afterwards.")
      : tr("Latecomers can join while there are games to pair.");
  const details = [shown.too_many_rounds ? TOO_MANY_ROUNDS : latecomers, ...aboutTheAbsent(offline)];
  const question =
    offline.length === players
      ? tr("No player is online. Start all the same?")
      : trn("Start with {players} player?", "Start with {players} players?", { players });
  if (await confirmed(question, tr("Start"), details.join(" "))) await run("start");
}

/** @param {string[]} offline */
function aboutTheAbsent(offline) {
  const { players, noshow: seconds, format } = shown;
  if (offline.length === players) {
    if (format === "arena") return [tr("The arena's time waits for them.")];
    if (!seconds) return [tr("Their games wait for them.")];
    return [
      trn(
        "If no player has come within {seconds} second, the tournament pauses.",
        "If no player has come within {seconds} seconds, the tournament pauses.",
        { seconds },
      ),
    ];
  }
  if (!offline.length || !seconds || format === "arena") return [];
  return [
    tr("Not online: {names}.", { names: listed(offline, Infinity) }),
    trn(
      "Whoever makes no first move within {seconds} second forfeits.",
      "Whoever makes no first move within {seconds} seconds forfeits.",
      { seconds },
    ),
  ];
}

async function stop() {
  const question = tr("Stop {name} for good?", { name: shown.name });
  const detail = tr("Its players get no more games. Those that are running still count.");
  if (await confirmed(question, tr("Stop"), detail, await withRealNames())) await run("stop");
}

function openEnter() {
  openNaming({
    title: tr("Enter players"),
    verb: trc("players", "Enter"),
    groups,
    async submit(/** @type {Wire.Named} */ people) {
      const reply = await link.request("join-tournament", { tournament, people });
      if (reply.error) return reasonOf(reply);
      toast(reply.summary);
    },
  });
}

/** @param {Wire.StandingRow} row */
function openPlayer({ id, withdrawn, bye_round: byeRound }) {
  const round = shown.round + 1;
  /** @type {(label: string, act: () => unknown, look?: string) => Element} */
  const option = (label, act, look) => button(label, () => [dialog.close(), act()], { class: look });
  const mayRest = shown.format === "swiss" && round <= shown.rounds && !byeRound;
  const options = withdrawn
    ? [hasRoundsLeft(shown) && option(tr("Enter again"), () => enter({ ids: [id] }))]
    : [
        mayRest && option(tr("Half-point bye in round {round}", { round }), () => giveBye(id, round)),
        option(trc("another player", "Withdraw"), () => withdraw(id), "danger"),
      ];
  const dialog = openDialog("entrant", id, ...options, closeRow());
}

/** @param {string} id @param {number} round */
async function giveBye(id, round) {
  const question = tr("Give {name} a half-point bye in round {round}?", { name: id, round });
  const detail = tr("They get no game in that round.");
  if (!(await confirmed(question, tr("Give the bye"), detail, await withRealNames(id)))) return;
  const { summary } = await attempt("give-bye", { tournament, id, round });
  if (summary) toast(summary);
}

onClick("#start", start);
onClick("#next", () => run("next"));
onClick("#resume", () => run("resume"));
onClick("#stop", stop);
onClick("#bring-back", () => enter({ ids: shown.dropouts }));
onClick("#enter", openEnter);
