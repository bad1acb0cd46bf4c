// What the Sokoban page says.

import { counted, define } from "./catalogue.js";

const score = ({ turns, pushes }) => `${counted(turns, "turn")}, ${counted(pushes, "push", "pushes")}`;

export const words = define({
  sokoban: {
    map: "The map",
    controls: "Controls",
    keys: { w: "Up", a: "Left", s: "Down", d: "Right", u: "Undo", U: "Redo", r: "Reset" },
    aim: "Push every ball into a hole.",
    help: "Swipe, or use the arrow keys or W, A, S and D. U undoes, Shift+U redoes and R resets.",
    asText: "The map as text",
    invitation: "Choose a pack, and start.",
    whereabouts: ({ level, levels, pack }) => `Level ${level} of ${levels} in ${pack}`,
    score,
    best: (best) => `Best: ${score(best)}`,
    at: (place) => `At ${place.join(", ")}.`,
    inVain: {
      w: "Cannot move up.",
      a: "Cannot move left.",
      s: "Cannot move down.",
      d: "Cannot move right.",
      u: "Nothing to undo.",
      U: "Nothing to redo.",
    },
    wasReset: "Back at the start. Redo walks the same way again.",
    stuck: "A ball can no longer reach any hole. Undo, or reset.",
    cleared: (cleared) => `You cleared ${cleared.stage} in ${score(cleared)}.`,
    newBest: "That is a new best!",
    results: {
      solved: (pack) => `That was the last level of ${pack}. Congratulations!`,
      ended: () => "This game has ended. Start another when you like.",
    },
    choose: "Choose a level",
    pack: "Pack",
    packName: ({ name, levels }) => `${name} (${levels})`,
    level: "Level",
    first: "First",
    current: "Current",
    goOn: "Continue",
    noLevel: ({ name, levels }, level) => `${name} has levels 1 to ${levels}, and no level ${level}.`,
    leave: ({ pack, level }) => `End your game at level ${level} of ${pack}?`,
    leaveDetail: (level) => `A new one then starts at level ${level}. Your bests are kept.`,
    leaveVerb: "End it and start",
    unfinished: "Other unfinished games",
    bests: "My bests",
    noBests: "No level cleared yet.",
  },

  refusals: {
    "level-broken": ({ pack, level }) => `Level ${level} of ${pack} has a faulty map, and cannot be played.`,
  },
});
