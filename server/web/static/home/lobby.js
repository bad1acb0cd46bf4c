// Challenges and seeks, both the user's and other people's.

import { $, button } from "../common/dom.js";
import { link } from "../common/link.js";
import { row } from "../common/lists.js";
import { attempt, speak } from "../common/messages.js";
import { challengeText, termsText } from "../words/common.js";
import { words } from "../words/home.js";
import { PagedList } from "./paged.js";

const PACES = {
  "1+0": "bullet",
  "3+2": "blitz",
  "5+3": "blitz",
  "10+0": "rapid",
  "15+10": "rapid",
  "30+0": "classical",
};

const { common, home } = words;

const challenges = new PagedList($("#challenges"), "", challengeRow, refreshLobby);
const seeks = new PagedList($("#seeks"), "", seekRow, refreshLobby);

export async function refreshLobby() {
  const reply = await link.ask("lobby");
  if (reply.error) return;
  // The user's own come first, so that other people's cannot bury them.
  const sent = reply.sent.map((each) => ({ ...each, sent: true }));
  await Promise.all([showPages(challenges, "challenges", reply, sent), showPages(seeks, "seeks", reply, [])]);
}

async function showPages(list, what, reply, own) {
  const pageOf = (each) => ({ items: each[what], after: each[`${what}_after`] });
  const first = { ...pageOf(reply), items: [...own, ...reply[what]] };
  await list.showFrom(first, async (after) => pageOf(await link.ask(`${what} after ${after}`)));
  $(`#${what}`).hidden = !first.items.length && !first.after;
}

/** After the user has sent a challenge or a seek. */
export async function showSent(text) {
  speak(text);
  await refreshLobby();
  $("#challenges").scrollIntoView({ block: "nearest" });
}

function challengeRow(challenge) {
  const { id, from, to, rematch_of: rematchOf, sent } = challenge;
  if (sent) {
    const cancel = answer(common.cancel, `cancel #${id}`);
    const terms = [termsText(challenge), challenge.colour && words.terms.youPlay(challenge.colour)];
    return row(to ? home.youChallenge(to) : home.youSeek, terms.filter(Boolean).join(", "), null, cancel);
  }
  const answers = [answer(common.accept, `accept #${id}`, "primary"), answer(common.decline, `decline #${id}`)];
  return row(
    rematchOf ? home.offersRematch(from) : home.challengesYou(from),
    challengeText(challenge),
    null,
    ...answers,
  );
}

function seekRow(seek) {
  return row(home.seeks(seek.from), challengeText(seek), null, answer(home.play, `accept #${seek.id}`, "primary"));
}

function answer(label, line, look = "") {
  return button(label, () => attempt(line).then(refreshLobby), { class: `small ${look}` });
}

async function seek(time) {
  const reply = await attempt(`seek ${time} ${$("#seek-rated").checked ? "rated" : ""}`);
  if (!reply.error && !reply.game) await showSent(home.youSeek);
}

for (const [time, name] of Object.entries(PACES)) {
  const pace = home.paces[name];
  $("#seek-times").append(button(time, () => seek(time), { "data-pace": pace, "aria-label": home.seek(time, pace) }));
}
for (const name of ["challenge", "declined", "withdrawn"]) link.on(name, refreshLobby);
