"""Each check of the audit can fail: a few games are played, and then the database or the ledger is falsified."""

import asyncio
from random import Random

import pytest

from bench.crash.bot import Table
from bench.crash.ledger import Breach, Ledger, Outage
from bench.crash.link import Conversation, logged_in
from bench.crash.players import Soloist
from bench.crash.site import Server

SOKOBAN = "(SELECT number FROM games WHERE kind = 'sokoban')"
MATCH = "(SELECT game FROM matches)"


async def play(port, ledger):
    ann, bob = (Soloist(Table(name, ledger, Random(1), 0), None) for name in ("ann", "bob"))
    async with logged_in(port, "ann", ledger, ann.see) as ann.link, logged_in(port, "bob", ledger, bob.see) as bob.link:
        await ann.start("start sokoban")
        await ann.change("r")
        await ann.change("a", behind=1)
        await ann.start("challenge bob 5+0 white rated")
        await bob.start("accept ann")
        for bot, word in [(ann, "e2e4"), (bob, "e7e5"), (ann, "g1f3"), (bob, "draw"), (bob, "resign")]:
            await bot.link.ask("board")
            await bot.change(word)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder, ledger = tmp_path_factory.mktemp("audit"), Ledger()
    with Server(folder, str(folder / "games.db")) as server:
        asyncio.run(play(server.port, ledger))
    return folder / "games.db", ledger


async def test_the_true_database_passes(breaches_after):
    assert await breaches_after() == set()


@pytest.mark.parametrize(
    ("script", "breach"),
    [
        (f"DELETE FROM steps WHERE game = {SOKOBAN}", Breach.LOST),
        (f"DELETE FROM games WHERE number = {SOKOBAN}", Breach.LOST),
        ("UPDATE steps SET step = '~offer 0 draw' WHERE step = '~offer 1 draw'", Breach.LOST),
        (f"INSERT INTO steps (game, number, step, at_ms) VALUES ({SOKOBAN}, 2, 'r', 0)", Breach.TWICE),
        (f"INSERT INTO steps (game, number, step, at_ms) VALUES ({SOKOBAN}, 2, 'end', 0)", Breach.UNASKED),
        (f"UPDATE steps SET step = 'a' WHERE game = {SOKOBAN}", Breach.REFUSED),
        (f"UPDATE seats SET user_id = 'bob' WHERE game = {SOKOBAN}", Breach.UNASKED),
        ("UPDATE steps SET step = 'e2e5' WHERE step = 'e2e4'", Breach.REPLAY),
        (f"UPDATE games SET result = NULL WHERE number = {MATCH}", Breach.REPLAY),
        ("INSERT INTO clocks SELECT game, user_id, 'runs' FROM seats", Breach.REPLAY),
        ("UPDATE ratings SET games = 2", Breach.RATING),
        ("DELETE FROM ratings", Breach.RATING),
        ("UPDATE seats SET rating_after = rating_before", Breach.RATING),
        ("UPDATE steps SET step = 'g1f3 @1000' WHERE step LIKE 'g1f3%'", Breach.CLOCK),
    ],
)
async def test_a_falsified_database_is_caught(breaches_after, script, breach):
    assert breach in await breaches_after(script)


@pytest.mark.parametrize(
    "until",
    [lambda ms: Outage(1000, 0, ms), lambda ms: Outage(1000, 0, 2000, back_ms={"ann": 3000, "bob": ms, "cy": 8000})],
    ids=["an outage ends", "both are back from a sleep"],
)
async def test_time_is_charged_only_once(breaches_after, ledger, until):
    a_slow_move = """
        UPDATE games SET started_ms = 0;
        UPDATE steps SET at_ms = CASE WHEN number < 3 THEN 0 ELSE 9000 END;
        UPDATE steps SET step = 'g1f3 @295000' WHERE step LIKE 'g1f3%';
        UPDATE steps SET at_ms = 900000 WHERE step LIKE 'resign%'"""
    ledger.outages = [until(5000)]
    assert Breach.CLOCK not in await breaches_after(a_slow_move)
    ledger.outages = [until(5100)]
    assert Breach.CLOCK in await breaches_after(a_slow_move)


@pytest.mark.parametrize(("steps", "skipped"), [([0, 2, 1, 3, 4, 5], False), ([0, 2, 3, 4, 5], True)])
def test_an_event_that_never_comes_is_caught(steps, skipped):
    link = Conversation("ann", ledger := Ledger(), see=lambda _: None, send=None)
    for step in steps:
        link.take({"type": "event", "game": 1, "step": step, "turns": 0})
    assert [finding.breach for finding in ledger.findings] == [Breach.SKIPPED] * skipped
