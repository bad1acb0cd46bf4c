// Blocking someone, and undoing that.

import { words } from "../words/common.js";
import { idWords } from "./commands.js";
import { attempt, confirmed, toast } from "./messages.js";

const { blocking: said } = words;

/** Resolves with whether they are blocked afterwards. */
export async function toggleBlock(id, isBlocked) {
  if (!isBlocked && !(await confirmed(said.question(id), said.block, said.detail))) return false;
  if ((await attempt(`${isBlocked ? "unblock" : "block"} ${idWords(id)}`)).error) return isBlocked;
  toast(isBlocked ? said.unblocked(id) : said.blocked(id));
  return !isBlocked;
}
