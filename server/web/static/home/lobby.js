// Challenges and seeks, both the user's and other people's.

import { addressOf } from "../common/addresses.js";
import { $, button } from "../common/dom.js";
import { FeedList, row } from "../common/lists.js";
import { attempt, speak } from "../common/messages.js";
import { user } from "../common/shell.js";
import { termsIn } from "../common/terms.js";
import { tr } from "../common/words.js";

const PACES = [
  ["1", "0", tr("Bullet")],
  ["3", "2", tr("Blitz")],
  ["5", "3", tr("Blitz")],
  ["10", "0", tr("Rapid")],
  ["15", "10", tr("Rapid")],
  ["30", "0", tr("Classical")],
];

/** The id of what the user has just sent, until the list has shown it. */
let justSent = "";

/** @type {FeedList<"list-challenges", Wire.Invitation>} */
export const challenges = new FeedList($("#challenges"), "", challengeRow, "list-challenges", {
  itemsOf: ({ sent, challenges }) => [...sent, ...challenges], // so that other people's cannot bury the user's own
  nextOf: ({ challenges_after: after }) => after && { after },
  drawn() {
    $("#challenges").hidden = !challenges.items.length;
    scrollToSent();
  },
}).follow({});

export const seeks = new FeedList($("#seeks"), "", seekRow, "list-seeks", {
  itemsOf: ({ seeks }) => seeks,
  nextOf: ({ seeks_after: after }) => after && { after },
  drawn(first) {
    $("#seeks").hidden = !seeks.items.length && !first.seeks_after;
  },
}).follow({});

export function showSent(/** @type {Wire.Invitation} */ sent) {
  speak(ownHeading(sent));
  justSent = sent.id;
  scrollToSent();
}

function scrollToSent() {
  if (!challenges.items.some(({ id }) => id === justSent)) return;
  justSent = "";
  $("#challenges").scrollIntoView({ block: "nearest" });
}

const ownHeading = (/** @type {Wire.Invitation} */ { to }) =>
  to ? tr("You challenge {name}", { name: to }) : tr("You seek a game");

function challengeRow(/** @type {Wire.Invitation} */ challenge) {
  const { id, from: name, brief } = challenge;
  /** @param {string} label @param {"cancel-challenge" | "decline-challenge"} request */
  const closing = (label, request) => button(label, () => attempt(request, { id }), { class: "small" });
  if (name === user) return row(ownHeading(challenge), brief, null, closing(tr("Cancel"), "cancel-challenge"));
  const heading = challenge.rematch_of
    ? tr("{name} offers a rematch", { name })
    : tr("{name} challenges you", { name });
  return row(heading, brief, null, accepting(tr("Accept"), id), closing(tr("Decline"), "decline-challenge"));
}

function seekRow(/** @type {Wire.Invitation} */ { id, from: name, brief }) {
  return row(tr("{name} seeks a game", { name }), brief, null, accepting(tr("Play"), id));
}

/** @param {string} label @param {string} id */
function accepting(label, id) {
  async function accept() {
    const reply = await attempt("accept-challenge", { id });
    if (!reply.error) location.assign(addressOf(reply.kind, reply.game));
  }
  return button(label, accept, { class: "small primary" });
}

for (const [minutes, added, pace] of PACES) {
  const time = `${minutes}+${added}`;
  async function seek() {
    const reply = await attempt("seek", { terms: termsIn({ minutes, added, rated: $("#seek-rated").checked }) });
    if ("posted" in reply) showSent(reply.posted);
    else if (!reply.error) location.assign(addressOf(reply.kind, reply.game));
  }
  const label = tr("Seek {time}, {pace}", { time, pace });
  $("#seek-times").append(button(time, seek, { "data-pace": pace, "aria-label": label }));
}
