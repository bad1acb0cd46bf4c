"""The checks of an organiser's pauses, clocks and results, and of the ratings after them, can each fail."""

import asyncio
from random import Random

import pytest

from bench.crash.bot import Ports, Table
from bench.crash.ledger import Breach, Ledger
from bench.crash.organisers import Pupil, Teacher, appoint
from bench.crash.site import Server

pytestmark = pytest.mark.slow

FIRST = "(SELECT MIN(game) FROM matches)"
LAST = "(SELECT MAX(game) FROM matches)"


def step(game, words):
    next_row = f"SELECT game, MAX(number) + 1, '{words}', MAX(at_ms) FROM steps WHERE game = {game}"
    return f"INSERT INTO steps (game, number, step, at_ms) {next_row}"


async def play(ports, ledger):
    """Four games: one is corrected after the next was rated, that next is made void, and the last stays paused."""
    table = Table("class", ledger, Random(1), 0)
    ann, bob = pupils = [Pupil(table, role) for role in ("ann", "bob")]
    teacher = Teacher(table, pupils, "5+0 rated")

    async def pair():
        await teacher.begin()
        [game] = (await ann.link.ask("games"))["games"]
        return game["number"]

    async with ann.connect(ports) as ann.link, bob.connect(ports) as bob.link, teacher.connect(ports) as teacher.link:
        await teacher.pause(first := await pair(), "class-ann")
        await teacher.correct_clock(first, 1, -20)
        await teacher.resume(first, first)
        await teacher.rule(first, "1-0")
        await teacher.rule(second := await pair(), "1/2-1/2")
        await teacher.rule(first, "0-1")
        await teacher.rule(second, "void")
        await teacher.rule(third := await pair(), "void")
        await teacher.rule(third, "1-0")
        await teacher.pause(last := await pair(), last)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder, ledger = tmp_path_factory.mktemp("organisers"), Ledger()
    with Server(folder, db := str(folder / "games.db")) as server:
        appoint(db, ledger)
        asyncio.run(play(Ports(server.port, server.http_port), ledger))
    return db, ledger


async def test_the_true_database_passes(breaches_after, ledger):
    assert await breaches_after() == set()
    assert sum(order.stored for evidence in ledger.games.values() for order in evidence.orders) == 10


@pytest.mark.parametrize(
    ("script", "breach"),
    [
        ("DELETE FROM steps WHERE step = '~pause' AND number = 1 AND game = " + LAST, Breach.LOST),
        ("DELETE FROM steps WHERE step = 'ruling 0-1'", Breach.LOST),
        ("UPDATE steps SET step = '~clock 0 -20000' WHERE step = '~clock 1 -20000'", Breach.LOST),
        ("DELETE FROM pauses", Breach.REPLAY),
        (step(LAST, "~pause"), Breach.TWICE),
        (step(LAST, "~clock 0 1000"), Breach.UNASKED),
        # The correction moved no rating; the void game still counts; it still shows a change.
        (
            f"""UPDATE ratings SET rating = rating - 2 * (SELECT gain FROM rating_bases JOIN seats USING (game, side)
                WHERE game = {FIRST} AND seats.user_id = ratings.user_id)""",
            Breach.RATING,
        ),
        ("UPDATE ratings SET games = games + 1", Breach.RATING),
        ("UPDATE seats SET rating_before = 1500, rating_after = 1500 WHERE rating_after IS NULL", Breach.RATING),
    ],
)
async def test_a_falsified_database_is_caught(breaches_after, script, breach):
    assert breach in await breaches_after(script)


async def test_results_are_rated_in_their_true_order_whatever_their_time_stamps(breaches_after):
    assert await breaches_after("UPDATE steps SET at_ms = at_ms - 60000 WHERE step = 'ruling 1/2-1/2'") == set()
