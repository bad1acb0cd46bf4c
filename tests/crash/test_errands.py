"""The checks of passwords, cookies, seeks, deletions, imports and the computer's games can each fail too."""

import asyncio
import contextlib
import sqlite3
from random import Random

import argon2
import pytest

from bench.crash.bot import Ports, Table, Way
from bench.crash.errands import Deleter, Importer, Keyholder, Seeker, SeekTaker
from bench.crash.ledger import Attempt, Breach, Ledger, Outcome
from bench.crash.link import logged_in
from bench.crash.players import AgainstTheComputer, Flooder, Soloist
from bench.crash.site import Server
from tests.programs import require

pytestmark = pytest.mark.slow


def game_of(user, which="MIN"):
    return f"(SELECT {which}(game) FROM seats WHERE user_id = '{user}')"


def set_password(user, password):
    quick = argon2.PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    return f"UPDATE users SET password_hash = '{quick.hash(password)}' WHERE id = '{user}'"


def step(user, word):
    next_row = f"SELECT game, MAX(number) + 1, '{word}', 0 FROM steps WHERE game = {game_of(user)}"
    return f"INSERT INTO steps (game, number, step, at_ms) {next_row}"


def copy_of_game(user):
    columns = "kind, rules_version, title, setup, material, players, started_ms, result"
    return f"""
        INSERT INTO games (number, {columns}) SELECT 9999, {columns} FROM games WHERE number = {game_of(user)};
        INSERT INTO steps (game, number, step, at_ms)
            SELECT 9999, number, step, 0 FROM steps WHERE game = {game_of(user)};
        INSERT INTO seats (game, user_id, side, finished)
            SELECT 9999, user_id, side, finished FROM seats WHERE game = {game_of(user)};
        INSERT INTO clocks SELECT 9999, user_id, state FROM clocks WHERE game = {game_of(user)} AND game != 9999"""


def bring_back(table):
    return f"INSERT INTO {table} SELECT * FROM removed_{table} WHERE true ON CONFLICT DO NOTHING"


async def play(ports, ledger, db):
    def table(name):
        return Table(name, ledger, Random(1), 0)

    def keep_a_copy(name):
        with contextlib.closing(sqlite3.connect(db)) as link:
            link.execute(f"CREATE TABLE removed_{name} AS SELECT * FROM {name}")

    async with (bot := Deleter(table("deleter"), "start")).connect(ports) as bot.link:
        await bot.begin()
        await bot.change("e2e4")
        keep_a_copy("games")
        keep_a_copy("steps")
        await bot.delete(bot.view["game"])
    for way in (Way.WEBSOCKET, Way.ROUTES):
        async with (bot := Soloist(table(way.name.lower()), "start", way)).connect(ports) as bot.link:
            await bot.begin()
            await bot.change("e2e4")
    async with (bot := Flooder(table("flooder"), "start")).connect(ports) as bot.link:
        await bot.begin()
        await bot.play()
    async with (bot := Keyholder(table("keyholder"), "start")).connect(ports) as bot.link:
        await bot.change_password()
        await bot.change_password()
    async with (bot := Importer(table("importer"))).connect(ports) as bot.link:
        await bot.upload(in_two_parts=True)
        keep_a_copy("cookies")
        await bot.browser.log_out(bot.link)
    async with (bot := AgainstTheComputer(table("human"), "human")).connect(ports) as bot.link:
        await bot.start("start computer 1 black")
        while bot.view["step"] == 0:
            await bot.wait()
    seeker, taker = Seeker(table("seeks"), "host", "seek 7+1"), SeekTaker(table("seeks"), "guest", "seeks-host")
    async with logged_in(ports.lines, seeker.user, ledger) as seeker.link, taker.connect(ports) as taker.link:
        seek_id = await seeker.seek()
        keep_a_copy("challenges")
        await taker.accept(seek_id)
        await seeker.cancel(await seeker.seek())
        await seeker.seek()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    require("stockfish")
    db, ledger = tmp_path_factory.mktemp("errands") / "games.db", Ledger()
    with Server(db.parent, str(db)) as server:
        asyncio.run(play(Ports(server.port, server.http_port), ledger, db))
    return db, ledger


async def test_the_true_database_passes(breaches_after):
    assert await breaches_after() == set()


