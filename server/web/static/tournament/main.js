// A tournament's page: what it waits for, the standings, the pairings and the crosstable.

import { addressOf, tournamentAddress } from "../common/addresses.js";
import { $, onClick, setText } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { isAtRest } from "../common/rest.js";
import { isStaff, openPage } from "../common/shell.js";
import { tr } from "../common/words.js";
import { mayJoin } from "../tournaments/list.js";
import { showCrosstable } from "./crosstable.js";
import { drawControls, playerTool, resultTool, withdraw } from "./directing.js";
import { followOverview, tournament } from "./following.js";
import { isUser, Pairings, playersOf, pointsText, Standings } from "./tables.js";

const standings = new Standings(playerTool);
const pairings = new Pairings(resultTool);
/** What the other feeds say of the user. */
const own = { restsInRound: 0, place: "" };
/** @type {Wire.TournamentOverview} */
let shown = null;
/** Those of the tables that are on show. @type {{ stop: () => unknown }[]} */
let feeds = [];

function drawOwn() {
  if (!shown) return;
  const { own_game: game, joined } = shown;
  // A round may begin just while this page loads, and then no event takes the player to the board.
  if (game && shown.noshow && isAtRest() && sessionStorage.getItem("tournament game") !== String(game)) {
    sessionStorage.setItem("tournament game", String(game));
    location.assign(addressOf("chess", game));
  }
  $("#to-game").hidden = !game;
  $("#to-game").href = addressOf("chess", game);
  $("#join").hidden = !mayJoin(shown);
  $("#join").classList.toggle("primary", !isStaff);
  $("#withdraw").hidden = !joined || Boolean(shown.ending);
  setText($("#own"), ownLine());
}

function ownLine() {
  if (shown.state === "finished") return own.place;
  if (shown.own_game) return tr("Your game is under way.");
  if (shown.ending) return "";
  if (shown.shut_out && !isStaff)
    return tr("An organiser has withdrawn you, and only an organiser can enter you again.");
  if (!shown.joined) return "";
  const stay = tr("You are in. Keep this page open, and it takes you to your board.");
  const rests = shown.waits_for === "games" && own.restsInRound === shown.round;
  return rests ? `${tr("You have no game in this round.")} ${stay}` : stay;
}

function offerRounds() {
  const select = $("#round");
  select.hidden = shown.format === "arena" || shown.round < 2;
  if (select.hidden || select.length === shown.round) return;
  const earlier = Array.from({ length: shown.round - 1 }, (_, index) => index + 1);
  const options = earlier.map((round) => [round, tr("Round {round}", { round })]);
  select.replaceChildren(...optionsOf([...options, ["", tr("Latest")]], select.value));
}

/** @param {Wire.StandingsTable} table */
function showStandings(table) {
  standings.show(table, isStaff && !table.ending);
  const row = table.state === "finished" && table.round && table.standings.find(isUser);
  const values = row && { rank: row.rank, count: table.standings.length, points: pointsText(row.points) };
  own.place = row ? tr("You came {rank} of {count}, with a score of {points}.", values) : "";
  drawOwn();
}

/** @param {Wire.PairingsTable} table */
function showPairings(table) {
  pairings.show(table, isStaff);
  own.restsInRound = table.pairings.some((row) => !row.game && playersOf(row).some(isUser)) ? table.round : 0;
  drawOwn();
}

function showView() {
  const [first, second] = $(".tabs").children;
  const wantsCrosstable = location.hash === "#cross";
  $("#crosstable").hidden = !wantsCrosstable;
  (wantsCrosstable ? second : first).setAttribute("aria-current", "page");
  (wantsCrosstable ? first : second).removeAttribute("aria-current");
  for (const feed of feeds) feed.stop();
  feeds = wantsCrosstable
    ? [link.follow("read-crosstable", { tournament }, showCrosstable)]
    : [
        link.follow("read-pairings", { tournament, round: Number($("#round").value) || null }, showPairings),
        link.follow("read-standings", { tournament }, showStandings),
      ];
}

followOverview((overview) => {
  shown = overview;
  $("#files").hidden = shown.state === "open";
  $("#trf").hidden = shown.format === "arena";
  drawOwn();
  offerRounds();
  drawControls(shown);
});
$("#to-projector").href = tournamentAddress(tournament, "/projector");
for (const file of $("#files").children) file.href = tournamentAddress(tournament, `/tournament.${file.id}`);
onClick("#join", () => attempt("join-tournament", { tournament }));
onClick("#withdraw", () => withdraw());
onClick(".print", ({ target }) => {
  target.closest("section").classList.add("printed");
  print();
});
addEventListener("afterprint", () => $(".printed")?.classList.remove("printed"));
addEventListener("hashchange", showView);
$("#round").addEventListener("change", showView);
showView();
openPage();
