"""Joining and leaving: who may, who holds a place, and what races with it."""

import asyncio
import csv
import io

import pytest

from server.play.tournaments import entries, fide
from server.store.tournament_rows import Format
from tests.support.lines import eventually
from tests.support.programs import PASSWORD, Program
from tests.tournaments.event import Event, gacrux


@pytest.fixture
def pairings(monkeypatch):
    """Each attempt to pair a Swiss round puts an event here, and waits until it is set."""
    begun, dutch_round = asyncio.Queue(), fide.dutch_round

    async def slowly(*arguments):
        begun.put_nowait(may_answer := asyncio.Event())
        await may_answer.wait()
        return await dutch_round(*arguments)

    monkeypatch.setattr(fide, "dutch_round", slowly)
    return begun


async def begin_to_pair(event, pairings):
    """Round 1, by an organiser who does not wait for the answer."""
    (await Program.log_in(event.server, "teacher", PASSWORD)).player.send("tournament start 1")
    return await pairings.get()


async def test_only_staff_undo_staffs_withdrawal(server):
    event = await Event.open(server, "a b c d", "swiss 2 manual")
    await event["d"].do("tournament withdraw 1")
    await event.do("withdraw", "d")
    await event.paired("start")
    await event.teacher.do("tournament withdraw 1 c", "suspend c", "unsuspend c")
    await event.connect("c")
    for name in "cd":
        assert await event[name].refused("tournament withdraw 1") == "not-entered"
        assert await event[name].refused("tournament join 1") == "withdrawn-by-staff"
    await event.do("join", "c d")
    await event["d"].do("tournament withdraw 1", "tournament join 1")
    assert await event.playing() == {*"abcd"}


async def test_one_who_never_played_holds_no_place(either, monkeypatch):
    monkeypatch.setitem(entries.LARGEST_FIELD, Format.SWISS, 5)
    event = await Event.start(either, "a b c d", "swiss 3 manual")
    await event.connect("gone barred removed late later")
    await event["gone"].do("tournament join 1", "tournament withdraw 1")
    await event.teacher.do("tournament join 1 barred", "suspend barred", "tournament join 1 removed", "remove removed")
    await event["late"].do("tournament join 1")
    assert [*await event.points()] == [*"abcd", "late"]
    assert (await event.teacher.do("tournaments"))["tournaments"][0]["players"] == 5
    await event.forfeit("d")
    await event.do("withdraw", "a")
    assert await event.refused("join", "later") == "field-full"
    await event.do("withdraw", "d")
    await event.teacher.do("tournament join 1 gone", "tournament join 1 a")
    await event.paired("next")
    await event.rule("1-0")
    report = await event.export("trf")
    assert [line[14:47].strip() for line in report.splitlines() if line[:3] == "001"] == [*"abcd", "late", "gone"]
    assert "Check: True" in gacrux("pairingchecker", report, "-c", "-n", "2")


@pytest.mark.parametrize(("settings", "name"), [("swiss 1", "late"), ("swiss 1", "b"), ("roundrobin", "b")])
async def test_nobody_joins_during_the_last_round(server, settings, name):
    event = await Event.start(server, "a b", settings)
    await event.connect("late")
    await event.do("withdraw", "b")
    assert await event.refused("join", name) == "last-round"
    assert (await event["a"].do("tournament join 1"))["changed"] == []


async def test_a_round_is_paired_again_only_once_for_those_who_withdraw(server, pairings):
    event = await Event.open(server, "a b c d e", "swiss 2 manual")
    first = await begin_to_pair(event, pairings)
    await event["a"].do("tournament withdraw 1")
    first.set()
    second = await pairings.get()
    leaving = asyncio.create_task(event["b"].do("tournament withdraw 1"))
    await event["c"].do("tournament show 1")
    second.set()
    assert (await leaving)["round"] == 1 and pairings.empty()
    assert await event.boards() == [("b", "d", None), ("e", "c", None)] and await event.playing() == {*"cde"}


@pytest.mark.parametrize("line", ["suspend mal", "remove mal"])
@pytest.mark.parametrize("when", ["waiting", "writing"])
async def test_a_join_that_races_a_suspension_or_removal_leaves_them_out(either, monkeypatch, pairings, line, when):
    event = await Event.open(either, "a b", "swiss 2 manual")
    await event.connect("mal pal")
    await event.teacher.do("group 7b add mal pal")
    other, dao, has_come = await Program.log_in(either, "teacher", PASSWORD), either.app.store.tournaments, []
    may_go_on = await begin_to_pair(event, pairings) if when == "waiting" else asyncio.Event()
    method = getattr(dao, name := "admissible" if when == "waiting" else "change")

    async def noting(argument):
        if when == "writing":
            has_come.append(argument)
            await may_go_on.wait()
        has_come.append(result := await method(argument))
        return result

    monkeypatch.setattr(dao, name, noting)
    joining = asyncio.create_task(other.do("tournament join 1 group:7b"))
    await eventually(lambda: has_come)
    await event.teacher.do(line)
    await event.connect("mal")  # after a removal, someone else
    may_go_on.set()
    assert (await joining)["changed"] == ["pal"] and await event.playing() == {"a", "b", "pal"}


async def test_a_removed_id_that_is_taken_again_is_another_entrant_and_no_real_name_is_shown(server):
    event = await Event.start(server, "a b c", "swiss 2 manual")
    await event.rule("1-0")
    await event.teacher.do("remove a", 'name b "Bea Roy"')
    await event.connect("a")
    await event["a"].do("tournament join 1")
    await event.do("withdraw", "c")
    await event.paired("next")
    await event.rule("1/2-1/2")
    table, boards = await event.do("crosstable"), [(await event.do("pairings", n))["pairings"][0] for n in (1, 2)]
    rows = {row["entrant"]: row for row in table["crosstable"]}
    assert [(rows[n]["id"], rows[n]["removed"], rows[n]["points"]) for n in (1, 4)] == [
        ("a", True, 1),
        ("a", False, 0.5),
    ]
    assert [game["opponent_entrant"] for game in rows[2]["games"]] == [1, 4] and "a (removed)" in str(table["lines"])
    seats = [[(b[f"{side}_entrant"], b[f"{side}_removed"]) for side in ("white", "black")] for b in boards]
    assert seats == [[(1, True), (2, False)], [(2, False), (4, False)]]
    sheet, games, report = [await event.export(kind) for kind in ("csv", "pgn", "trf")]
    assert {row["entrant"]: row["points"] for row in csv.DictReader(io.StringIO(sheet)) if row["id"] == "a"} == {
        "1": "1",
        "4": "0.5",
    }
    assert '[WhiteEntrant "1"]\n[BlackEntrant "2"]\n\n' in games and '[BlackEntrant "4"]\n\n' in games
    shown = [await event.do(verb) for verb in ("show", "standings", "crosstable", "pairings", "wall")]
    assert "Roy" not in f"{shown} {sheet} {games} {report}"


async def test_a_bye_is_refused_if_its_round_has_just_been_paired(server):
    event = await Event.start(server, "a b", "swiss 2 manual")
    assert await event.refused("bye", "a 1") == "round-paired"
    assert (await event.do("bye", "a 2"))["round"] == 2
