"""Homework belongs to a class and may have a date, and a teacher has power only over their own."""

from datetime import UTC, datetime

import pytest

from server.games.refusal import Refusal
from server.play.teaching.days import read_due
from server.play.teaching.packs import store_pack
from server.store import assignments, progress
from tests.classes.school import School
from tests.support.programs import Program
from tests.teaching.packs import BACK_RANK, EPD, LADDER, put, read
from tests.teaching.test_changing_packs import before_the_first


@pytest.fixture
async def school(either):
    await put(either, "week", EPD)
    return await School.open(either)


async def homework(pupil):
    return [(each["pack"], each["due"]) for each in (await pupil.do("homework"))["homework"]]


async def grid(teacher, line, *fields):
    return {row["id"]: [row[each] for each in fields] for row in (await teacher.do(f"progress {line}"))["progress"]}


async def test_whoever_joins_gets_it_and_it_follows_a_new_name(school):
    head, kim, ann, bob, cy = school.head, school.kim, school.ann, school.bob, school.cy
    await kim.do("assign week group:7A due 2099-01-15", "unassign week bob", "group 7a rename 8a")
    await head.do("group 8a add cy")
    assert (await cy.hear("homework"))["assigned"] == {"pack": "week", "kind": "puzzle", "due": "2099-01-15"}
    assert await homework(ann) == await homework(cy) == [("week", "2099-01-15")] and await homework(bob) == []
    assert "  week: 0 of 2 solved, due 2099-01-15" in (await Program.log_in(school.server, "cy")).welcome["lines"]

    await kim.do("group 8a remove cy", "assign week group:8a due 2099-02-01")
    assert await homework(cy) == [] and await homework(ann) == await homework(bob) == [("week", "2099-02-01")]
    await kim.do("assign week ann", "assign week group:8a")
    assert await homework(ann) == [("week", None)]
    assert (await kim.do("unassign week group:8a"))["changed"] == ["ann", "bob"]
    assert await homework(ann) == await homework(bob) == []

    await head.do("group new share kim")
    assert (await kim.do("assign week group:new"))["changed"] == [] and await grid(kim, "week group:new") == {}
    await kim.do("group new add ann")
    assert await homework(ann) == [("week", None)]


async def test_what_is_due_first_comes_first_and_one_pupil_can_have_more_time(school):
    kim, ann = school.kim, school.ann
    await kim.do("assign Map ann", "assign Starter group:7a due 2099-03-01", "assign week group:7a due 2099-01-15")
    assert await homework(ann) == [("week", "2099-01-15"), ("Starter", "2099-03-01"), ("Map", None)]
    await kim.do("assign week ann due 2099-04-01")
    assert await homework(ann) == [("Starter", "2099-03-01"), ("week", "2099-04-01"), ("Map", None)]
    assert await grid(kim, "week group:7a", "due") == {"ann": ["2099-04-01"], "bob": ["2099-01-15"]}
    await kim.do("assign week ann")
    await ann.do("homework week", "Ra8", "Nc7")
    assert (await homework(ann))[-1] == ("week", "2099-01-15")
    for line in ("due", "due 15.1.2099", "due 2099-02-30", "due 20990115", "due 0099-01-15", "due 2099-01-15 bob"):
        assert await kim.refused(f"assign Map bob {line}") in ("usage", "bad-due-day"), line
    assert await homework(school.bob) == [("week", "2099-01-15"), ("Starter", "2099-03-01")]


async def test_work_is_late_from_the_midnight_after_its_day_and_undated_work_never(school, monkeypatch):
    kim, ends_ms = school.kim, read_due("2020-06-30", None).ends_ms
    await kim.do("assign week group:7a due 2020-06-30")
    await school.ann.do("homework week")
    for at_ms, move in [(ends_ms - 1, "Ra8"), (ends_ms, "Nc7")]:
        monkeypatch.setattr(progress, "calendar_ms", lambda at_ms=at_ms: at_ms)
        await school.ann.do(move)
    monkeypatch.setattr(progress, "calendar_ms", lambda: None)
    await school.bob.do("homework week", "Ra8")
    assert await grid(kim, "week", "late_exercises", "overdue") == {"ann": [[2], False], "bob": [[], True]}
    assert "  week: 1 of 2 solved, overdue since 2020-06-30" in (await school.bob.do("homework"))["lines"]
    [done] = (await kim.do("record ann"))["homework"]
    assert (done["late"], done["finished_ms"]) == (1, ends_ms)
    await kim.do("assign week group:7a due 2099-01-15")
    assert await grid(kim, "week", "late", "overdue") == {"ann": [0, False], "bob": [0, False]}


