// Challenges and seeks, both the user's and other people's.

import { $, button } from "../common/dom.js";
import { link } from "../common/link.js";
import { List, row } from "../common/lists.js";
import { attempt, speak } from "../common/messages.js";

const TIMES = {
  "1+0": "Bullet",
  "3+2": "Blitz",
  "5+3": "Blitz",
  "10+0": "Rapid",
  "15+10": "Rapid",
  "30+0": "Classical",
};

const challenges = new List($("#challenges"), "", challengeRow);
const seeks = new List($("#seeks"), "", ({ id, from, terms }) =>
  row(`${from} seeks a game`, terms, null, answer("Play", `accept #${id}`, "primary")),
);

export async function refreshLobby() {
  const reply = await link.ask("lobby");
  if (reply.error) return;
  const open = [...reply.challenges, ...reply.sent.map((each) => ({ ...each, sent: true }))];
  challenges.show(open);
  seeks.show(reply.seeks);
  $("#challenges").hidden = !open.length;
  $("#seeks").hidden = !reply.seeks.length;
  document.title = reply.challenges.length ? "You are challenged · Adjourn" : "Adjourn";
}

function challengeRow({ id, from, to, terms, rematch_of: rematchOf, sent }) {
  if (sent) return row(to ? `You challenge ${to}` : "You seek a game", terms, null, answer("Cancel", `cancel #${id}`));
  const heading = `${from} ${rematchOf ? "offers a rematch" : "challenges you"}`;
  return row(heading, terms, null, answer("Accept", `accept #${id}`, "primary"), answer("Decline", `decline #${id}`));
}

function answer(label, line, look = "") {
  return button(label, () => attempt(line).then(refreshLobby), { class: `small ${look}` });
}

async function seek(time) {
  const reply = await attempt(`seek ${time} ${$("#seek-rated").checked ? "rated" : ""}`);
  if (!reply.error) speak(`You seek a game of ${time}.`);
  await refreshLobby();
}

for (const [time, pace] of Object.entries(TIMES)) {
  $("#seek-times").append(button(time, () => seek(time), { "data-pace": pace, "aria-label": `Seek ${time}, ${pace}` }));
}
link.on("challenge", ({ challenge }) => speak(`${challenge.from} challenges you: ${challenge.terms}.`));
for (const name of ["challenge", "declined", "withdrawn"]) link.on(name, refreshLobby);
