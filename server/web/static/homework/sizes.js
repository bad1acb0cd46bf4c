// How large a pack is, in words.

import { trn } from "../common/words.js";

/** @param {number} count @param {string} kind */
export function exercises(count, kind) {
  if (kind === "puzzle") return trn("{count} puzzle", "{count} puzzles", { count });
  if (kind === "sokoban") return trn("{count} Sokoban level", "{count} Sokoban levels", { count });
  return trn("{count} exercise", "{count} exercises", { count });
}
