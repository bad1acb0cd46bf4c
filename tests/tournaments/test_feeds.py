"""What pages follow of tournaments, and what that costs."""

import asyncio
from collections import Counter

import pytest

from server.play.people import accounts
from server.play.tournaments import fide
from server.protocol.messages import Feed
from tests.club.table import leave
from tests.support.programs import PASSWORD, organiser, programs
from tests.tournaments.event import Event
from tests.web.site import PageSocket


@pytest.fixture
def follow(visit):
    async def follow(server, name, request, **fields):
        """A page that follows this as feed 1."""
        page = await PageSocket.open(await visit(server, name, PASSWORD if name == "teacher" else ""))
        await page.request(request, feed=1, **fields)
        return page

    return follow


def count_readings(server):
    readings, table = Counter(), server.console.edge.handlers.table

    def counted(handler):
        def read(caller, request):
            readings[type(request).__name__, caller.actor.user.id] += 1
            return handler(caller, request)

        return read

    table.update({request: counted(handler) for request, handler in table.items() if issubclass(request, Feed)})
    return readings


def leader(table):
    return table["standings"][0]["id"], table["standings"][0]["points"]


def news_in(own):
    return [each["news"] for each in own["notices"]]


async def test_a_result_is_read_once_for_all_viewers_and_for_no_other_players_header(start_site, follow, monkeypatch):
    monkeypatch.setattr(accounts, "_WATCH_EVERY_S", 3600)  # it would see a new organiser, and have every feed read
    site = await start_site()
    event = await Event.start(site, "a b c d e f", "swiss 2 manual")
    pages = [await follow(site, name, "read-standings", tournament=1) for name in "abcdef" * 4]
    for page in pages:
        await page.request("my-tournaments", feed=2)
        await page.shown(2, lambda own: own["playing_in"] and own["playing_in"][0]["own_game"])
    header = await follow(site, "a", "my-tournaments")
    readings, rankings, tie_breaks = count_readings(site), [], fide.tie_breaks
    monkeypatch.setattr(fide, "tie_breaks", lambda *a, **k: rankings.append(a) or tie_breaks(*a, **k))
    await event.teacher.do("result 1 0-1")
    await header.shown(1, lambda own: own["playing_in"][0]["own_game"] is None)
    for page in pages:
        await page.shown(1, lambda table: leader(table) == ("d", 1))
    assert len(rankings) == 1
    assert sum(count for (feed, _), count in readings.items() if feed == "ReadStandings") <= 5
    assert {name for feed, name in readings if feed == "MyTournaments"} <= {"a", "d"}


async def test_the_header_s_feed_takes_no_query(site, follow, monkeypatch):
    await Event.start(site, "a b", "swiss 1 manual")
    page = await follow(site, "a", "my-tournaments")
    own = await page.shown(1, lambda own: own["playing_in"] and own["playing_in"][0]["own_game"])
    assert own == {"playing_in": [{"tournament": 1, "name": 'Autumn "Cup"', "own_game": 1}], "notices": []}
    with monkeypatch.context() as patch:
        patch.setattr(site.app.tournaments, "_dao", None)
        patch.setattr(site.app.tournaments, "_records", None)
        assert await page.request("my-tournaments") == own


async def test_slow_tie_breaks_hold_up_no_other_feed(site, follow, monkeypatch):
    event = await Event.start(site, "a b c d", "swiss 2 manual")
    tables = [
        await follow(site, name, request, tournament=1)
        for name in ("a", "teacher")
        for request in ("read-standings", "read-crosstable")
    ]
    pairings = await follow(site, "b", "read-pairings", tournament=1)
    may_answer, tie_breaks = asyncio.Event(), fide.tie_breaks

    async def slowly(*arguments, **options):
        await may_answer.wait()
        return await tie_breaks(*arguments, **options)

    monkeypatch.setattr(fide, "tie_breaks", slowly)
    for game in (1, 2):
        await event.teacher.do(f"result {game} 0-1")
        await pairings.shown(1, lambda table, game=game: table["pairings"][game - 1]["result"] == "0-1")
    may_answer.set()
    await tables[1].shown(1, lambda table: [row["points"] for row in table["crosstable"]] == [1, 1, 0, 0])


