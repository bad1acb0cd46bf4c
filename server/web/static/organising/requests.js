// An organiser's requests, whose replies say what was done.

import { isolated } from "../common/bidi.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { toast } from "../common/messages.js";

/** @typedef {import("../common/messages.js").Person} Person */
/** @typedef {{ [K in keyof Wire.Replies]: Wire.Replies[K] extends Wire.Summary ? K : never }[keyof Wire.Replies]} Name */

export const nameOf = (/** @type {Person} */ person) => person.real_name ?? person.id;

/** @param {Person[]} people @returns {Wire.Named} */
export const named = (people) => ({ ids: people.map(({ id }) => id) });

/** Shows what was done, or returns why it was not, for a form to show. @param {Wire.Answer<Wire.Summary>} answer */
export function problemIn(answer) {
  if (!answer.error) toast(answer.summary);
  return isolated(reasonOf(answer));
}

/** For a form's `submit`. @template {Name} K @param {K} name @param {Wire.Requests[K]} fields */
export const submit = async (name, fields) => problemIn(await link.request(name, fields));

/** For a button. Resolves with whether it was done. @template {Name} K @param {K} name @param {Wire.Requests[K]} fields */
export async function perform(name, fields) {
  const problem = await submit(name, fields);
  if (problem) toast(problem, { refused: true });
  return !problem;
}
