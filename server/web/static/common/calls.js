// What calls for the user from outside the page's own game: challenges, their other games, announcements and reports.

import { challengeText, endingText, words } from "../words/common.js";
import { addressOf, packAddress } from "./addresses.js";
import { link } from "./link.js";
import { attempt, dismiss, inform, toast } from "./messages.js";

const { common, shell } = words;

/** The ids of the challenges that are on show. */
const shown = new Set();
let user = null;

// A challenge that was put off stays so on the tab's next page too. The home page still lists it.
const putOff = (id) => sessionStorage.setItem(`later ${id}`, "yes");
const isPutOff = (id) => sessionStorage.getItem(`later ${id}`);

/** `front` is the game that the page shows. */
function showChallenge(challenge, front) {
  const { id, from, rematch_of: rematchOf } = challenge;
  // A game's own page shows its rematch beside the board.
  if (shown.has(id) || isPutOff(id) || (rematchOf && rematchOf === front)) return;
  shown.add(id);
  const answer = (verb) => async () => {
    const { error } = await attempt(`${verb} #${id}`);
    shown.delete(id);
    if (error && error.code !== "stale") await link.ask("lobby"); // it may still be open
  };
  toast(shell[rematchOf ? "rematch" : "challenge"](from, challengeText(challenge)), {
    key: `challenge ${id}`,
    call: shell.challengeCall,
    topic: "challenge",
    actions: { [common.accept]: answer("accept"), [common.decline]: answer("decline") },
    putOff: () => putOff(id),
  });
}

function dropChallenge(id) {
  shown.delete(id);
  dismiss(`challenge ${id}`);
}

function showOnly({ challenges, challenges_after: hasMore, game }) {
  if (!challenges) return;
  for (const id of shown) if (!hasMore && !challenges.some((each) => each.id === id)) dropChallenge(id);
  for (const challenge of challenges) showChallenge(challenge, game);
}

function callTo(kind, game, text, options) {
  const open = () => location.assign(addressOf(kind, game));
  toast(text, { key: `game ${game}`, actions: { [common.open]: open }, ...options });
}

function remind(event) {
  const { other_game: number, other_kind: kind, other_players: players, news } = event;
  const game = shell.otherGame(number, players.find((name) => name !== user) ?? user);
  if (news === "finished") {
    toast(shell.otherEnded(game, endingText(event.other_result)), { key: `game ${number}` });
  } else if (news === "turn") {
    const options = { call: shell.otherTurnCall(number), topic: event.clock_runs ? "clock" : "news" };
    callTo(kind, number, shell.otherTurn(game, event.clock_runs), options);
  } else if (news === "missed") {
    const text = shell.missed(game, Math.ceil(event.return_within_ms / 1000));
    callTo(kind, number, text, { call: shell.missedCall(number), topic: "clock" });
  } else if (news === "resumed") {
    callTo(kind, number, shell.resumed(game), { call: shell.missedCall(number), topic: "clock" });
  } else if (news === "awaited") {
    callTo(kind, number, shell.awaited(number, event.opponent), { call: shell.awaitedCall(event.opponent) });
  }
}

/** A long one would not fit the header, so it opens in a dialog when the user has a moment. */
function announce({ announcement: { by, text } }) {
  const read = () => inform(shell.announcementCall(by), text);
  const options = { key: `announcement ${text}`, call: shell.announcementCall(by), topic: "announcement" };
  toast(common.said(by, text), { ...options, actions: { [shell.read]: read } });
}

/** The last line of each game, but for the one whose talk is on this page. */
function showMissedTalk({ talk }) {
  for (const [game, { name, text }] of new Map(talk.map((line) => [line.game, line]))) {
    const options = { key: `talk ${game}`, call: shell.missedTalkCall };
    if (game !== link.game) callTo("chess", game, shell.missedTalk(game, common.said(name, text)), options);
  }
}

function showReport({ report: { game, by, text } }) {
  callTo("chess", game, shell.report(by, game, text), { key: `report ${game}`, call: shell.reportCall });
}

function showHomework({ assigned: { pack, kind } }) {
  const open = () => location.assign(packAddress({ pack, pack_kind: kind }));
  toast(shell.homework(pack), { call: shell.homeworkCall, actions: { [common.open]: open } });
}

const tournamentCalls = () => import("../tournaments/calls.js");

export function listenForCalls() {
  link.on("greeting", (greeting) => {
    user = greeting.user;
    showOnly({ ...greeting, game: greeting.front?.game });
    if (greeting.playing_in) tournamentCalls().then((calls) => calls.callToBoards(greeting.playing_in));
    for (const each of greeting.deserted ?? []) tournamentCalls().then((calls) => calls.tellNews(each));
  });
  link.on("reply", (reply) => reply.sent && showOnly(reply)); // not for the later pages of a long list
  link.on("challenge", ({ challenge }) => {
    showChallenge(challenge, link.game);
    if (shown.size > 1) link.ask("lobby"); // it may have replaced one from the same sender
  });
  link.on("withdrawn", ({ id }) => dropChallenge(id));
  link.on("declined", ({ by }) => toast(shell.declined(by)));
  link.on("start", ({ kind, game, follows }) => {
    // The puzzle page goes there by itself, once it has shown how the last puzzle ended.
    if (!(follows && kind === "puzzle")) location.assign(addressOf(kind, game));
  });
  link.on("waiting", ({ waiting: game, other_kind: kind, other_tournament: event }) =>
    callTo(kind, game, event ? shell.begunIn(game, event) : shell.begun(game), {
      call: shell.begunCall,
      topic: "clock",
    }),
  );
  link.on("elsewhere", remind);
  link.on("announcement", announce);
  link.on("missed-talk", showMissedTalk);
  link.on("report", showReport);
  link.on("homework", showHomework);
  link.on("tournament", async (event) => (await tournamentCalls()).tellNews(event));
}
