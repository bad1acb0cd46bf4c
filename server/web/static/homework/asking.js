// The question before a change to a pack that cannot be undone. It names everyone whose homework the pack is.

import { quoted } from "../common/commands.js";
import { attempt, confirmed } from "../common/messages.js";
import { words } from "../words/packs.js";

/** `verb` is "remove" or "replace". */
export async function confirmedFor(verb, pack) {
  const { progress: people } = await attempt(`progress ${quoted(pack)}`);
  const [question, yes, detail] = ["Question", "Verb", "Detail"].map((part) => words.packs[verb + part]);
  return Boolean(people) && confirmed(question(pack), yes, detail(people));
}
