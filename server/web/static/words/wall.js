// What a wall of boards says.

import { define } from "./catalogue.js";

export const words = define({
  wall: {
    fullScreen: "Full screen",
    empty: "No game is running. Each board appears here as its game begins.",
    more: "More games are unfinished than are shown here.",
    pauses: { organiser: "Paused", restart: "Waiting", storage: "Waiting" },
  },
});
