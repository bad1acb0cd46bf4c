"""The core by itself, with no console: authority, reading and presence."""

import asyncio
import threading

import pytest

from server.games.actions import Flag, Offer, Play, Propose, Resign
from server.games.chess.base import MOVE
from server.games.chess.game import ChessGame
from server.games.chess.match import ChessMatch
from server.games.match.results import Ending
from server.games.match.state import Pause
from server.games.refusal import Code, Refusal
from server.play.events import GameStarted, SetAside, Stepped
from server.play.live.playtime import GAP_MS
from server.play.people.accounts import read_user
from server.play.reasons import Reason
from tests.play.sinks import Heard
from tests.support.lines import PATIENCE_S, eventually


@pytest.fixture
async def app(start_local, time):
    return (await start_local(time=time)).app


async def log_in(app, name, sink=None):
    account, _ = await app.accounts.find_or_add(read_user(name), "")
    return app.presence.arrive(account, "", Heard() if sink is None else sink).owner


async def begin(app, white, black, terms=""):
    challenge = await app.lobby.challenge(white, black.user, ChessMatch.read_terms(f"white {terms}"))
    return await app.lobby.accept(black, challenge)


async def play(app, game, players, moves):
    for ply, move in enumerate(moves.split()):
        stepped = await app.games.act(players[ply % 2], game, Play(MOVE, move))
    return stepped


async def why_not(call):
    with pytest.raises(Refusal) as refused:
        await call
    return refused.value.reason


def fen_of(game):
    return game.fen("").views


async def test_one_actor_plays_several_games_at_once_and_needs_to_watch_none(app):
    ann, bob, cy = await log_in(app, "ann", heard := Heard()), await log_in(app, "bob"), await log_in(app, "cy")
    first, second = await begin(app, ann, bob, "5+0"), await begin(app, cy, ann, "rated")
    assert [(event.game, event.side) for event in heard.of(GameStarted)] == [(first, 0)]
    mated, going = await asyncio.gather(
        play(app, second, (cy, ann), "f3 e5 g4 Qh4"), play(app, first, (ann, bob), "e4")
    )
    assert (mated.result.winner, mated.result.ending, mated.rating_changes[1].before) == (1, "checkmate", 1500)
    assert (going.game.number, going.game.step, going.step, going.match.turn) == (first, 1, "e2e4", 1)


async def test_authority_comes_from_the_seat(app):
    ann, bob, eve = [await log_in(app, name) for name in ("ann", "bob", "eve")]
    game = await begin(app, ann, bob, "5+0")
    solo = await app.starter.start(ann, ChessGame, ChessGame.prepare("", app.supplies["chess"]))
    await app.games.watch(eve, game, Heard(), attend=True)
    assert await why_not(app.games.act(eve, game, Resign())) == Reason.NO_SEAT.word
    assert await why_not(app.games.act(bob, game, Flag())) == Reason.NO_SEAT.word
    assert await why_not(app.games.act(ann, solo, Resign())) == Reason.SOLO_GAME.word
    assert await why_not(app.games.act(ann, game, Resign(), expect=1)) == Reason.MOVED_ON.word
    for call in (
        app.games.look(eve, solo),
        app.games.attend_briefly(eve, solo),
        app.games.act(eve, solo, Play(MOVE, "e4")),
    ):
        assert await why_not(call) == Reason.NO_SUCH_GAME.word
    assert (await app.games.act(await log_in(app, "bob"), game, Resign())).result.ending is Ending.RESIGNATION


async def test_only_the_one_who_is_challenged_can_answer_and_only_the_challenger_can_cancel(app):
    ann, bob, eve = [await log_in(app, name) for name in ("ann", "bob", "eve")]
    challenge = await app.lobby.find((await app.lobby.challenge(ann, bob.user, ChessMatch.read_terms(""))).id)
    for call in (app.lobby.accept(eve, challenge), app.lobby.decline(eve, challenge), app.lobby.cancel(bob, challenge)):
        assert await why_not(call) == Reason.CHALLENGE_GONE.word
    assert await app.lobby.received(bob) == [challenge]


async def test_an_adjourned_game_resumes_when_both_attend_and_not_when_they_look_or_watch(app):
    ann, bob = await log_in(app, "ann"), await log_in(app, "bob")
    game = await begin(app, ann, bob, "5+0")
    await play(app, game, (ann, bob), "e4 e5")
    for player in (ann, bob):
        await app.games.watch(player, game, heard := Heard(), attend=True)
    for player in (ann, bob):
        await app.games.act(player, game, Propose(Offer.ADJOURN))
    assert heard[-1] == SetAside(game)
    await app.games.watch(bob, game, Heard(), attend=True)
    await app.games.look(ann, game)
    await app.games.watch(ann, game, Heard())
    await app.games.attend_briefly(ann, game, only_on_the_clock=True)
    await app.referee.resume_if_due(app.live.get(game))
    assert (await app.games.snapshot(bob, game)).match.pause is Pause.ADJOURNED
    await app.games.attend_briefly(ann, game)
    assert (await app.games.snapshot(bob, game)).match.running_side == 0


