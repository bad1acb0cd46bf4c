// The questions before a change to a pack that cannot be undone. They name the user's pupils whose homework it is.

import { attempt, confirmed } from "../common/messages.js";
import { tr } from "../common/words.js";

export async function mayRemove(/** @type {string} */ pack) {
  const { progress: people } = await attempt("read-progress", { pack });
  const detail = people?.length
    ? tr("Games and progress are kept. It will no longer be homework for:")
    : tr("It is nobody's homework. Games and progress are kept.");
  return Boolean(people) && confirmed(tr("Remove the pack {pack}?", { pack }), tr("Remove"), detail, people);
}

export async function mayReplace(/** @type {Wire.ManagedPack} */ { pack, set_by_others: isSetByOthers }) {
  const { progress: people } = await attempt("read-progress", { pack });
  const details = [
    isSetByOthers && tr("A colleague has set it as homework, and their pupils get the new one too."),
    people?.length &&
      tr("Pupils go on in the new one, and their work on any exercise that stays is kept. It stays homework for:"),
  ];
  const detail =
    details.filter(Boolean).join(" ") || tr("It is nobody's homework. What it holds now cannot be brought back.");
  return Boolean(people) && confirmed(tr("Replace the pack {pack}?", { pack }), tr("Replace"), detail, people);
}
