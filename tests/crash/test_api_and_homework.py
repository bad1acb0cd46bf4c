"""The audit of moves through Lichess's API, of puzzles and of the course can fail."""

import asyncio
from random import Random

import pytest

from bench.crash.bot import Ports, Table
from bench.crash.cast import lay_table
from bench.crash.homework import Learner, Puzzler, right_move
from bench.crash.ledger import Breach, Ledger
from bench.crash.link import logged_in
from bench.crash.site import Server

pytestmark = pytest.mark.slow

MATCH = "(SELECT MIN(game) FROM matches)"
PUZZLES = "(SELECT number FROM games WHERE kind = 'puzzle')"
COURSE = "(SELECT number FROM games WHERE kind = 'learn')"


async def play(server, ledger):
    table = lay_table("api", "api", ledger, Random(1), slowness=0.1)
    async with asyncio.timeout(60), asyncio.TaskGroup() as group:
        players = [group.create_task(bot.run(Ports(server.port, server.http_port))) for bot in table.bots]
        while table.progress < 4:
            await asyncio.wait(players, timeout=0.01)
        for player in players:
            player.cancel()
    ann = Puzzler(Table("ann", ledger, Random(1), 0), None)
    async with logged_in(server.port, "ann", ledger, ann.see) as ann.link:
        await ann.start("start puzzle")
        right = right_move(1, ann.view["fen"])
        wrong = next(move for move in (await ann.link.ask("moves"))["moves"] if move != right)
        for word in (wrong, "hint", right, "skip", "hint"):
            await ann.change(word)
    bob = Learner(Table("bob", ledger, Random(1), 0), None)
    async with logged_in(server.port, "bob", ledger, bob.see) as bob.link:
        await bob.start("start learn")
        while bob.view["exercise"] == 1:
            await bob.change("hint")
            await bob.change(bob.view["hint"])
        await bob.change("exercise 60")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder, ledger = tmp_path_factory.mktemp("api"), Ledger()
    with Server(folder, str(folder / "games.db")) as server:
        asyncio.run(play(server, ledger))
    return folder / "games.db", ledger


async def test_the_true_database_passes(breaches_after):
    assert await breaches_after() == set()


@pytest.mark.parametrize(
    ("script", "breach"),
    [
        (f"DELETE FROM steps WHERE game = {MATCH} AND number > 3", Breach.LOST),
        (f"DELETE FROM games WHERE number = {MATCH}", Breach.LOST),
        (f"DELETE FROM steps WHERE game = {PUZZLES} AND number = 5", Breach.LOST),
        (f"DELETE FROM steps WHERE game = {COURSE} AND step = 'exercise 60'", Breach.LOST),
        ("DELETE FROM bests", Breach.PROGRESS),
        ("UPDATE progress SET wrong = 2 WHERE wrong = 1", Breach.PROGRESS),
        ("DELETE FROM progress WHERE skips = 1", Breach.PROGRESS),
    ],
)
async def test_a_falsified_database_is_caught(breaches_after, script, breach):
    assert breach in await breaches_after(script)