async def test_a_shared_answer_holds_nothing_of_other_players_or_for_organisers(site, follow):
    event = await Event.open(site, "a b c", "swiss 1")
    await event.do("withdraw", "c")
    teacher, *pages = [await follow(site, name, "read-tournament", tournament=1) for name in ("teacher", "a", "c")]
    shown = await pages[0].shown(1)
    assert shown["joined"] and not shown.keys() & {"shut_out", "offline", "dropouts"}
    assert await pages[1].shown(1) == shown | {"joined": False, "shut_out": True, "own_withdrawal": "organiser"}
    lists = [await follow(site, name, "read-tournaments") for name in "abc"]
    await event["b"].do("tournament withdraw 1")
    rows = [
        (await each.shown(1, lambda shown: shown["tournaments"][0]["players"] == 1))["tournaments"][0] for each in lists
    ]
    assert [(row["joined"], "shut_out" in row) for row in rows] == [(True, False), (False, False), (False, True)]
    assert "format: Swiss of 1 round, no clock" in (await event["b"].do("tournament join 1"))["lines"]
    await lists[1].raw.close()
    assert (await pages[0].refusal("name-entrants", tournament=1))["reason"] == "organisers-only"
    assert (await teacher.shown(1))["offline"] == []
    await leave(site, event["b"], "b")
    await teacher.shown(1, lambda shown: shown.get("offline") == ["b"])


async def test_every_change_reaches_the_pages_of_another_server(start_site, follow, mariadb, redis):
    db = mariadb.empty_schema()
    here, there = await start_site(db, redis=redis), await start_site(db, redis=redis)
    listing = await follow(there, "eve", "read-tournaments", finished=1)
    event = await Event.open(here, "a b c", "swiss 1 manual")
    await listing.shown(1, lambda shown: [each["players"] for each in shown["tournaments"]] == [3])
    standings = await follow(there, "eve", "read-standings", tournament=1)
    await event.teacher.do("suspend c")
    await standings.shown(1, lambda table: len(table["standings"]) == 2)
    header = await follow(there, "b", "my-tournaments")
    await event.paired("start")
    await header.shown(1, lambda own: own["playing_in"] and own["playing_in"][0]["own_game"])
    await event.rule("1-0")
    await listing.shown(1, lambda shown: shown["tournaments"][0]["state"] == "finished")
    await header.shown(1, lambda own: not own["playing_in"])
    await standings.shown(1, lambda table: table["state"] == "finished" and leader(table) == ("a", 1))
    await event.do("result", "1 1 0-1")
    await standings.shown(1, lambda table: leader(table) == ("b", 1))


async def test_a_notice_lasts_as_long_as_it_holds(site, follow):
    event = await Event.start(site, "a b c", "swiss 3 manual")
    page = await follow(site, "c", "my-tournaments")
    own = await page.shown(1, lambda own: news_in(own) == ["bye"])
    assert own["notices"][0]["text"] == 'You have no game in round 1 of Autumn "Cup": a bye, which scores 1.'
    await event.rule("1-0")
    await page.shown(1, lambda own: news_in(own) == [])
    await event.do("withdraw", "c")
    await page.shown(1, lambda own: news_in(own) == ["withdrawn"] and not own["playing_in"])
    await event.do("join", "c")
    await page.shown(1, lambda own: news_in(own) == [] and own["playing_in"])


async def test_a_tournament_is_made_with_its_players_or_not_at_all(site, follow):
    teacher, _ = await organiser(site), await programs(site, "a b c")
    await teacher.do("group 4b add a b c teacher", "suspend c")
    page = await follow(site, "teacher", "read-tournaments")
    cup = {"name": "Cup", "format": "roundrobin", "length": 1, "terms": {}}
    for change, reason in [
        ({"people": {"groups": ["4c"]}}, "no-such-group"),
        ({"people": {"ids": ["a", "c"]}}, "player-suspended"),
        ({"length": 3}, "tournament-setting"),
        ({"terms": {"variant": "atomic"}}, "no-such-terms"),
        ({"terms": {"side": 0}}, "tournament-colour"),
    ]:
        assert (await page.refusal("create-tournament", **cup | change))["reason"] == reason
    assert (await page.request("create-tournament", **cup, people={"groups": ["4b"]}))["players"] == 2
    [listed] = (await page.shown(1, lambda shown: shown["tournaments"]))["tournaments"]
    assert listed["about"] == ["round robin", "no clock", "2 players"]
    refused = await page.refusal("rule-board", tournament=1, round=1, board=1, ruling="2-0")
    assert refused["code"] == "bad-argument" and refused["reason"] != "no-such-board"


@pytest.mark.parametrize("reads_before", [1, 2])
async def test_one_that_starts_or_ends_while_the_list_is_read_is_listed_once(site, monkeypatch, reads_before):
    event = await Event.open(site, "a b", "swiss 1")
    if reads_before == 2:
        await event.paired("start")
    newest, reads = site.app.store.tournaments.newest, []

    async def move_on_between(*arguments, **options):
        reads.append(await newest(*arguments, **options))
        if len(reads) == reads_before == 1:
            await event.paired("start")
        elif len(reads) == reads_before:
            await event.rule("1-0")
            await event.until(state="finished")
        return reads[-1]

    monkeypatch.setattr(site.app.store.tournaments, "newest", move_on_between)
    listed, _ = await site.app.tournaments.listing()
    assert [each.header.number for each in listed] == [1]
