"""The audit of the teacher's board can fail."""

import asyncio
from random import Random

import pytest

from bench.crash.bot import Table
from bench.crash.classroom import Demonstrator, Follower, appoint_teacher
from bench.crash.ledger import Breach, Ledger
from bench.crash.link import logged_in
from bench.crash.organisers import appoint
from bench.crash.site import Server
from harness.programs import TEACHER

pytestmark = pytest.mark.slow

AFTER_NF3 = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R"


async def play(server, ledger):
    table = Table("demo", ledger, Random(1), 0)
    ann = Follower(table, "ann")
    teacher = Demonstrator(table, [ann])
    async with logged_in(server.port, ann.user, ledger, ann.see) as ann.link:
        await teacher.take_the_class(server.port)
        async with logged_in(server.port, TEACHER, ledger, teacher.see) as teacher.link:
            await teacher.start("start demo")
            for word in ("e2e4", "e7e5", "g1f3", "comment note1", "goto 1", "arrow d7d5", "ask"):
                await teacher.edit(word)
            await teacher.show()
            while "fen" not in ann.view:
                await ann.wait()
            await ann.link.ask("pgn")
            await ann.change("c7c5")
            await ann.change("d7d5")
            await ann.change("e7e6", behind=1)
            await teacher.edit("reveal")
            await teacher.edit("ask")
            await ann.link.ask("board")
            await ann.change("g7g6")
            await ann.change("a1h7")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder, ledger = tmp_path_factory.mktemp("demo"), Ledger()
    appoint(db := str(folder / "games.db"), ledger)
    appoint_teacher(db, ledger)
    with Server(folder, db) as server:
        asyncio.run(play(server, ledger))
    return folder / "games.db", ledger


async def test_the_true_database_passes(breaches_after):
    assert await breaches_after() == set()


@pytest.mark.parametrize(
    ("script", "breach"),
    [
        ("UPDATE steps SET step = '~arrow Gd7d6' WHERE step LIKE '~arrow%'", Breach.LOST),
        ("UPDATE steps SET step = '~comment other' WHERE step LIKE '~comment%'", Breach.LOST),
        ("UPDATE steps SET step = 'go 0' WHERE step = 'go 1'", Breach.LOST),
        ("DELETE FROM answers WHERE question = 2", Breach.LOST),
        ("UPDATE answers SET move = 'c7c5' WHERE question = 1", Breach.LOST),  # the one that was replaced
        ("UPDATE answers SET move = 'a7a6' WHERE question = 2", Breach.LOST),
        (f"INSERT INTO answers SELECT game, 2, '{TEACHER}', move FROM answers LIMIT 1", Breach.UNASKED),
        ("UPDATE answers SET move = 'a1h7' WHERE question = 2", Breach.REFUSED),
        ("UPDATE steps SET step = 'reveal d7d5=2' WHERE step LIKE 'reveal%'", Breach.TALLY),
    ],
)
async def test_a_falsified_database_is_caught(breaches_after, script, breach):
    assert breach in await breaches_after(script)


@pytest.mark.parametrize(
    "leak",
    [
        {"lines": [AFTER_NF3]},
        {"lines": ["note1"]},
        {"next": ["e5"]},
        {"san": ["e4", "e5"]},
        {"pgn": '[Event "?"]\n\n1. e4 ( 1. d4 ) *\n'},
    ],
)
async def test_what_lies_ahead_is_found_anywhere_in_a_message(breaches_after, ledger, leak):
    Follower(Table("demo", ledger, Random(1), 0), "ann").see({"game": 1, "step": 5, **leak})
    assert await breaches_after() == {Breach.AHEAD}
