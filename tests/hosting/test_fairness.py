"""Whoever causes a load is the one who waits or is refused. These assert on order and counts."""

import asyncio
import contextlib
import socket
import struct
import threading
from random import Random

import chess
import pytest

from infra.sql import StorageError, query
from server.games.chess import record
from server.play.levels import Levels
from server.play.people import passwords
from server.play.people.limits import COMMANDS_OF_AN_ID, Limits
from tests.accounts.logins import set_password
from tests.club.table import play, sit_down
from tests.club.test_computer import fake_engine
from tests.support.lines import PATIENCE_S, eventually


async def test_an_id_with_many_connections_has_only_a_few_commands_answered_at_once(server):
    hogs = [await server.login("hog") for _ in range(30)]
    ann, bob = await sit_down(server, "5+0")
    let_go, begun, online = asyncio.Event(), [], server.app.player_lists.online

    async def stuck():
        begun.append(None)
        await let_go.wait()
        return await online()

    server.app.player_lists.online = stuck
    replies = [asyncio.create_task(hog.ask("who" + " " * 60_000)) for hog in hogs]
    await eventually(lambda: server.app.admission._by_id.waiting("hog") == 30 - COMMANDS_OF_AN_ID)
    await play(ann, bob, "e4 e5")
    assert len(begun) == COMMANDS_OF_AN_ID
    connections = server.app.admission.connections
    for hog in hogs[20:]:  # those that are cut off while they wait are not answered
        hog.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        hog.writer.transport.abort()
    await eventually(lambda: server.app.admission.connections == connections - 10)
    let_go.set()
    await asyncio.gather(*replies, return_exceptions=True)
    assert all(reply.result().ok for reply in replies[:20]) and 20 <= len(begun) <= 20 + COMMANDS_OF_AN_ID


@pytest.mark.parametrize("line", ["pgn", "history"])
async def test_a_look_at_a_long_game_holds_up_nobody_on_the_same_worker(server, monkeypatch, line):
    players = [await server.login(f"p{number}") for number in range(17)]
    workers = [(await player.do("stats"))["worker"] for player in players]
    hog, ann = players[-1], players[workers.index(workers[-1])]
    hog.send("start", *["Nf3", "Nf6", "Ng1", "Ng8"] * 50)
    assert all([(await hog.read()).ok for _ in range(201)])
    looking, go_on, in_san = threading.Event(), threading.Event(), record.in_san

    def slowly(*arguments):
        looking.set()
        assert go_on.wait(PATIENCE_S)
        return in_san(*arguments)

    await ann.do("start")
    monkeypatch.setattr(record, "in_san", slowly)
    look = asyncio.create_task(hog.ask(line))
    await eventually(looking.is_set)
    await ann.do("e4")
    go_on.set()
    assert (await look).ok


async def test_a_login_does_not_wait_behind_new_passwords_from_its_address(start_local, monkeypatch):
    monkeypatch.setattr(passwords, "_AT_ONCE", 2)
    server = await start_local()
    await set_password(await server.login("ann"), "open sesame")
    go_on, hash_password = threading.Event(), passwords.hash_password
    monkeypatch.setattr(passwords, "hash_password", lambda text: go_on.wait(PATIENCE_S) and hash_password(text))
    hogs = [await server.login(f"hog{number}") for number in range(5)]
    for hog in hogs:
        await hog.ask("password")
    replies = [asyncio.create_task(hog.ask("anything")) for hog in hogs]
    await (ann := await server.connect()).ask("ann")
    await ann.do("open sesame")
    assert not any(reply.done() for reply in replies)
    go_on.set()
    assert all(reply.ok for reply in await asyncio.gather(*replies))


async def test_wrong_guesses_are_counted_while_they_cannot_be_stored(server, monkeypatch):
    async def fail(*_):
        raise StorageError("the disk is full")

    await set_password(await server.login("ann"), "open sesame")
    monkeypatch.setattr(server.app.store.users, "note_guess", fail)
    await (guesser := await server.connect()).ask("ann")
    codes = [(await guesser.ask(guess)).code for guess in ("a", "b", "c", "d", "e", "f")]
    assert codes[:3] == ["bad-password"] * 3 and "too-fast" in codes


async def test_the_limits_on_talk_and_challenges_outlive_a_login(server):
    pest, _ = await sit_down(server, names=("pest", "ann"))
    for line, at_once in (("say hello", 8), ("challenge ann", 20)):
        through = 0
        for _ in range(5):
            pest.close()
            await eventually(lambda: "pest" not in server.app.presence)
            pest = await server.login("pest")
            through += sum([(await pest.ask(line)).ok for _ in range(at_once)])
        assert at_once <= through < 3 * at_once


async def test_users_take_turns_at_the_engine_and_a_move_that_nobody_wants_is_not_searched(tmp_path):
    engines, searched = Levels(fake_engine(tmp_path), Random(1)), []

    def search(user, wanted=True):
        return engines.choose(chess.Board(), None, 5, user, lambda: searched.append(user) or wanted)

    with contextlib.closing(engines):
        moves = await asyncio.gather(*(search("hog") for _ in range(10)), search("hog", wanted=False), search("ann"))
    assert searched.index("ann") == 1 and [move is None for move in moves] == [False] * 10 + [True, False]


async def test_an_engine_with_a_narrow_range_of_skill_still_moves(start_local, tmp_path):
    program = tmp_path / "engine"
    fake_engine(tmp_path)
    program.write_text(
        program.read_text().replace('"uciok"', '"option name Skill Level type spin default 5 min 5 max 9\\nuciok"')
    )
    ann = await (await start_local(engine=str(program))).login("ann")
    for level in (3, 8):
        await ann.do(f"start computer {level} black")
        await ann.hear("from e2 to e4")
        await ann.do("end")


async def test_connections_that_start_together_do_not_pass_the_limit_on_games(start_local):
    server = await start_local(limits=Limits(max_games=2))
    hogs = [await server.login("hog") for _ in range(8)]
    assert sum(reply.ok for reply in await asyncio.gather(*(hog.ask("start") for hog in hogs))) == 2


async def test_a_commit_goes_before_the_reads_that_wait_for_a_connection(store):
    pool, order = store.database.pool, []

    def read():
        order.append("read")
        return query("SELECT 1")

    store.commits.observe = lambda *_: order.append("commit")
    async with contextlib.AsyncExitStack() as others:
        for _ in range(pool.size - 1):
            await others.enter_async_context(pool.connection(PATIENCE_S))
        async with pool.connection(PATIENCE_S):
            waiting = asyncio.gather(*(store.database.read(read) for _ in range(5)), store.beat())
            await eventually(lambda: pool.waiting == 6)
        await waiting
    assert order == ["commit", *["read"] * 5]
