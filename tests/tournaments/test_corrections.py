"""Coming back after two forfeits, and results for boards that never had a game."""

import asyncio

import pytest

from tests.support.lines import eventually
from tests.support.programs import PASSWORD, Program
from tests.tournaments.event import Event


async def drop_out(server, settings="roundrobin double manual"):
    """`d` forfeits two rounds, and the third is paired without them. Returns the two games too."""
    event, games = await Event.start(server, "a b c d", settings), []
    for _ in range(2):
        games.append(await event.forfeit("d"))
        await event.paired("next")
    return event, games


async def test_the_organiser_is_warned_of_a_dropout_and_can_bring_them_back(server):
    event, _ = await drop_out(server)
    assert (await event.teacher.hear("tournament", news="dropped-out"))["dropouts"] == ["d"]
    shown = await event.do("show")
    assert shown["dropouts"] == ["d"] and "`tournament join 1 d`" in shown["lines"][-1]
    assert await event["d"].refused("tournament join 1") == "field-closed"
    await event.connect("late")
    assert await event.refused("join", "late") == "field-closed"
    assert (await event.do("join", "d"))["dropouts"] == []
    await event.rule("1-0")
    await event.paired("next")
    await event.forfeit("d")
    await event.paired("next")
    assert len(await event.running()) == 2


@pytest.mark.parametrize(
    ("settings", "which"), [("roundrobin manual", 0), ("roundrobin manual", 1), ("swiss 4 manual", 0)]
)
async def test_a_corrected_forfeit_brings_a_player_back_by_itself(server, settings, which):
    event, games = await drop_out(server, settings)
    await event.teacher.do(f"result {games[which]} 1/2-1/2")

    async def is_back():
        return "d" in await event.playing()

    await eventually(is_back)


@pytest.mark.parametrize("line", ["suspend d", "tournament withdraw 1 d", "remove d"])
async def test_a_correction_does_not_bring_back_one_whom_staff_keep_out(server, line):
    event, games = await drop_out(server)
    await event.teacher.do(line, f"result {games[1]} 1/2-1/2")
    await event.rule("1-0")
    await event.paired("next")
    assert await event.playing() == {*"abc"} and len(await event.running()) == 1


@pytest.mark.parametrize("settings", ["roundrobin", "swiss 3"])
async def test_one_that_everyone_has_dropped_out_of_waits_for_them(server, settings):
    event = await Event.start(server, "a b c d", f"{settings} break 0")
    for number in (1, 2):
        await event.until(round=number)
        await event.rule("-/-")
    await event.until(dropouts=[*"abcd"], waits_for="entrants")
    assert await event.refused("next") == "too-few-entrants"
    await event.do("join", "a b c d")
    await event.until(round=3, running=2)


async def test_a_board_that_never_had_a_game_is_corrected_unless_it_has_just_changed(either):
    event, _ = await drop_out(either)
    [(board, opponent)] = [(b["board"], b["black"]) for b in (await event.do("pairings"))["pairings"] if not b["game"]]
    before = await event.points()
    assert await event["d"].refused(f"tournament result 1 3 {board} 1-0") == "organisers-only"
    other = await Program.log_in(either, "teacher", PASSWORD)
    lines = [f"tournament result 1 3 {board} {result} was -/+" for result in ("1-0", "1/2-1/2")]
    replies = await asyncio.gather(event.teacher.ask(lines[0]), other.ask(lines[1]))
    [ruled], [error] = ([each[key] for each in replies if key in each] for key in ("ruled", "error"))
    assert (error["code"], error["stands"]) == ("stale", ruled["result"])
    await event.do("result", f"3 {board} 1-0")
    assert not (await event.do("result", f"3 {board} 1-0 was -/+"))["ruled"]["changed"]
    assert await event.points() == before | {"d": 1, opponent: before[opponent] - 1} and "d" in await event.playing()
    assert (await event.do("result", f"3 {3 - board} 0-1 was unfinished"))["ruled"]["game"]
    for words, reason in {"3 3 1-0": "no-such-board", "3 1": "usage", "3 1 1-0 @0": "usage"}.items():
        assert await event.refused("result", words) == reason
