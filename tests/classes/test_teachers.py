"""What a teacher's classes bring with them, and where that ends."""

from server.play.teaching import packs
from tests.classes.school import School
from tests.programs import require
from tests.support.programs import PASSWORD, Program, programs, teacher


def ids(reply, field="people"):
    return [each["id"] for each in reply[field]]


async def test_an_organiser_makes_and_unmakes_a_teacher(school):
    head = school.head
    [login] = (await head.do("staff add Max"))["logins"]
    assert (await head.do("staff add max"))["logins"] == [login | {"password": None}]
    new = await Program.log_in(school.server, "max", login["password"])
    assert new.welcome["role"] == "teacher" and ids(await new.do("room")) == []
    await head.do("group 9c share max", "group 7a share max", "staff remove kim")
    assert await school.kim.refused("room") == "organisers-only"
    classes = {each["name"]: ids(each, "teachers") for each in (await head.do("staff"))["classes"]}
    assert classes == {"7a": ["Max"], "8b": ["lee"], "9c": ["Max"]}
    refusals = {
        "staff add head": "is-organiser",
        "staff remove ann": "no-such-teacher",
        "group 7a share ann": "no-such-teacher",
    }
    assert {line: await head.refused(line) for line in refusals} == refusals
    assert ids(await head.do("reset-password max"), "logins") == ["Max"]
    await head.do("remove max")
    assert [each["name"] for each in (await head.do("groups"))["groups"]] == ["7a", "8b"]


async def test_a_pupil_who_becomes_a_teacher_is_nobodys_pupil(school):
    await school.head.do("staff add ann", "group 7a add head")
    for line in ("reset-password ann", "mute ann", "name head X", "unmute kim", "group 7a remove ann"):
        assert await school.kim.refused(line) == "not-their-pupil"
    assert (
        ids(await school.kim.do("reset-password group:7a"), "logins") == ids(await school.kim.do("room 7a")) == ["bob"]
    )


async def test_a_pupil_in_two_classes_has_both_teachers(school):
    kim, lee = school.kim, school.lee
    await school.head.do("group 8b add ann", "name ann Ann Quill")
    for each, own in ((kim, "7a"), (lee, "8b")):
        [ann] = [person for person in (await each.do("room"))["people"] if person["id"] == "ann"]
        assert (ann["real_name"], ann["groups"]) == ("Ann Quill", [own])
        assert {
            await each.refused(line) for line in ("remove ann", "suspend ann", "unsuspend ann", "remove group:" + own)
        } == {"in-another-class"}
    assert await kim.refused("group 8b remove ann") == "not-their-class"
    await lee.do("mute ann", "group Club add ann")
    assert [each["deed"] for each in (await kim.do("log"))["log"]] == [
        "mute",
        "name",
        "share",
        "group-add",
        "group-add",
    ]
    await lee.do("group 8b remove ann", "group Club delete")
    await kim.do("suspend ann")


async def test_one_teachers_bell_leaves_a_shared_pupil_in_the_others_lesson(start_site, visit, db):
    school = await School.open(site := await start_site(db))
    await school.head.do("group 8b add ann")
    tablet = await visit(site)
    await tablet.post("/join", code=(await school.kim.do("code open 7a"))["code"], id="ann")
    await school.kim.do("pair ann bob")
    assert (await school.lee.do("lesson end 8b"))["logged_out"] == 0
    assert (await school.kim.do("log"))["log"][0]["text"] == "lee paused the games of a class."
    assert (await school.kim.do("lesson end 7a"))["logged_out"] == 1


async def test_a_teacher_shares_a_class_and_takes_back_only_that(school):
    kim, lee = school.kim, school.lee
    await kim.do("group 7a share lee")
    assert ids(await lee.do("room")) and await lee.refused("group 7a unshare kim") == "not-their-share"
    assert await lee.refused("group 7a delete") == "not-their-share"
    await teacher(school.server, "max")
    await lee.do("group 7a share max", "group Mine add ann")
    assert "1 of its pupils" in (await kim.do("group 7a unshare lee", "group 7a unshare lee"))["summary"]
    assert await lee.refused("room 7a") == await lee.refused("ladder group:7a") == "not-their-class"
    await kim.do("group 7a unshare max")
    await kim.do("group 7a unshare kim")
    assert (await kim.do("groups"))["groups"] == []


async def test_a_class_moves_up_with_its_teacher_its_log_and_its_pause(school):
    kim, head = school.kim, school.head
    await kim.do("pair group:7a 10+0", "pause group:7a")
    assert await kim.refused("group 7a rename 8B") == "group-name-taken"
    await head.do("group 7a remove ann bob")
    logged = (await kim.do("log"))["log"]
    await kim.do('group 7a rename "Year 8"', 'group "year 8" rename "YEAR 8"')
    assert (await kim.do("groups"))["groups"] == [{"name": "YEAR 8", "members": 0}]
    assert (await kim.do("log"))["log"][2:] == logged and await kim.refused("room 7a") == "no-such-group"
    assert (await head.do('resume group:"year 8"'))["games"] == [1]


