"""What each release stored opens whole on both stores. The files beside this one play on from there."""

import asyncio
import hashlib
import re

import aiohttp
import pytest

from harness.released import RELEASES, differences
from infra.clock import calendar_ms
from server.cli.shelves import load_shelves
from server.store.migrations import apply, latest_version, statements_between
from tests.backup.databases import contents, copy, migrate, write
from tests.support.programs import Program
from tests.support.servers import run_adjourn

SCHEMA_DIGESTS = {
    (1, "sqlite"): "90e94582d9456e54afdc2c2d617f38dac2e9349b7bb71b27191d277da39eaa35",
    (1, "mysql"): "93c7253728963802d08d00d1573d8a8174f4dcf8ee8faf60f14d5e8de206db32",
    (7, "sqlite"): "91f398be6daca3b74227e20a3020518e1a147895f6bb9e75f31b8ef4910d8894",
    (7, "mysql"): "74ccd4ddcfbf67870fc9a56d8342b1e0549a9e0cdcd300dd4172f796be74cb10",
}


@pytest.fixture(params=RELEASES, ids=str)
def release(request):
    return request.param


def pgn_games(text):
    """Each game's tags and moves. The comment before the result is left out, since it is prose."""
    games = []
    for tags, moves in re.findall(r"((?:^\[\w+ \".*\n)+)\n((?:.+\n)+)", text, re.MULTILINE):
        moves = re.sub(r"\{[^}%]*\} (\S+)$", r"\1", " ".join(moves.split()))
        games.append({"tags": dict(re.findall(r'\[(\w+) "(.*)"\]', tags)), "moves": moves})
    return games


@pytest.mark.parametrize("dialect", ["sqlite", "mysql"])
def test_the_released_migrations_are_unchanged(release, dialect):
    digest = hashlib.sha256(";".join(statements_between(dialect, 0, release.version)).encode()).hexdigest()
    assert digest == SCHEMA_DIGESTS[release.version, dialect], "a change to the schema is a new migration"


async def test_every_game_list_and_export_is_as_the_release_showed_it(release, db, start_local):
    await release.load(db)
    run = await asyncio.to_thread(run_adjourn, "pgn", "export", *release.export_flags, "--db", db)
    assert (run.returncode, run.stderr) == (0, "")
    released = pgn_games(release.export)
    assert len(released) == release.export.count("[Result ") > 0
    assert [*differences(released, pgn_games(run.stdout), "the export")] == []
    assert await release.differences((await start_local(db, shelves=load_shelves(None))).port) == []


async def test_passwords_the_cookie_and_tokens_still_hold(release, db, start_process):
    await release.load(db)
    server, answers = await asyncio.to_thread(start_process, db), release.answers

    async def get(path, **headers):
        url, headers = f"http://127.0.0.1:{server.http_port}{path}", headers | {"Accept": "application/json"}
        async with aiohttp.request("GET", url, headers=headers) as response:
            return await response.json()

    for user, password in answers["passwords"].items():
        assert (await Program.log_in(server, user, password)).welcome["user"] == user
    assert (await Program.log_in(server, "cy", "wrong")).welcome["error"]["code"] == "bad-password"
    assert (await get("/chess", Cookie=answers["cookie"]))["last_move"] == answers["last_move_by_cookie"]
    for user, token in answers["tokens"].items():
        assert (await get("/api/account", Authorization=f"Bearer {token}"))["id"] == user


async def test_a_backup_keeps_its_format_and_restores_whole_before_and_after_the_upgrade(release, db, tmp_path):
    await release.load(backup := str(tmp_path / "old backup.db"))
    as_released = await contents(backup)
    await copy(backup, db)
    assert await contents(db) == await contents(backup) == as_released
    await copy(db, again := str(tmp_path / "old again.db"))
    assert await contents(again) == as_released

    await migrate(db)
    await migrate(backup)
    await copy(db, upgraded := str(tmp_path / "new backup.db"))
    assert await contents(upgraded) == await contents(db) == await contents(backup) != as_released


@pytest.mark.filterwarnings("ignore:Duplicate entry")
async def test_an_upgrade_that_stops_after_any_statement_ends_as_one_that_does_not(mariadb):
    """On MySQL, where a change to a table commits by itself and takes all before it along."""
    newest, now_ms = RELEASES[-1], calendar_ms()
    await newest.load(db := mariadb.empty_schema(), now_ms)
    await migrate(db)
    expected = await contents(db)
    statements = statements_between("mysql", newest.version, latest_version())
    await newest.load(await asyncio.to_thread(mariadb.empty_schema), now_ms)
    for count in range(1, len(statements) + 1):  # each try starts from the top, and gets one statement further
        await write(db, apply("mysql", statements[:count]))
    await migrate(db)  # which fills in the rows that SQL cannot
    assert await contents(db) == expected
