// A tournament's news in the header of any page. A banner stays only for as long as what it says holds.

import { addressOf, tournamentAddress } from "../common/addresses.js";
import { short } from "../common/format.js";
import { link } from "../common/link.js";
import { dismiss, toast } from "../common/messages.js";
import { user } from "../common/shell.js";
import { tr } from "../common/words.js";

/** The others get a banner, since they say why no game is coming. */
const PASSING = ["round-over", "finished"];
/** A tournament may last for weeks. Only the banners that block it come back in a new tab once they were put off. */
const BLOCKING = ["nobody-came", "pairing-failed"];

/** What to do when each banner no longer holds, by its key. @type {Map<string, () => void>} */
const raised = new Map();
/** The games that the header has been told of as they began. */
const announced = new Set();

const isOnShow = (/** @type {number} */ number) =>
  new URLSearchParams(location.search).get("number") === String(number);

/**
 * @typedef {{ key: string, text: string, address: string, storage: Storage, call?: string, topic?: string,
 *   isQuiet: boolean }} Banner
 */

/** @param {Wire.PlayingIn} playing @returns {Banner} */
const gameBanner = ({ tournament, name, own_game: game }) => ({
  key: `game ${game}`,
  text: tr("Your game in {name} has begun.", { name: short(name, 32) }),
  address: addressOf("chess", game),
  storage: sessionStorage,
  call: tr("Your game has begun"),
  topic: "clock",
  isQuiet: isOnShow(tournament) || game === link.game || announced.has(game),
});

/** @param {Wire.TournamentNotice} notice @returns {Banner} */
const noticeBanner = ({ tournament, news, text }) => ({
  key: `tournament ${tournament} ${text}`,
  text,
  address: tournamentAddress(tournament),
  storage: BLOCKING.includes(news) ? sessionStorage : localStorage,
  isQuiet: isOnShow(tournament),
});

/** @param {Banner} banner */
function raise({ key, text, address, storage, call, topic, isQuiet }) {
  const mark = `later ${user} ${key}`;
  const putOff = () => storage.setItem(mark, "yes");
  function open() {
    if (storage === localStorage) putOff();
    location.assign(address);
  }
  const isWanted = !isQuiet && !storage.getItem(mark);
  const shown = isWanted ? toast(text, { key, call, topic, putOff, actions: { [tr("Open")]: open } }) : null;
  raised.set(key, () => {
    storage.removeItem(mark);
    if (shown?.isConnected) dismiss(key); // or else the key is by now that of other news of the game
  });
}

/** @param {Wire.OwnTournaments} own */
function showOnly({ playing_in: playingIn, notices }) {
  const banners = [...playingIn.filter((each) => each.own_game).map(gameBanner), ...notices.map(noticeBanner)];
  for (const [key, drop] of raised) if (!banners.some((each) => each.key === key) && raised.delete(key)) drop();
  for (const banner of banners) if (!raised.has(banner.key)) raise(banner);
}

export function listen() {
  link.follow("my-tournaments", {}, showOnly);
  link.on("waiting", ({ waiting }) => announced.add(waiting));
  link.on("tournament", ({ tournament, news, text }) => {
    if (isOnShow(tournament) ? news === "withdrawn" : PASSING.includes(news)) toast(text);
  });
}
