"""A read takes rows in proportion to what it returns, however much is stored. The database counts them."""

import contextlib
from functools import partial

import pytest

from harness.stores import driver_for
from infra.database import Database
from infra.sql import insert, query
from server.store import search
from server.store.cluster import ClusterDao
from server.store.game_facts import Facts, facts_of, write_facts
from server.store.search import Search
from server.store.store import Store

GAMES, STEPS, PAGE = 1500, 40, 20
RUNNING = range(50, GAMES + 1, 50)
ROWS_A_GAME = 12  # a few tables, with a row or two of each


def fill():
    """Ann has every game, and Bob two in three. Most are over."""
    numbers = range(1, GAMES + 1)
    yield from insert("INSERT INTO users (id, name, created_ms, stamp)", [("ann", "Ann", 0, 0), ("bob", "Bob", 0, 0)])
    head = "INSERT INTO games (number, kind, rules_version, title, setup, players, started_ms)"
    yield from insert(head, [(game, "chess", 1, "", "{}", "[]", 0) for game in numbers])
    yield from write_facts(dict.fromkeys(numbers, facts_of("", [], Facts(), None)))
    seats = [(game, "ann", 0, int(game not in RUNNING)) for game in numbers]
    seats += [(game, "bob", 1, int(game not in RUNNING)) for game in numbers if game % 3]
    yield from insert("INSERT INTO seats (game, user_id, side, finished)", seats)
    matches = [(game, 0, int(game not in RUNNING)) for game in numbers if game % 3]
    yield from insert("INSERT INTO matches (game, first_turn, finished)", matches)
    steps = [
        (game, step, "e4", 0, *((step % 2, step) if game % 3 else (None, None)))
        for game in numbers
        for step in range(1, STEPS + 1)
    ]
    yield from insert("INSERT INTO steps (game, number, step, at_ms, turn, clock_ms)", steps)


async def rows_read(store):
    counters = await store.database.read(lambda: query("SHOW SESSION STATUS LIKE 'Handler_read%'"))
    return sum(int(count) for _, count in counters)


async def counted(store, read, *arguments, **options):
    """What it returns, and the rows that it took. The store must have a single connection."""
    first, second = await rows_read(store), await rows_read(store)  # asking takes some rows too
    result = await read(*arguments, **options)
    return result, await rows_read(store) - second - (second - first)


@pytest.fixture(params=["fresh statistics", "stale statistics"])
async def full(mariadb, request):
    with contextlib.closing(await Store.open(Database(driver_for(mariadb.empty_schema()), 1, deadline_s=60))) as store:
        await store.database.write(fill)
        if request.param == "fresh statistics":
            mariadb.sql("USE chess_test; ANALYZE TABLE games, seats, matches, steps")
        yield store


async def test_a_page_of_games(full):
    for before in (GAMES + 1, GAMES // 2, PAGE + 1):
        games, rows = await counted(
            full, full.games.listings.newest, "ann", finished=(False, True), before=before, most=PAGE
        )
        assert [game.number for game in games] == list(range(before - 1, before - 1 - PAGE, -1))
        assert [game.steps for game in games] == [None if game.number % 3 else STEPS for game in games]
        assert [game.number for game in games if game.my_turn] == [
            game.number for game in games if game.number % 3 and game.number in RUNNING
        ]
        assert rows <= 2 * PAGE * ROWS_A_GAME  # a page of finished games, and one of the others
    running, rows = await counted(full, full.games.listings.running_between_two, before=GAMES, most=5)
    assert [game.number for game in running] == [1450, 1400, 1300, 1250, 1150]
    assert rows <= 5 * ROWS_A_GAME


async def test_a_search_tries_each_game_once_and_stops_at_a_full_page(full, monkeypatch):
    monkeypatch.setattr(search, "GAMES_A_SLICE", 100)
    find = partial(
        counted, full, full.games.listings.search, "ann", finished=(False, True), before=GAMES + 1, most=PAGE
    )
    games, rows = await find(Search(opponent="nobody"))
    assert games == [] and rows <= 4 * GAMES
    games, rows = await find(Search(kind="chess"))
    assert [game.number for game in games] == list(range(GAMES, GAMES - PAGE, -1))
    assert rows <= 100 + 2 * PAGE * ROWS_A_GAME


async def test_counting_unfinished_games_passes_over_the_finished(full):
    count, rows = await counted(full, full.games.count_unfinished, "ann")
    assert count == len(RUNNING) and rows <= 3 * count


async def test_a_page_of_an_export(full):
    for after in (0, GAMES // 2, GAMES - PAGE):
        numbers, rows = await counted(full, full.archive.oldest, "ann", ["chess"], after=after, most=PAGE)
        assert numbers == list(range(after + 1, after + 1 + PAGE))
        assert rows <= 2 * PAGE * ROWS_A_GAME


async def test_what_servers_ask_about_each_others_games(full):
    cluster = ClusterDao(full.database, full.commits, server=1)
    heads, rows = await counted(full, cluster.heads, RUNNING)
    assert {game: head.stored_steps for game, head in heads.items()} == dict.fromkeys(RUNNING, STEPS)
    assert rows <= len(RUNNING) * ROWS_A_GAME
    for since_ms, expected in ((STEPS, [game for game in RUNNING if game % 3]), (STEPS + 1, [])):
        games, rows = await counted(full, cluster.unattended_clocks, since_ms)
        assert sorted(games) == expected
        assert rows <= len(RUNNING) * ROWS_A_GAME
