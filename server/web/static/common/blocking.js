// Blocking someone, and undoing that.

import { short } from "./format.js";
import { attempt, confirmed, toast } from "./messages.js";
import { tr } from "./words.js";

/** Resolves with whether they are blocked afterwards. @param {string} id @param {boolean} isBlocked */
export async function toggleBlock(id, isBlocked) {
  const name = short(id);
  const detail = tr("You get no talk and no challenge from them. A teacher or organiser can still pair you.");
  if (!isBlocked && !(await confirmed(tr("Block {name}?", { name }), tr("Block"), detail))) return false;
  if ((await attempt("block", { id, blocked: !isBlocked })).error) return isBlocked;
  toast(isBlocked ? tr("{name} is no longer blocked.", { name }) : tr("{name} is blocked.", { name }));
  return !isBlocked;
}