async def test_a_date_holds_only_for_what_was_in_the_pack_by_then(school, monkeypatch):
    kim, ann, ends_ms = school.kim, school.ann, read_due("2020-06-30", None).ends_ms
    first, second = EPD.splitlines(keepends=True)
    await put(school.server, "forks", second)
    await kim.do("assign forks group:7a due 2020-06-30")
    with monkeypatch.context() as earlier:
        for module in (assignments, progress):
            earlier.setattr(module, "calendar_ms", lambda: ends_ms - 1)
        await put(school.server, "forks", EPD)
        await ann.do("homework forks", "Ra8", "Nc7")
    for text in (second + first, f"{LADDER[:-4]} bm Ra7;\n{EPD}"):
        await put(school.server, "forks", text)
    assert await grid(kim, "forks", "solved", "due", "overdue") == {
        "ann": [2, None, False],
        "bob": [0, "2020-06-30", True],
    }
    for pupil, moves in [(ann, ["Ra7"]), (school.bob, ["Ra7", "Ra8", "Nc7"])]:
        await pupil.do("homework forks", *moves)
    assert await grid(kim, "forks", "solved", "late_exercises") == {"ann": [3, []], "bob": [3, [2, 3]]}
    [done] = (await kim.do("record ann"))["homework"]
    assert (done["due"], done["late"], done["overdue"]) == ("2020-06-30", 0, False)

    await school.head.do("pack remove forks")
    await put(school.server, "forks", f"{LADDER[:-4]} bm Ra7;\n")
    await kim.do("assign forks group:7a due 2020-06-30")
    assert await grid(kim, "forks", "late") == {"ann": [1], "bob": [1]}


async def test_what_takes_a_built_in_packs_place_after_its_date_is_due_by_the_next(school):
    await school.kim.do("assign Starter ann due 2020-06-30")
    await put(school.server, "Starter", EPD)
    assert await homework(school.ann) == [("Starter", None)]
    await school.kim.do("assign Starter ann due 2099-01-15")
    assert await homework(school.ann) == [("Starter", "2099-01-15")]


def test_a_due_day_ends_where_it_was_set():
    assert read_due("2027-01-15", -480).ends_ms == 1000 * datetime(2027, 1, 16, 8, tzinfo=UTC).timestamp()
    with pytest.raises(Refusal, match="is no day"):
        read_due("2027-W02-5", 0)


async def test_neither_of_two_teachers_takes_away_the_others_homework(school):
    head, kim, lee, ann = school.head, school.kim, school.lee, school.ann
    await head.do("group 8b add ann")
    await lee.do("assign week group:8b due 2020-01-01", "assign Map ann due 2099-05-01")
    for pack in "week", "Map":
        assert await kim.refused(f"unassign {pack} ann") == "colleagues-homework"
    await kim.do("assign week group:7a due 2099-01-15", "assign Map ann due 2099-06-01")
    assert await homework(ann) == [("week", "2020-01-01"), ("Map", "2099-05-01")]
    assert (await grid(kim, "week group:7a", "overdue"))["ann"] == [False]
    for line in ("week ann", "Map ann", "week group:7a", "Map group:7a"):
        assert (await kim.do(f"unassign {line}"))["kept"] == ["ann"]
    assert await homework(ann) == [("week", "2020-01-01"), ("Map", "2099-05-01")]

    await head.do("unassign week ann", "group 8b unshare lee", "assign Starter ann")
    await kim.do("unassign Map ann", "unassign Starter ann")  # since no other teacher of hers has set them
    assert await homework(ann) == []


