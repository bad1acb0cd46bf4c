"""The checks of tournaments can each fail: one of each format is played, and then falsified."""

import asyncio
import contextlib
from random import Random

import pytest

from bench.crash.bot import Ports, Table
from bench.crash.entrants import Director, Entrant
from bench.crash.ledger import Breach, Ledger, Outage
from bench.crash.organisers import appoint
from bench.crash.site import Server

pytestmark = pytest.mark.slow

SWISS, ROUND_ROBIN, ARENA, BREAK = 1, 2, 3, 4


async def play(ports, ledger):
    """The organiser enters the results, but for the round robin's, which is a forfeit."""
    hall = Table("hall", ledger, Random(1), 0)
    entrants = [Entrant(hall, number) for number in range(1, 6)]
    director, ids = Director(hall, entrants, None), [each.user for each in entrants]

    async def start(settings, count):
        number = (await director.link.ask(f"tournament new Cup {settings} 3+2 rated"))["tournament"]
        director.follow(number)
        await director.link.ask(f"tournament join {number} {' '.join(ids[:count])}")
        await director.link.ask(f"tournament start {number}")

    async def rule_the_round(number, round_number, ruling):
        while (await director.link.ask(f"tournament show {number}"))["round"] < round_number:
            await director.wait()
        for board in (await director.link.ask(f"tournament pairings {number} {round_number}"))["pairings"]:
            if board["game"]:
                await director.rule(board["game"], ruling)

    async def see_time_pass(number):
        event = ledger.tournaments[number]
        while not any(each.passed_ms > 100 for each in event.countdowns):
            await director.look_at(event)
            await director.wait()

    async def see_the_end(number):
        hall.is_closing = True
        while not ledger.tournaments[number].standings:
            await director.begin()

    async with contextlib.AsyncExitStack() as stack:
        for bot in (*entrants, director):
            bot.link = await stack.enter_async_context(bot.connect(ports))
        await start("swiss 2 manual", 5)
        await rule_the_round(SWISS, 1, "1-0")
        await director.link.ask(f"tournament next {SWISS}")
        await rule_the_round(SWISS, 2, "1/2-1/2")
        await see_the_end(SWISS)
        await start("roundrobin noshow 1", 2)
        await see_the_end(ROUND_ROBIN)
        await start("arena 1", 2)
        await rule_the_round(ARENA, 1, "0-1")
        await see_time_pass(ARENA)
        await see_the_end(ARENA)
        await start("roundrobin double break 600", 2)
        await rule_the_round(BREAK, 1, "1-0")
        await see_time_pass(BREAK)
        await see_the_end(BREAK)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder, ledger = tmp_path_factory.mktemp("tournaments"), Ledger()
    with Server(folder, db := str(folder / "games.db")) as server:
        appoint(db, ledger)
        asyncio.run(play(Ports(server.port, server.http_port), ledger))
    return db, ledger


@pytest.fixture
def without_gacrux(ledger):
    """It takes three processes, and is asked only about a Swiss whose end the organiser has seen."""
    ledger.tournaments[SWISS].standings = []


async def test_the_true_database_passes(breaches_after):
    assert await breaches_after() == set()


@pytest.mark.usefixtures("without_gacrux")
@pytest.mark.parametrize(
    ("script", "breach"),
    [
        ("UPDATE pairings SET result = NULL WHERE result = '1-0'", Breach.LOST),
        ("UPDATE pairings SET result = '1-0' WHERE result = '1/2-1/2'", Breach.LOST),
        (f"DELETE FROM tournaments WHERE number = {ARENA}", Breach.LOST),
        ("DELETE FROM pairings WHERE round = 2", Breach.LOST),
        ("UPDATE pairings SET game = NULL WHERE round = 2", Breach.PAIRED),
        (
            """INSERT INTO pairings (tournament, round, board, white, result, is_late, version)
               SELECT tournament, round, 9, white, '1', 0, 0 FROM pairings WHERE board = 1""",
            Breach.PAIRED,
        ),
        ("UPDATE pairings SET white = black, black = white WHERE black", Breach.PART),
        (f"UPDATE pairings SET is_late = 1 WHERE tournament = {ARENA}", Breach.STANDINGS),
        (f"UPDATE tournaments SET ending = 'played-out' WHERE number = {ARENA}", Breach.CLOCK),
        (f"UPDATE tournaments SET state = 'running' WHERE number = {ROUND_ROBIN}", Breach.STUCK),
    ],
)
async def test_a_falsified_database_is_caught(breaches_after, script, breach):
    assert breach in await breaches_after(script)


@pytest.mark.usefixtures("without_gacrux")
async def test_a_forfeit_in_an_outage_is_caught(breaches_after, ledger):
    ledger.outages = [
        Outage(ledger.tournaments[SWISS].finished_by_ms, 0, ledger.tournaments[ROUND_ROBIN].finished_by_ms)
    ]
    assert await breaches_after() == {Breach.FORFEIT}


@pytest.mark.usefixtures("without_gacrux")
async def test_a_forfeit_before_the_players_are_back_from_a_sleep_is_caught(breaches_after, ledger):
    long_ago = "UPDATE games SET started_ms = 0 WHERE number IN (SELECT game FROM steps WHERE step LIKE 'noshow%')"
    ledger.outages = [Outage(1, 0, 2, back_ms={"hall-1": 3, "hall-2": 3})]
    assert await breaches_after(long_ago) == set()
    ledger.outages[0].back_ms["hall-2"] = ledger.tournaments[ARENA].finished_by_ms
    assert await breaches_after(long_ago) == {Breach.FORFEIT}


@pytest.mark.usefixtures("without_gacrux")
@pytest.mark.parametrize("number", [BREAK, ARENA], ids=["break", "arena"])
async def test_a_countdown_that_runs_before_anyone_is_back_from_a_sleep_is_caught(breaches_after, ledger, number):
    countdowns = ledger.tournaments[number].countdowns
    since_ms, until_ms = countdowns[0].since_ms, countdowns[-1].until_ms
    ledger.outages = [Outage(since_ms, 0, since_ms, back_ms={f"hall-{n}": until_ms for n in range(1, 6)})]
    assert await breaches_after() == {Breach.CLOCK}


async def test_gacrux_catches_a_wrong_pairing_and_a_wrong_tie_break(breaches_after, ledger):
    ledger.tournaments[SWISS].standings[0]["tiebreaks"]["SB"] += 1
    other_ranks = f"UPDATE entrants SET start_rank = 6 - start_rank WHERE tournament = {SWISS}"
    assert await breaches_after(other_ranks) == {Breach.PAIRING, Breach.STANDINGS}