async def test_a_move_that_waits_through_a_stall_of_the_server_is_not_charged_for_it(app, time):
    ann, bob = await log_in(app, "ann"), await log_in(app, "bob")
    game = await begin(app, ann, bob, "1+0")
    await play(app, game, (ann, bob), "e4 e5")
    time.advance(10)
    async with app.live.open(game).lock:
        time.advance(GAP_MS / 1000)
        moving = asyncio.create_task(app.games.act(ann, game, Play(MOVE, "Nf3"), arrived_ms=time.now_ms()))
        await asyncio.sleep(0)  # one turn of the loop, in which it gets in line
        time.advance(-GAP_MS / 1000)  # the next beat finds the stall, and cuts it out
    assert (await moving).step == "g1f3 @50000"


async def test_other_servers_are_told_that_the_next_clock_starts_at_the_commit(app, time, monkeypatch):
    time.restarted_ms = -3_600_000  # servers share play time, and the first of them started an hour ago
    ann, bob = await log_in(app, "ann"), await log_in(app, "bob")
    game = await begin(app, ann, bob, "1+0")
    await play(app, game, (ann, bob), "e4 e5")
    append = app.store.games.append

    def append_behind_a_slow_commit(step):
        stored = append(step)
        time.advance(20)
        return stored

    monkeypatch.setattr(app.store.games, "append", append_behind_a_slow_commit)
    time.advance(10)
    await app.games.act(ann, game, Play(MOVE, "Nf3"))
    await app.games.act(ann, game, Propose(Offer.DRAW))  # which starts no clock
    page = await app.store.games.steps_after(game, 2)
    assert list(page.steps) == [(3, "g1f3 @50000", 30_000), (4, "~offer 0 draw", 30_000)]


async def test_no_step_falls_between_a_snapshot_and_its_subscription(app):
    ann, bob, eve = [await log_in(app, name) for name in ("ann", "bob", "eve")]
    game = await begin(app, ann, bob, "capture")
    playing, watchers = asyncio.create_task(play(app, game, (ann, bob), "Nf3 Nf6 Ng1 Ng8 " * 10)), []
    while not playing.done():
        watchers.append((heard := Heard(), *await app.games.watch(eve, game, heard)))
        await asyncio.sleep(0)
    for heard, snapshot, _ in watchers:
        assert [event.game.step for event in heard.of(Stepped)] == list(range(snapshot.game.step + 1, 41))
    assert len({snapshot.game.step for _, snapshot, _ in watchers}) > 1


@pytest.mark.parametrize("reader", ["eve", "bob"])
async def test_a_reader_who_is_stuck_holds_up_no_move_and_sees_one_moment(app, reader):
    ann, bob, slow = [await log_in(app, name) for name in ("ann", "bob", reader)]
    game, looking, go_on = await begin(app, ann, bob), threading.Event(), threading.Event()

    def slowly(state):
        looking.set()
        assert go_on.wait(PATIENCE_S)
        return fen_of(state)

    look = asyncio.create_task(app.games.look(slow, game, slowly))
    await eventually(looking.is_set)
    await app.games.act(ann, game, Play(MOVE, "e4"))
    await app.games.look(ann, game)
    go_on.set()
    for snapshot, step in ((await look, 0), (await app.games.look(slow, game, fen_of), 1)):
        assert (snapshot.game.step, "4P3" in snapshot.views[0].fields()["fen"]) == (step, bool(step))


async def test_a_readers_copy_follows_takebacks_and_long_absences(app):
    ann, bob, eve = [await log_in(app, name) for name in ("ann", "bob", "eve")]
    game = await begin(app, ann, bob, "capture")
    await app.games.watch(eve, game, heard := Heard())
    for moves in ("e4 e5", "Nf3 Nf6 Ng1 Ng8 " * 5, "d4 d5"):
        await play(app, game, (ann, bob), moves + " a3")
        for player in (ann, bob):
            await app.games.act(player, game, Propose(Offer.TAKEBACK))
        [seen] = (await app.games.look(eve, game, fen_of)).views
        assert seen.fields()["fen"] == heard[-1].views[-1].fields()["fen"]


async def test_a_flag_that_the_rules_refuse_is_logged_and_does_not_stop_the_clock(app, time, monkeypatch, caplog):
    def refuse(*_):
        raise Refusal(Code.NOT_ALLOWED, "a fault in the rules")

    ann, bob = await log_in(app, "ann"), await log_in(app, "bob")
    game = await begin(app, ann, bob, "1+0")
    await play(app, game, (ann, bob), "e4 e5")
    live = app.live.open(game)
    monkeypatch.setattr(ChessMatch, "apply", refuse)
    time.advance(61)
    await eventually(lambda: "a fault in the rules" in caplog.text)
    assert live.clock.running
