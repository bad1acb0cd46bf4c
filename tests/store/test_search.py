"""Searching one's games, and what lists say of a pause, on both stores."""

import asyncio
import io
from datetime import UTC, datetime, timedelta

import pytest

from server.store import search
from server.store.users import User
from tests.club.table import as_json, play, sit_down
from tests.support.lines import PATIENCE_S, eventually

IMPORTED = [
    ("Петров, Иван", "Müller", "Club night", "1972.07.11", "1-0"),
    ("Müller", "Ann", "Open 100%", "1972.??.??", "0-1"),
    ('O\\"Neil [x]', "Петров, Иван", "a_b @7", "2001.12.31", "1/2-1/2"),
    ("Ann", "Annabel", "?", "????.??.??", "0-1"),
]
PGN = "".join(
    f'[White "{white}"]\n[Black "{black}"]\n[Event "{event}"]\n[Date "{date}"]\n\n1. e4 {result}\n\n'
    for white, black, event, date, result in IMPORTED
)


async def found(player, filters):
    return [game["number"] for game in (await as_json(player, f"games {filters}"))["games"]]


async def test_each_filter_finds_its_games_and_no_others(either, monkeypatch):
    monkeypatch.setattr(search, "GAMES_A_SLICE", 2)
    ann, bob = await sit_down(either)
    await play(ann, bob, "f3 e5 g4 Qh4#")
    await ann.do("save Straße am See")
    await bob.do("challenge ann white", "save his own name")
    await ann.do("accept bob", "adjourn alone", "start race a,b 2", "start standard")
    await either.app.archive.import_pgn(User("ann", "ann"), io.BytesIO(PGN.encode()))
    mated, running, race, solo, petrov, partly_dated, drawn, undated = (await found(ann, "all"))[::-1]
    begun = datetime.fromtimestamp((await as_json(ann, "games"))["games"][0]["started_ms"] / 1000, UTC)
    far_zone, days = ("+23:00", 1) if begun.hour >= 12 else ("-23:00", -1)
    expected = {
        "opponent:BO": {mated, running},
        "opponent:ann": {partly_dated, undated},  # one is not one's own opponent
        "opponent:петров": {petrov, drawn},
        'opponent:"ПЕТРОВ,  иван" result:draw': {drawn},
        "opponent:MU\u0308LLER": {petrov, partly_dated},
        'opponent:"o""neil [x]"': {drawn},
        "opponent:[": {drawn},
        "opponent:ü*": set(),
        "opponent:'": set(),
        "name:STRASSE": {mated},
        "name:straße": {mated},
        "name:own": set(),  # that is Bob's name for it
        'name: "club night"': {petrov},
        "name:%": {partly_dated},
        "name:_": {drawn},
        'name:"b @7"': {drawn},
        "result:lost": {mated, undated},
        "result:won": {partly_dated},
        "result:won opponent:müller": {petrov, partly_dated},
        "result:lost opponent:annabel": {undated},
        "result:0-1": {mated, partly_dated, undated},
        "result:1-0": {petrov},
        "result:unfinished": {running, solo},
        "date:1972": {petrov, partly_dated},
        "date:1972-08": {partly_dated},
        "date:1972.07.11": {petrov, partly_dated},
        "from:1973 to:2001-12-31": {drawn},
        "to:2001-12-30": {petrov, partly_dated},
        "from:2002": {mated, running, race, solo, undated},
        f"date:{begun:%F} result:unfinished kind:chess name:standard": {solo},
        f"date:{begun:%F} zone:{far_zone} name:standard": set(),
        f"date:{begun + timedelta(days):%F} zone:{far_zone} name:standard": {solo},
        "all kind:RACE": {race},
        f"kind:chess before {petrov}": {mated, running, solo},
    }
    for filters, numbers in expected.items():
        assert await found(ann, filters) == sorted(numbers, reverse=True), filters
    imported = [game for game in (await as_json(ann, "games all"))["games"] if game["imported"]]
    assert [(game["event"], game["date"]) for game in imported] == [
        (None, None), ("a_b @7", "2001.12.31"), ("Open 100%", "1972.??.??"), ("Club night", "1972.07.11"),
    ]  # fmt: skip
    assert await found(bob, "result:won") == [mated]
    assert await found(bob, "opponent:петров") == []


