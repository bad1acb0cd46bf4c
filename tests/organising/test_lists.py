"""An organiser's lists are never cut in silence, and nobody can crowd the others out of them."""

import pytest

from server.play import chat, safety
from server.play.organising import moderation, room_monitor
from server.store.users import User
from tests.club.table import play
from tests.organising.lesson import FOOLS_MATE, paired
from tests.support.programs import organiser, programs


async def pile_up(server, count):
    mal, pal = await programs(server, "mal pal")
    for _ in range(count):
        await mal.do("challenge pal")
        await pal.do("accept mal")
    return mal


async def test_reports_page_and_one_id_has_only_a_few_open(either, monkeypatch):
    monkeypatch.setattr(moderation, "LINES_A_PAGE", 3)
    monkeypatch.setattr(safety, "MOST_OPEN_REPORTS", 3)
    teacher, ann, _ = await paired(either)
    await ann.do("report 1 he insults me", "report 1", "report 1 and again")
    mal = await pile_up(either, 4)
    await mal.do("report 2", "report 3", "report 4")
    assert await mal.refused("report 5") == "too-many-reports"
    first, second = await teacher.do("reports"), await teacher.do("reports page 2")
    assert (len(first["reports"]), first["more"], first["older"], second["more"]) == (3, True, 1, False)
    assert [each["text"] for each in second["reports"]] == ["he insults me / and again"]


@pytest.mark.parametrize("group", ["", "7b"])
async def test_piled_up_games_leave_the_lesson_on_the_wall_and_the_room_short(either, monkeypatch, group):
    monkeypatch.setattr(room_monitor, "MOST_BOARDS", 3)
    teacher, _, _ = await paired(either)
    await pile_up(either, 6)
    await teacher.do("group 7b add ann bob mal pal")
    wall = await teacher.do(f"wall {group}")
    assert ([board["game"] for board in wall["boards"]], wall["more"]) == ([1, 6, 7], True)
    people = {each["id"]: each for each in (await teacher.do(f"room {group}"))["people"]}
    assert [(len(people[name]["games"]), people[name]["more_games"]) for name in ("ann", "mal")] == [
        (1, False),
        (3, True),
    ]


async def test_a_running_clock_binds_however_many_newer_games_there_are(either):
    teacher, ann, _ = await paired(either)
    [cy] = await programs(either, "cy")
    for _ in range(5):
        await cy.do("challenge ann")
        await ann.do("accept cy")
    assert await teacher.refused("pair ann cy") == "not-free"
    await ann.do("load 1", "abort")
    await teacher.do("pair ann cy")


async def test_the_room_says_when_there_are_more_people(server, monkeypatch):
    teacher, _, _ = await paired(server)
    assert not (await teacher.do("room"))["more"]
    monkeypatch.setattr(room_monitor, "LARGEST_GROUP", 2)
    assert (await teacher.do("room"))["more"]


async def test_a_flood_of_missed_talk_says_so_and_hides_no_other_games(server, monkeypatch):
    monkeypatch.setattr(chat, "LINES_A_PAGE", 2)
    teacher, bob, mal = await organiser(server), *await programs(server, "bob mal")
    await server.app.store.users.add(User("ann", "ann"))
    await teacher.do("pair ann bob", "pair ann mal")
    await bob.do("load 1", "say see you on Monday")
    await mal.do("load 2", *["say boo"] * 4)
    [ann] = await programs(server, "ann")
    await ann.hear("missed-talk", more=True)
    assert [line["name"] for line in (await ann.hear("missed-talk"))["talk"]] == ["bob"]


async def test_a_result_over_one_that_has_just_come_is_stale(server):
    teacher, ann, bob = await paired(server)
    await play(ann, bob, FOOLS_MATE)
    error = (await teacher.ask("result 1 1-0 was unfinished"))["error"]
    assert (error["code"], error["stands"]) == ("stale", "0-1") and "checkmate" in error["message"]
    assert await teacher.refused("result 1 1-0 @3") == "moved-on"
    assert not (await teacher.do("result 1 0-1 was unfinished"))["ruled"]["changed"]
    assert (await teacher.do("result 1 1-0 was 0-1"))["ruled"]["changed"]