FALSIFIED = {
    "a move by WebSocket is gone": (f"DELETE FROM steps WHERE game = {game_of('websocket')}", Breach.LOST),
    "a move by the routes is gone": (f"DELETE FROM steps WHERE game = {game_of('routes')}", Breach.LOST),
    "a flooder's move is gone": (f"DELETE FROM steps WHERE game = {game_of('flooder')} AND number > 9", Breach.LOST),
    "a cookie is gone": ("DELETE FROM cookies WHERE user_id = 'routes'", Breach.LOST),
    "a cookie outlives its logout": (bring_back("cookies"), Breach.KEPT),
    "the password is gone": ("UPDATE users SET password_hash = NULL", Breach.LOST),
    "the old password is back": (set_password("keyholder", "secret-0"), Breach.LOST),
    "a password from nowhere": (set_password("routes", "secret-0"), Breach.UNASKED),
    "an open seek is gone": ("DELETE FROM challenges", Breach.LOST),
    "an accepted seek is open": (f"DELETE FROM challenges; {bring_back('challenges')}", Breach.KEPT),
    "a deleted game is back": (bring_back("games"), Breach.KEPT),
    "a deleted game leaves steps": (f"PRAGMA foreign_keys = OFF; {bring_back('steps')}", Breach.PART),
    "the computer's move is gone": (f"DELETE FROM steps WHERE game = {game_of('human')}", Breach.LOST),
    "the computer moves for the user": (step("human", "g8f6"), Breach.UNASKED),
    "an imported game is gone": (f"DELETE FROM games WHERE number = {game_of('importer', 'MAX')}", Breach.LOST),
    "an imported game lacks moves": (
        f"DELETE FROM steps WHERE game = {game_of('importer')} AND number > 1",
        Breach.PART,
    ),
    "a game is imported twice": (copy_of_game("importer"), Breach.TWICE),
    "an import from nowhere": ("""UPDATE games SET setup = REPLACE(setup, '"0.2"', '"7.0"')""", Breach.UNASKED),
}


@pytest.mark.parametrize(("script", "breach"), FALSIFIED.values(), ids=FALSIFIED)
async def test_a_falsified_database_is_caught(breaches_after, script, breach):
    assert breach in await breaches_after(script)


@pytest.mark.parametrize(
    ("outcome", "script", "breaches"),
    [
        (Outcome.UNKNOWN, "", set()),
        (Outcome.UNKNOWN, set_password("keyholder", "next"), set()),
        (Outcome.REFUSED, set_password("keyholder", "next"), {Breach.REFUSED}),
    ],
    ids=["in doubt and not stored", "in doubt and stored", "refused and stored"],
)
async def test_a_password_in_doubt_may_be_stored_and_a_refused_one_may_not(
    breaches_after, ledger, outcome, script, breaches
):
    ledger.passwords["keyholder"].append(Attempt("next", 0, outcome))
    assert await breaches_after(script) == breaches


@pytest.mark.parametrize(
    ("outcome", "missing", "breaches"),
    [
        (Outcome.UNKNOWN, "MAX", set()),
        (Outcome.UNKNOWN, "MIN", {Breach.PART}),
        (Outcome.REFUSED, "MAX", {Breach.REFUSED}),
    ],
)
async def test_an_import_in_doubt_may_stop_between_two_games(breaches_after, ledger, outcome, missing, breaches):
    ledger.uploads[0].outcome = outcome
    assert await breaches_after(f"DELETE FROM games WHERE number = {game_of('importer', missing)}") == breaches


@pytest.mark.parametrize(("outcome", "breaches"), [(Outcome.UNKNOWN, set()), (Outcome.REFUSED, {Breach.LOST})])
async def test_a_game_may_be_gone_only_if_its_deletion_was_not_refused(breaches_after, ledger, outcome, breaches):
    [deleted] = [thing for thing in ledger.removals if thing.kind == "game"]
    ledger.removals[deleted] = [Attempt("delete", 0, outcome)]
    assert await breaches_after() == breaches


async def test_a_seek_that_is_accepted_again_gives_no_second_game(breaches_after, ledger):
    [accepted] = ledger.starts["seeks-guest"]
    ledger.starts["seeks-guest"].append(Attempt(accepted.word, 0))
    assert await breaches_after(copy_of_game("seeks-guest")) == {Breach.UNASKED}


@pytest.mark.parametrize("way", [Way.WEBSOCKET, Way.ROUTES])
async def test_a_server_that_forgets_a_cookie_is_caught(tmp_path, way):
    ledger, db = Ledger(), tmp_path / "games.db"
    bot = Soloist(Table("ann", ledger, Random(1), 0), "start", way)
    with Server(tmp_path, str(db)) as server:
        async with bot.connect(ports := Ports(server.port, server.http_port)):
            assert not ledger.findings
        with contextlib.closing(sqlite3.connect(db, isolation_level=None)) as link:
            link.execute("DELETE FROM cookies")
        with contextlib.suppress(ConnectionError):
            async with bot.connect(ports):
                pass
    assert [finding.breach for finding in ledger.findings] == [Breach.LOST]