async def test_an_announcement_reaches_only_those_who_are_meant(school):
    await school.kim.do("announce for mine")
    await school.head.do("announce group:8b for theirs", "announce for all")
    for pupil, first in ((school.ann, "for mine"), (school.cy, "for theirs"), (school.lee, "for all")):
        assert (await pupil.hear("announcement"))["announcement"]["text"] == first
    assert (await school.ann.hear("announcement"))["announcement"]["text"] == "for all"


async def test_a_report_reaches_the_staff_concerned_and_never_the_one_reported(school):
    kim, lee = school.kim, school.lee
    await kim.do("pair ann bob", "pair kim ann")
    await school.ann.do("report 2 he shouts", "report 1 he cheats")
    assert (await kim.hear("report"))["report"]["game"] == 1 and not await lee.has_heard("report")
    assert [each["game"] for each in (await kim.do("reports"))["reports"]] == [1]
    assert await kim.refused("reports close 2") == "not-their-game"
    assert len((await school.head.do("reports"))["reports"]) == 2
    await school.cy.do("watch 1", "report 1 they call me names")
    await lee.hear("report")
    assert await lee.refused("result 1 void") == "not-their-game"
    await school.ann.do("load 1", "say a rude word")
    assert [each["by"] for each in (await lee.do("reports"))["reports"]] == ["cy"]
    assert (await lee.do("talk 1"))["talk"] == (await lee.do("reports close 1", "reports"))["reports"] == []
    assert [each["by"] for each in (await kim.do("reports"))["reports"]] == ["ann"]
    await kim.do("reports close 1")
    assert await kim.refused("remove ann") == "still-reported-elsewhere"


async def test_a_teachers_tournament_is_theirs_to_run_and_open_to_other_classes(school):
    kim, lee = school.kim, school.lee
    await kim.do("tournament new Cup swiss 3 manual", "tournament join 1 group:7a")
    await lee.do("tournament join 1 group:8b", "tournament withdraw 1 dee", "tournament join 1 dee")
    assert await lee.refused("tournament start 1") == "not-their-tournament"
    await kim.do("tournament start 1")
    assert (await lee.do("pause all"))["tournament_numbers"] == []
    assert (await kim.do("pause all"))["tournament_numbers"] == [1]
    resumed = await lee.do("resume all")
    assert resumed["tournament_numbers"] == resumed["games"] == []
    await kim.do(
        "tournament resume 1", "tournament result 1 1 1 1-0", "tournament result 1 1 2 1-0", "tournament withdraw 1 cy"
    )


async def test_the_bell_stops_another_tournament_only_if_it_is_all_ones_own_pupils(school):
    await school.head.do("tournament new Cup swiss 3 manual", "tournament join 1 group:7a", "tournament start 1")
    assert (await school.kim.do("pause group:7a"))["tournament_numbers"] == [1]


async def test_voiding_the_leftovers_spares_tournaments_finished_games_and_other_classes(school):
    kim = school.kim
    await kim.do("pair ann bob", "pair ann bob", "result 1 1-0", "pause 2")
    await kim.do("tournament new Cup swiss 1", "tournament join 1 group:7a", "tournament start 1")
    await school.lee.do("pair cy dee")
    assert [(await kim.do(line))["games"] for line in ("result all void", "result group:7a void")] == [[2], []]
    assert [(await kim.do(f"watch {game}"))["result"] for game in (1, 2, 3, 4)] == ["1-0", "*", None, None]
    assert (await school.head.do("result all void"))["games"] == [4]


async def test_staff_open_a_pupils_game_against_the_computer_and_the_pupil_is_told(start_local):
    school = await School.open(server := await start_local(engine=require("stockfish")))
    kim, ann, [adult] = school.kim, school.ann, await programs(server, "adult")
    await ann.do("start standard", "adjourn", "start computer 1")
    await adult.do("start computer 1")
    assert [each["computer_game"] for each in (await kim.do("room 7a"))["people"]] == [2, None]
    for each, game in ((kim, 1), (school.lee, 2), (school.bob, 2), (school.head, 3)):
        assert await each.refused(f"watch {game}") == "no-public-game"
    await kim.do("watch 2")
    assert (await ann.hear("looked-on"))["onlooker"] == {"game": 2, "by": "kim"}
    await ann.do("e4")
    await kim.hear("step")
    assert "e4" in "".join((await kim.do("pgn"))["lines"])
    assert {await kim.refused(line) for line in ("d4", "resign", "takeback")} == {"no-seat"}
    await school.head.do("group 7a unshare kim")
    await kim.hear("gone")


async def test_one_teachers_packs_leave_room_for_a_colleagues(server, monkeypatch):
    monkeypatch.setattr(packs, "MOST_PACKS", 1)
    school, puzzle = await School.open(server), "Ra8# fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1"
    await school.kim.do(f"pack add One {puzzle}")
    assert await school.kim.refused(f"pack add Two {puzzle}") == "too-many-packs"
    await school.lee.do(f"pack add Two {puzzle}")


async def test_a_teachers_token_has_no_powers(site):
    await teacher(site, "kim")
    token = (await (await Program.log_in(site, "kim", PASSWORD)).do("token new"))["token"]
    assert not (await site.app.tokens.check(token)).profile.is_staff
