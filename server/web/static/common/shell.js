// What every page does: show who is logged in and how the line stands, and go to a game that begins.

import { setUpAccount } from "./account.js";
import { $, fillWords, setText } from "./dom.js";
import { link } from "./link.js";
import { attempt, dismiss, speak, toast } from "./messages.js";
import { toggleTheme } from "./theme.js";
import { addressOf, counted, reasonOf, resultText } from "./words.js";

export let user = null;

/** Call this last, once the page has its listeners. */
export function openPage() {
  fillWords();
  setUpAccount();
  setUpHeader();
  for (const closer of document.querySelectorAll("[data-close]")) {
    closer.addEventListener("click", () => closer.closest("dialog").close());
  }
  link.on("start", ({ kind, game }) => location.assign(addressOf(kind, game)));
  link.on("elsewhere", (event) => {
    const open = () => location.assign(addressOf(event.other_kind, event.other_game));
    toast(reminder(event), { key: `game ${event.other_game}`, actions: { Open: open, Later() {} } });
  });
  link.on("waiting", ({ waiting, other_kind }) => {
    const open = () => location.assign(addressOf(other_kind, waiting));
    toast(`Another game of yours has begun: game ${waiting}.`, { actions: { Open: open, Later() {} } });
  });
  link.on("declined", ({ by }) => toast(`${by} declines your challenge.`));
  link.connect();
}

function reminder({ other_game, other_players, news, other_result, clock_runs, return_within_ms }) {
  const game = `Game ${other_game} (${other_players.join(" - ")})`;
  if (news === "finished") return `${game} has ended: ${resultText(other_result.result, other_result.reason)}.`;
  if (news === "turn") return `${game}: it is your turn${clock_runs ? ", and your clock runs" : ""}.`;
  const left = counted(Math.ceil(return_within_ms / 1000), "second");
  return `${game}: return within ${left}, or your opponent can claim the win.`;
}

/**
 * For a page that shows one game, which its address names. `show` gets that game at each connection, and null if
 * there is none.
 */
export function openGamePage(kind, show) {
  const named = new URLSearchParams(location.search).get("game");
  link.game = named === null ? null : Number(/^\d{1,15}$/.test(named) ? named : 0);
  link.on("greeting", (greeting) => {
    if (greeting.game && greeting.kind !== kind) return leaveOtherKind(greeting);
    const problem = reasonOf(greeting) || (greeting.warning && reasonOf({ error: greeting.warning }));
    if (problem && !greeting.game) toast(problem, { refused: true });
    nameGame(kind, greeting.game ?? 0);
    show(greeting.game ? greeting : null);
  });
  link.on("gone", ({ set_aside, lines }) => {
    toast(set_aside ? `Game ${set_aside} is set aside.` : lines[0]);
    nameGame(kind, 0);
    show(null);
  });
  toastChallenges();
  openPage();
}

/** From now on a reload or a new connection comes back to this game. */
export function nameGame(kind, game) {
  link.game = game;
  history.replaceState(null, "", game ? addressOf(kind, game) : `/${kind}`);
}

function leaveOtherKind({ kind, game }) {
  if (link.game) return location.replace(addressOf(kind, game));
  link.game = 0;
  link.connect();
}

function toastChallenges() {
  link.on("challenge", ({ challenge: { id, from, terms, rematch_of } }) => {
    const actions = { Accept: () => attempt(`accept #${id}`), Decline: () => attempt(`decline #${id}`) };
    toast(`${from} ${rematch_of ? "offers a rematch" : "challenges you"}: ${terms}.`, { key: `from ${from}`, actions });
  });
  link.on("withdrawn", ({ by }) => dismiss(`from ${by}`));
}

function setUpHeader() {
  const menu = $("#menu");
  $(`nav a[href="${CSS.escape(location.pathname)}"]`)?.setAttribute("aria-current", "page");
  $("#theme").addEventListener("click", toggleTheme);
  addEventListener("click", (event) => {
    if (!event.target.closest("#menu summary")) menu.open = false;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") menu.open = false;
  });
}

function showUser(name) {
  if (user && name && user !== name) return location.reload(); // nothing of the last user's may stay on the page
  user = name ?? user;
  $("#user").textContent = name ?? "Menu";
  $("#welcome").hidden = Boolean(name);
  $("#page").hidden = $("#open-password").hidden = $("#log-out").hidden = !name;
  $("#line-state").replaceChildren();
  document.body.classList.remove("offline");
}

link.on("greeting", (greeting) => {
  if ($("#line-state").textContent) speak("Connected again.");
  showUser(greeting.user);
});
link.on("stranger", () => {
  const wasShown = !$("#welcome").hidden;
  showUser(null);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (!wasShown) $("#login input").focus();
});
link.on("shutdown", () => setText($("#line-state"), "The server has stopped. Your games are kept. Reconnecting…"));
link.on("logout", ({ lines }) => setText($("#login .problem"), lines[0]));
link.on("down", () => {
  document.body.classList.add("offline");
  if (!$("#line-state").textContent) setText($("#line-state"), "The connection is lost. Reconnecting…");
});
// The user may have logged in meanwhile, in another tab.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !$("#welcome").hidden) link.connect();
});
