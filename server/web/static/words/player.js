// What a player's page says.

import "./games.js";
import { COLOURS, counted, dayOf, define, signed, until } from "./catalogue.js";

export const words = define({
  player: {
    online: "online",
    away: "away",
    bot: "bot",
    organiser: "organiser",
    muted: (muted) => `muted${until(muted)}`,
    suspended: (suspended) => `suspended${until(suspended)}`,
    rating: "Rating",
    provisional: "Provisional rating",
    won: "Won",
    drawn: "Drawn",
    lost: "Lost",
    history: "Rating over time",
    latest: (count) => `Rating over the last ${counted(count, "rated game")}`,
    chart: (first, last, count) => `From ${first} to ${last} in ${counted(count, "rated game")}.`,
    point: ({ game, at_ms: atMs, before, after }) =>
      `Game ${game}, ${dayOf(atMs)}: ${after} (${signed(after - before)})`,
    unrated: "No rated game yet.",
    games: "Games against others",
    noGames: "None yet.",
    as: (colour) => `As ${COLOURS[colour]}`,
    unfinished: "Unfinished",
    challenge: "Challenge",
    edit: "Edit",
    blocked: "People you have blocked",
  },
});
