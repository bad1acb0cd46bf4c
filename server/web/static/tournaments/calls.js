// A tournament's news in the header of any page. It is fetched only when there is some.

import { addressOf, tournamentAddress } from "../common/addresses.js";
import { link } from "../common/link.js";
import { toast } from "../common/messages.js";
import { words } from "../words/tournaments.js";

const { common, tournaments: said } = words;
/** These stay until they are answered, since they say why no game is coming. */
const LASTING = ["bye", "withdrawn", "pairing-failed", "nobody-came", "dropped-out"];

const opening = (address) => ({ [common.open]: () => location.assign(address) });
const isOnShow = (number) => new URLSearchParams(location.search).get("number") === String(number);

export function tellNews(event) {
  const { tournament: number, news } = event;
  const text = said.news[news]?.(event);
  if (!text || (isOnShow(number) && news !== "withdrawn")) return;
  const actions = LASTING.includes(news) && !isOnShow(number) ? opening(tournamentAddress(number)) : {};
  toast(text, { key: `tournament ${number}`, actions });
}

/** For one who has connected while a game waits for them. */
export function callToBoards(playingIn) {
  for (const { tournament: number, name, own_game: game } of playingIn) {
    if (!game || game === link.game || isOnShow(number) || sessionStorage.getItem(`later game ${game}`)) continue;
    const actions = opening(addressOf("chess", game));
    const putOff = () => sessionStorage.setItem(`later game ${game}`, "yes"); // a game may last for weeks
    toast(said.yourGame(name), { key: `game ${game}`, call: said.yourGameCall, topic: "clock", actions, putOff });
  }
}
