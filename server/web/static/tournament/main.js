// A tournament's page: what it waits for, the standings, the pairings and the crosstable.

import { addressOf, tournamentAddress } from "../common/addresses.js";
import { $, element, onClick, setText } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { isOrganiser, openPage } from "../common/shell.js";
import { takesEntries } from "../tournaments/list.js";
import { words } from "../words/tournament.js";
import { showCrosstable } from "./crosstable.js";
import { Director } from "./directing.js";
import { ask, follow, number } from "./following.js";
import { isUser, Pairings, playersOf, Standings } from "./tables.js";

const { tournament: said } = words;

const refresh = follow(draw, fetchLists);
const director = new Director(refresh);
const standings = new Standings((row) => director.playerTool(row));
const pairings = new Pairings((row) => director.resultTool(row));
/** What the lists say of the user. */
const own = { place: "", hasBye: false };

const wantsCrosstable = () => location.hash === "#cross";
const isShutOut = (shown) => shown.own_withdrawal === "organiser" && !isOrganiser && !shown.ending;

function draw(shown) {
  const { own_game: game, joined, state } = shown;
  // A round may begin just while this page loads, and then no event takes the player to the board.
  if (game && shown.noshow && sessionStorage.getItem("tournament game") !== String(game)) {
    sessionStorage.setItem("tournament game", game);
    location.assign(addressOf("chess", game));
  }
  $("#to-game").hidden = !game;
  $("#to-game").href = addressOf("chess", game);
  $("#join").hidden = joined || !takesEntries(shown) || isShutOut(shown);
  $("#join").classList.toggle("primary", !isOrganiser);
  $("#withdraw").hidden = !joined || Boolean(shown.ending);
  $("#files").hidden = state === "open";
  $("#trf").hidden = shown.format === "arena";
  drawOwn(shown);
  offerRounds(shown);
  director.draw(shown);
}

function drawOwn(shown) {
  const { state, own_game: game, joined, ending, waits_for: waitsFor } = shown;
  const waiting = joined && !ending && [waitsFor === "games" && own.hasBye && said.bye, said.stay];
  const lines =
    state === "finished" ? [own.place] : game ? [said.playing] : waiting || [isShutOut(shown) && said.shutOut];
  setText($("#own"), lines.filter(Boolean).join(" "));
}

function offerRounds({ format, round }) {
  const select = $("#round");
  select.hidden = format === "arena" || round < 2;
  if (select.hidden || select.length === round) return;
  const earlier = Array.from({ length: round - 1 }, (_, index) => [index + 1, words.tournaments.inRound(index + 1)]);
  select.replaceChildren(...optionsOf([...earlier, ["", said.latestRound]], select.value));
}

async function fetchLists(shown) {
  if (wantsCrosstable()) {
    const reply = await ask("crosstable");
    if (!reply.error) showCrosstable(reply);
    return !reply.error;
  }
  const [ranked, paired] = await Promise.all([ask("standings"), ask("pairings", $("#round").value)]);
  if (!paired.error) {
    pairings.show(paired, shown, isOrganiser);
    own.hasBye =
      paired.round === shown.round && paired.pairings.some((row) => !row.game && playersOf(row).some(isUser));
  }
  if (!ranked.error) {
    standings.show(ranked, isOrganiser && !shown.ending);
    const row = ranked.round && ranked.standings.find(isUser);
    own.place = row ? said.placed(row, ranked.standings.length) : "";
  }
  drawOwn(shown);
  return !ranked.error && !paired.error;
}

function showView() {
  const [first, second] = $(".tabs").children;
  $("#crosstable").hidden = !wantsCrosstable();
  (wantsCrosstable() ? second : first).setAttribute("aria-current", "page");
  (wantsCrosstable() ? first : second).removeAttribute("aria-current");
  refresh();
}

$("#to-projector").href = tournamentAddress(number, "/projector");
for (const [format, title] of Object.entries(said.files)) {
  const href = tournamentAddress(number, `/tournament.${format}`);
  $("#files").append(
    element("a", { id: format, class: "button small", href, title, download: "" }, format.toUpperCase()),
  );
}
onClick("#join", () => director.act("join"));
onClick("#withdraw", () => director.withdraw());
onClick(".print", ({ target }) => {
  target.closest("section").classList.add("printed");
  print();
});
addEventListener("afterprint", () => $(".printed")?.classList.remove("printed"));
addEventListener("hashchange", showView);
$("#round").addEventListener("change", refresh);
showView();
openPage();