async def test_more_time_is_part_of_the_classs_homework_and_comes_and_goes_with_it(school):
    head, kim, ann, bob = school.head, school.kim, school.ann, school.bob
    await head.do("group 8b add ann", "group 8b remove cy")
    await school.lee.do("assign week group:8b due 2020-01-01")
    await kim.do("assign week group:7a due 2099-01-01", "assign week ann bob due 2099-02-01")
    assert await grid(kim, "week ann", "due", "overdue") == {"ann": ["2099-02-01", False]}
    await head.do("assign week ann due 2099-03-01", "assign Map ann", "group 7a remove bob")
    await kim.do("unassign week ann", "assign Map group:7a", "unassign Map group:7a")
    assert await homework(ann) == [("week", "2099-03-01"), ("Map", None)] and await homework(bob) == []
    await head.do("group 7a remove ann", "group 7a add ann bob")
    assert await homework(bob) == [("week", "2099-01-01")] and len(await grid(kim, "week group:7a")) == 2


async def test_a_pupil_who_changes_class_keeps_their_work_on_record_and_misses_no_date(school):
    await school.kim.do("assign week group:7a due 2020-01-01", "assign Map group:7a")
    await school.lee.do("assign Starter group:8b due 2020-01-01")
    await school.ann.do("homework week", "Ra8", "Nc7")
    await school.bob.do("homework week", "Ra8")
    await school.head.do("group 8b add ann bob", "group 7a delete")
    assert await homework(school.ann) == [("Starter", None)]
    for name, past in (("ann", ("week", 2, 2, False)), ("bob", ("week", 1, 0, False))):
        record = (await school.lee.do(f"record {name}"))["homework"]
        assert [(a["pack"], a["solved"], a["late"], a["overdue"]) for a in record] == [("Starter", 0, 0, False), past]


async def test_a_teacher_sees_the_work_of_their_own_pupils(school):
    kim, lee = school.kim, school.lee
    await kim.do("assign week group:7a")
    await lee.do("assign week cy")
    for staff, ids in [(kim, ["ann", "bob"]), (lee, ["cy"]), (school.head, ["ann", "bob", "cy"])]:
        assert [*await grid(staff, "week")] == ids
        assert (await staff.do("pack list"))["packs"][-1]["assigned"] == len(ids)
    assert (await lee.do("progress week"))["classes"] == []
    for line in ("progress week ann", "tries week ann 1", "assign week ann", "unassign week ann", "assign week kim"):
        assert await lee.refused(line) == "not-their-pupil"
    assert await lee.refused("unassign week group:7a") == "not-their-class"


async def test_a_pack_is_its_makers_and_stays_while_a_colleague_has_set_it(school):
    head, kim, lee = school.head, school.kim, school.lee
    await kim.do(f"pack add forks Ra8 fen {BACK_RANK}", "assign forks group:7a")
    await head.do(f"pack add forks Re8 fen {BACK_RANK}")
    for line in (*(f"add {name} Ra2 fen {BACK_RANK}" for name in ("FORKS", "week", "starter")), "remove forks"):
        assert await lee.refused(f"pack {line}") == "not-their-pack"
    for whom in ("group:8b", "cy"):
        await lee.do(f"assign forks {whom}")
        assert await kim.refused("pack remove forks") == "pack-set-by-others"
        await lee.do(f"unassign forks {whom}")
    await kim.do("pack remove forks")
    assert await homework(school.ann) == []
    await lee.do(f"pack add forks Ra8 fen {BACK_RANK}")
    assert await kim.refused("pack remove forks") == "not-their-pack"


async def test_of_two_teachers_who_race_for_a_name_the_first_keeps_it(school, monkeypatch):
    dao, parts = school.server.app.store.packs, read(EPD).parts
    before_the_first(monkeypatch, dao, "put", lambda: store_pack(dao, {}, "forks", "puzzle", parts, teacher="kim"))
    assert await school.lee.refused(f"pack add forks Re8 fen {BACK_RANK}") == "not-their-pack"
    assert [(each.owner, each.size) for each in await dao.named(["forks"])] == [("kim", 2)]
