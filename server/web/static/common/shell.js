// What every page does: show who is logged in and how the line stands, and keep to the game that its address names.

import { adoptTypedPassword, reportTypedPassword, setUpAccount } from "./account.js";
import { noteActivity } from "./activity.js";
import { addressOf } from "./addresses.js";
import { listenForCalls } from "./calls.js";
import { $, isWithin, onClick, setText } from "./dom.js";
import { reasonOf, short } from "./format.js";
import { chooseBeforeLogin, offerLanguages, switchAtRest, switchTo, takeEarlierChoice } from "./language.js";
import { link } from "./link.js";
import { attempt, speak, toast } from "./messages.js";
import { isSimpleHome, noteSimple } from "./simple.js";
import { toggleTheme } from "./theme.js";
import { tr } from "./words.js";

/** @type {string} */
export let user = null;
export let isOrganiser = false;
/** An organiser or a teacher. What a teacher may do to whom is for the server to say. */
export let isStaff = false;

/** Call this last, once the page has its listeners. */
export function openPage() {
  listenForCalls();
  noteActivity();
  link.on("greeting", heedShow);
  link.on("show", heedShow);
  link.follow("read-home", {}, (home) => (isWrongHome(home) ? location.replace("/") : noteSimple(home.simple)));
  setUpPage();
}

/** @type {Promise<typeof import("../demo/summons.js")>} */
let summons = null;

/** @param {Wire.Greeting | Wire.OnShow} heard */
async function heedShow(heard) {
  if (heard.on_show) summons ??= import("../demo/summons.js");
  await adopting;
  (await summons)?.summon(heard);
}

/** The server picks the page at `/` by the cookie, which a login or a teacher's switch can outdate. */
const isWrongHome = (/** @type {Wire.OwnHome} */ { simple }) => location.pathname === "/" && simple !== isSimpleHome;
link.isMisplaced = isWrongHome;

/** The same for a page that a whole class looks at. Nothing that is meant for its user shows on it, or leads away. */
export function openScreen() {
  link.on("greeting", () => $("#page").append($("#line-state"))); // the header is not part of the full screen
  $("#full-screen").hidden = !document.fullscreenEnabled;
  onClick("#full-screen", () => $("#page").requestFullscreen()); /* optional */
  link.isScreen = true;
  link.on("stranger", () => document.fullscreenElement && document.exitFullscreen()); /* optional */
  setUpPage();
}

function setUpPage() {
  setUpAccount();
  setUpHeader();
  onClick("[data-close]", ({ target }) => target.closest("dialog").close());
  link.connect();
}

/**
 * For a page that shows one game, which its address names. `show` gets that game at each connection, and null if
 * there is none.
 * @template Front @param {string} kind @param {(front: Front) => unknown} show
 */
export function openGamePage(kind, show) {
  const named = new URLSearchParams(location.search).get("game") || null;
  let misnamed =
    named &&
    !/^\d{1,15}$/.test(named) &&
    tr("The address names no game: “{text}” is not a game's number.", { text: short(named) });
  link.game = named ? (misnamed ? 0 : Number(named)) : null;
  link.kind = kind;
  link.on("greeting", ({ front, problem: error }) => {
    if (front && front.kind !== kind) return location.replace(addressOf(front.kind, front.game));
    const problem = misnamed || reasonOf({ error });
    misnamed = null;
    if (problem && !front) toast(problem, { refused: true });
    nameGame(kind, front?.game ?? 0);
    show(/** @type {Front} */ (front));
  });
  link.on("gone", ({ set_aside: game }) => {
    toast(
      game ? tr("Game {game} is set aside. It waits among your games.", { game }) : tr("That game is no longer there."),
    );
    nameGame(kind, 0);
    show(null);
  });
  openPage();
}

/** From now on a reload or a new connection comes back to this game. @param {string} kind @param {number} game */
export function nameGame(kind, game) {
  link.game = game;
  history.replaceState(history.state, "", game ? addressOf(kind, game) : `/${kind}`);
}

function setUpHeader() {
  const menu = $("#menu");
  $(`nav a[href="${CSS.escape(location.pathname)}"]`)?.setAttribute("aria-current", "page");
  $("#theme").addEventListener("click", toggleTheme);
  offerLanguages(async (code) => ($("#welcome").hidden ? switchTo(await keep(code)) : chooseBeforeLogin(code)));
  addEventListener("click", (event) => {
    if (!isWithin(event, "#menu summary")) menu.open = false;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") menu.open = false;
  });
}

/** Returns the id's language, which stays as it was if that fails. @param {string} code */
const keep = async (code) => (await attempt("set-language", { code })).language ?? document.documentElement.lang;

function showUser(/** @type {string} */ name) {
  user = name ?? user;
  $("#user").textContent = name ?? tr("Menu");
  $("#welcome").hidden = Boolean(name);
  for (const each of document.querySelectorAll("#page, #toasts, #menu a, #open-password, #log-out"))
    each.toggleAttribute("hidden", !name);
  $("#to-room").hidden = !(name && isStaff);
  $("#line-state").replaceChildren();
  document.body.classList.remove("offline");
}

/** A greeting waits for an earlier one's question about the password, which a reload would lose. @type {Promise<unknown>} */
let adopting = null;

link.on("greeting", async (greeting) => {
  if ($("#line-state").textContent) speak(tr("Connected again."));
  isOrganiser = greeting.role === "organiser";
  isStaff = isOrganiser || greeting.role === "teacher";
  const isAnother = user && user !== greeting.user;
  const isMisplaced = isWrongHome(greeting);
  noteSimple(greeting.simple);
  if (!(isAnother || isMisplaced)) showUser(greeting.user);
  const chosen = takeEarlierChoice();
  adopting = Promise.all([adopting, adoptTypedPassword(greeting.user)]);
  const [language] = await Promise.all([chosen && !greeting.has_language ? keep(chosen) : greeting.language, adopting]);
  if (isMisplaced) return location.replace("/");
  if (isAnother) return location.reload(); // nothing of the last user's may stay on the page
  if (!switchAtRest(language)) reportTypedPassword();
});
link.on("language", ({ language }) => Promise.resolve(adopting).then(() => switchAtRest(language)));
link.on("stranger", () => {
  const wasShown = !$("#welcome").hidden;
  showUser(null);
  noteSimple(false);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (!wasShown) $($("#login input").value ? "#login [name=password]" : "#login input").focus();
});
link.on("shutdown", () => setText($("#line-state"), tr("The server has stopped. Your games are kept. Reconnecting…")));
link.on("down", () => {
  document.body.classList.add("offline");
  if (!$("#line-state").textContent) setText($("#line-state"), tr("The connection is lost. Reconnecting…"));
});
// The user may have logged in meanwhile, in another tab.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !$("#welcome").hidden) link.connect();
});