async def test_nobody_wins_or_loses_a_game_in_which_they_move_both_sides(either):
    ann = await either.login("ann")
    await ann.do("start standard", "f3", "e5", "g4", "Qh4")
    assert [len(await found(ann, f"result:{each}")) for each in ("0-1", "won", "lost")] == [1, 0, 0]


async def test_a_long_search_names_its_next_page(either, monkeypatch):
    monkeypatch.setattr(search, "GAMES_A_SLICE", 150)
    ann = await either.login("ann")
    await either.app.archive.import_pgn(User("ann", "ann"), io.BytesIO(PGN.encode() * 110))
    first = await ann.do('games opponent:"Петров, Иван"')
    second = await ann.do(first.body[-1].split("`")[1])
    numbers = [int(line.split()[0]) for line in first.body[1:-1] + second.body[1:]]
    assert len(first.body) == 202 and len(numbers) == 220 and numbers == sorted(set(numbers), reverse=True)


async def test_searches_share_one_connection_and_a_move_passes_them(server, monkeypatch):
    ann, _ = await sit_down(server)
    database, going, begun = server.app.store.database, asyncio.Event(), []
    read = database.read

    async def hold_slices(begin):
        if getattr(begin, "func", None) is search.read_slice:
            begun.append(begin)
            async with database.pool.connection(PATIENCE_S):
                await going.wait()
        return await read(begin)

    monkeypatch.setattr(database, "read", hold_slices)
    searchers = [await server.login(f"user{number}") for number in range(2 * database.pool.size)]
    for searcher in searchers:
        searcher.send("games opponent:nobody")
    await eventually(lambda: begun)
    await ann.do("e4")
    assert len(begun) == 1
    going.set()
    for searcher in searchers:
        assert (await searcher.read()).body == ["None of your games matches."]


@pytest.mark.parametrize(
    ("filters", "named"),
    [
        ("bob", "bob"),
        ("colour:white", "colour"),
        ('name:"open', "open"),
        ("name:a name:b", "twice"),
        ("name:" + "x" * 101, "100"),
        ("result:good", "unfinished"),
        ("date:2024-02-30", "2024-02-30"),
        ("date:0000", "0000"),
        ("from:2024 to:2023", "before"),
        ("kind:go", "sokoban"),
        ("zone:mars", "UTC"),
    ],
)
async def test_a_bad_filter_is_named(server, filters, named):
    reply = await (await server.login("ann")).ask(f"games {filters}")
    assert reply.code == "bad-argument" and named in reply.last


async def test_an_adjourned_game_is_listed_as_paused(either):
    async def listed(player):
        [own], [public] = (await as_json(player, "games"))["games"], (await as_json(player, "watch"))["running_games"]
        assert own["paused"] == public["paused"]
        return own["paused"], own["my_turn"]

    ann, bob = await sit_down(either, "5+3")
    await play(ann, bob, "e4 e5")
    await ann.do("adjourn")
    assert await listed(ann) == (None, True)
    await bob.do("adjourn")
    assert await listed(ann) == ("adjourned", True)
    for command in ("games", "watch"):
        text = (await ann.do(command)).text
        assert "adjourned" in text and "your turn" not in text
    [game] = await found(ann, "")
    await ann.do(f"load {game}", "draw")  # an offer ends no pause
    assert await listed(bob) == ("adjourned", False)
    await bob.do(f"load {game}")
    await ann.hear("goes on")
    assert await listed(ann) == (None, True)
    await ann.do("resign")

    cat, dan = await sit_down(either, names=("cat", "dan"))
    await cat.do("adjourn")
    await dan.do("adjourn")
    assert await listed(cat) == (None, True)  # with no clock, either may move on at once
