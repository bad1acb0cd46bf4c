// What the race's page says.

import { counted, define } from "./catalogue.js";

export const words = define({
  race: {
    title: "Car race",
    about: "In each round every car draws 0 to 9, and advances on 4 or more. The cars furthest ahead win.",
    cars: "Cars: up to 5 letters each, with commas between",
    carsHint: "pobi, woni, jun",
    noCars: "Name at least one car.",
    rounds: "Rounds",
    start: "Start the race",
    skip: "Skip to the finish",
    again: "Watch again",
    round: (round, rounds) => `Round ${round} of ${rounds}`,
    after: (rounds) => `After ${counted(rounds, "round")}`,
    winners: (names) => `${names.length > 1 ? "Winners" : "Winner"}: ${names.join(", ")}`,
    noWinner: "No winner: no car left the start.",
    past: "My races",
    nonePast: "None yet. Each race is kept here, to watch again.",
  },

  refusals: {
    "car-name-empty": "A name is empty. Put one comma between names.",
    "car-name-characters": ({ name }) => `“${name}” is not just letters and digits. Commas go between names.`,
    "car-name-length": ({ name, most }) => `“${name}” is too long: a name has at most ${most} characters.`,
    "car-name-twice": ({ name }) => `Two cars are called “${name}”.`,
    "too-many-cars": ({ most }) => `A race has at most ${most} cars.`,
    rounds: ({ most }) => `A race has 1 to ${most} rounds.`,
  },
});
