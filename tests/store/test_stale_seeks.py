"""The seeks of absent users, such as a crash leaves behind, hide no other seek and are not all read."""

import contextlib

import pytest

from harness.stores import driver_for
from infra.clock import calendar_ms
from infra.database import Database
from infra.sql import insert, query
from server.store.challenges import FEW_SEEKS
from server.store.store import Store
from tests.store.test_rows_read import counted

STALE = 3000


def leave_seeks(terms):
    ids = [f"absent{number}" for number in range(STALE)]
    yield from insert("INSERT INTO users (id, name, created_ms, stamp)", [(each, each, 0, 0) for each in ids])
    soon_ms = calendar_ms() + 600_000  # before any new one lapses
    rows = [(10**9 + number, each, "", terms, soon_ms + number) for number, each in enumerate(ids)]
    yield from insert("INSERT INTO challenges (token, challenger, opponent, terms, expires_ms)", rows)


async def stored_terms(server):
    [(terms,)] = await server.app.store.database.read(lambda: query("SELECT terms FROM challenges"))
    return terms


@pytest.mark.parametrize("line", ["accept zed", "seek 5+3"])
async def test_a_seek_is_found_behind_any_number_of_stale_ones(either, line):
    zed, bob = await either.login("zed"), await either.login("bob")
    await zed.do("seek 5+3")
    terms = await stored_terms(either)
    await either.app.store.database.write(lambda: leave_seeks(terms))
    assert [text.split()[0] for text in (await bob.do("lobby")).body] == ["zed"]
    await bob.do(line)
    await zed.hear("You are")


async def test_a_stale_seek_counts_again_once_its_user_is_back(either):
    bob = await either.login("bob")
    await bob.do("seek 5+3")
    terms = await stored_terms(either)
    await bob.do("cancel")
    await either.app.store.database.write(lambda: leave_seeks(terms))
    await either.login("absent2500")
    assert [text.split()[0] for text in (await bob.do("lobby")).body] == ["absent2500"]


@pytest.mark.parametrize("analyzed", [False, True])
async def test_the_stale_ones_are_not_all_read(mariadb, analyzed):
    with contextlib.closing(await Store.open(Database(driver_for(mariadb.empty_schema()), 1, deadline_s=60))) as store:
        await store.database.write(lambda: leave_seeks("5+3"))
        mariadb.sql("INSERT INTO chess_test.visits (server, user_id, game) VALUES (7, 'absent2000', 0)")
        if analyzed:
            mariadb.sql("USE chess_test; ANALYZE TABLE challenges, users, visits")
        seeks, rows = await counted(store, store.challenges.seeks, "5+3", here=lambda: ["absent2999", "absent5"])
    assert [seek.challenger.id for seek in seeks] == ["absent5", "absent2000", "absent2999"]
    assert rows <= 4 * FEW_SEEKS
