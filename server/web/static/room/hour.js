// The end of a lesson.

import { $, setText } from "../common/dom.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { tr, trn } from "../common/words.js";
import { nameOf, perform } from "../organising/requests.js";

/** Only the games that the question has named. @param {Wire.Named} people @param {Wire.Member[]} known */
export async function voidLeftovers(people, known) {
  const { games } = await attempt("list-leftovers", { people });
  if (!games) return;
  if (!games.length) return toast(tr("No game is unfinished, outside tournaments."));
  const names = new Map(known.map((person) => [person.id, nameOf(person)]));
  const boards = games.map(({ players }) => ({
    id: players.join(" – "),
    real_name: players.some((id) => names.get(id) !== id) && players.map((id) => names.get(id) ?? id).join(" – "),
  }));
  const question = trn("Void {count} unfinished game?", "Void {count} unfinished games?", { count: games.length });
  const detail = tr("They end, count for nothing, and cannot go on. Tournament games stay as they are.");
  if (await confirmed(question, tr("Void"), detail, boards))
    await perform("void-leftovers", { people, only: games.map(({ game }) => game) });
}

export async function endLesson(/** @type {string} */ group) {
  const all = isOrganiser ? tr("End the lesson for everyone?") : tr("End the lesson for all of your classes?");
  const question = group ? tr("End the lesson of {group}?", { group }) : all;
  const detail = tr("Their games wait for Resume all. Whoever came in by the class code is logged out.");
  if (!(await confirmed(question, tr("End lesson"), detail))) return;
  setText($("#paired"), "");
  await perform("end-lesson", { group: group || null });
}
