"""A long list pages or says that there is more, and no one id can fill it."""

import contextlib

import pytest

from harness.stores import driver_for
from infra.clock import calendar_ms
from infra.database import Database
from infra.sql import insert
from server.play import library, lobby, player_lists
from server.protocol import club
from server.store import challenges
from server.store.player_games import Selection
from server.store.ratings import UNIT
from server.store.store import Store
from tests.club.table import as_json
from tests.store.test_rows_read import GAMES, PAGE, ROWS_A_GAME, counted, fill


def add_ids(ids):
    return insert("INSERT INTO users (id, name, created_ms, stamp)", [(each, each, 0, 0) for each in ids])


def pile_up_challenges(opponent, count):
    yield from add_ids(ids := [f"junk{number:04}" for number in range(count)])
    soon_ms = calendar_ms() + 600_000
    rows = [(10**9 + number, each, opponent, "standard", soon_ms) for number, each in enumerate(ids)]
    yield from insert("INSERT INTO challenges (token, challenger, opponent, terms, expires_ms)", rows)


async def every_page(player, what):
    pages = [await as_json(player, "lobby")]
    while after := pages[-1].get(f"{what}_after"):
        pages.append(await as_json(player, f"{what} after {after}"))
    return [[each["from"] for each in page[what]] for page in pages]


async def test_a_challenge_behind_a_thousand_others_is_listed_and_can_be_accepted(either):
    bob, zed = await either.login("bob"), await either.login("zed")
    await either.app.store.database.write(lambda: pile_up_challenges("bob", 1000))
    await zed.do("challenge bob")
    assert "`challenges after junk0099` lists more" in (await bob.do("lobby")).text
    pages = await every_page(bob, "challenges")
    assert [*map(len, pages)] == [100] * 10 + [1] and len({name for page in pages for name in page}) == 1001
    assert "`lobby` lists more" in (await bob.ask("accept")).last
    assert "You are" in (await bob.do("accept zed")).text
    assert (await bob.ask("challenges before zed")).code == "bad-argument"


@pytest.mark.parametrize("few", [2, 100])
async def test_seeks_page(either, monkeypatch, few):
    monkeypatch.setattr(lobby, "CHALLENGES_A_PAGE", 2)
    monkeypatch.setattr(challenges, "FEW_SEEKS", few)
    seekers = [await either.login(name) for name in "edcba"]
    for minutes, seeker in enumerate(seekers, 1):
        await seeker.do(f"seek {minutes}+0")
    bob = await either.login("bob")
    assert await every_page(bob, "seeks") == [["b", "a"], ["d", "c"], ["e"]]
    assert (await as_json(bob, "lobby"))["more"]
    assert "1+0" in (await bob.do("accept e")).text


async def test_the_ladder_pages(either, monkeypatch):
    monkeypatch.setattr(player_lists, "_PLACES_LISTED", 2)
    ann = await either.login("ann")

    def rate():
        yield from add_ids("bcde")
        rows = [(each, UNIT * (2000 - place), UNIT, UNIT, 1) for place, each in enumerate([*"bcde", "ann"])]
        yield from insert("INSERT INTO ratings (user_id, rating, deviation, volatility, games)", rows)

    await either.app.store.database.write(rate)
    assert "`ladder after 2` lists the next" in (await ann.do("top")).text
    assert "`ladder -bots after 4`" in (await ann.do("ladder -bots after 2")).text
    pages = [await as_json(ann, line) for line in ("top", "ladder after 2", "ladder after 4")]
    assert [[each["place"] for each in page["ladder"]] for page in pages] == [[1, 2, 5], [3, 4], [5]]
    assert [page["more"] for page in pages] == [True, True, False]
    assert (await ann.ask("ladder after 5")).code == "bad-argument"


async def test_who_and_bots_say_that_there_are_more(server, monkeypatch):
    monkeypatch.setattr(player_lists, "_MOST_ONLINE_LISTED", 2)
    monkeypatch.setattr(club, "_MOST_BOTS_LISTED", 2)
    ann, *_ = [await server.login(name) for name in ("ann", "r1", "r2", "r3")]
    for name in ("r1", "r2", "r3"):
        await server.app.store.people.make_bot(name)
    who, bots = await as_json(ann, "who"), await as_json(ann, "bots")
    assert (len(who["online"]), who["count"], who["more"]) == (2, 4, True)
    assert ([each["name"] for each in bots["online_bots"]], bots["more"]) == (["r1", "r2"], True)


async def test_two_ids_games_do_not_push_the_others_off_the_list_to_watch(either, monkeypatch):
    monkeypatch.setattr(library, "GAMES_A_PAGE", 4)
    monkeypatch.setattr(library, "_GAMES_OF_A_PLAYER", 2)
    ann, bob, mal, pal = [await either.login(name) for name in ("ann", "bob", "mal", "pal")]

    async def begin(one, other, name):
        await one.do(f"challenge {name}")
        await other.do("accept")

    async def listed():
        reply = await as_json(ann, "watch")
        return [each["number"] for each in reply["running_games"]], reply["left_out"], reply["more"]

    await begin(ann, bob, "bob")
    for _ in range(3):
        await begin(mal, pal, "pal")
    assert await listed() == ([4, 3, 2, 1], [], False)
    for _ in range(8):
        await begin(mal, pal, "pal")
    assert await listed() == ([12, 11, 1], ["mal", "pal"], False)
    assert "`player mal` lists" in (await ann.do("watch")).text


async def test_a_page_of_challenges_or_of_an_export_reads_only_its_rows(mariadb):
    with contextlib.closing(await Store.open(Database(driver_for(mariadb.empty_schema()), 1, deadline_s=60))) as store:
        await store.database.write(fill)
        await store.database.write(lambda: pile_up_challenges("bob", 2000))
        for _ in ("stale statistics", "fresh statistics"):
            found, rows = await counted(store, store.challenges.sent_to, "bob", "junk0999", PAGE)
            assert found[0].challenger.id == "junk1000" and len(found) == PAGE and rows <= PAGE * ROWS_A_GAME
            wanted = Selection(range(1), [True, False], "bob", 0, False, oldest_first=True)
            found, rows = await counted(store, store.player_games.select, "ann", wanted, GAMES // 2, PAGE)
            assert found[0][0] == GAMES // 2 + 1 and len(found) == PAGE and rows <= 2 * PAGE * ROWS_A_GAME
            mariadb.sql("USE chess_test; ANALYZE TABLE challenges, users, games, seats, matches")
