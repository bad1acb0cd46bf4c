"""No engine helps in a game against a person, and an analysis goes only to the account that asked for it."""

import asyncio

import pytest

from server.play import computer
from tests.club.table import play
from tests.organising.lesson import paired
from tests.programs import require
from tests.support.lines import eventually
from tests.support.programs import organiser, programs

AFTER_E4_E5 = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w - - 0 9"


@pytest.fixture(autouse=True)
def _an_engine(monkeypatch):
    require("stockfish")
    monkeypatch.setattr(computer, "_RETRY_ENGINE_S", 0.05)


async def test_no_engine_for_someone_whose_clock_runs_against_a_person(server):
    [other_window] = await programs(server, "ann")
    await other_window.do("start computer 1")
    teacher, ann, bob = await paired(server, "5+0")
    await play(ann, bob, "d4 d5")
    await other_window.do("adjourn alone")
    assert await other_window.refused("start computer 8") == "on-the-clock"
    await other_window.do("load 1", "e4")
    await other_window.hear("engine", stalled="on-the-clock")
    await teacher.do("result 2 void")
    await other_window.hear("step", game=1, step=2)


async def test_a_game_left_before_a_restart_keeps_nobody_from_the_computer(server):
    _, ann, bob = await paired(server, "5+0")
    await play(ann, bob, "e4 e5")
    await server.restart()
    [ann] = await programs(server, "ann")
    await ann.do("adjourn alone", "start computer 1", "end")
    await programs(server, "bob")
    await ann.do("load 1", "adjourn alone")
    assert await ann.refused("start computer 1") == "on-the-clock"


async def test_no_engine_for_a_game_that_reaches_a_position_in_play(either):
    _, ann, bob = await paired(either, "")
    await ann.do("e4", "adjourn alone", "start standard", "e4", "analyse", "end", "load 1")  # only one side has moved
    await bob.do("e5")
    await ann.do("adjourn alone")
    assert await ann.refused(f"start computer 8 black fen {AFTER_E4_E5}") == "position-in-play"
    await ann.do("start standard", "e4", "e5", "a3")
    assert await ann.refused("analyse") == "position-in-play"
    await ann.do("load 1", "Nf3", "load 3", "analyse")


async def test_the_computer_waits_once_its_game_has_reached_a_position_in_play(server):
    _, ann, bob = await paired(server, "")
    await ann.do("adjourn alone", f"start computer 8 white fen {AFTER_E4_E5}", "load 1")
    await play(ann, bob, "e4 e5")
    await ann.do("load 2", "Nf3")
    await ann.hear("engine", stalled="position-in-play")
    await bob.do("resign")
    await ann.hear("step", game=2, step=2)


async def test_the_next_owner_of_an_id_is_sent_no_analysis_that_the_last_one_asked_for(server):
    analysis, let_go = server.app.analysis, asyncio.Event()
    evaluate = analysis._evaluate

    async def held(*arguments):
        await let_go.wait()
        return await evaluate(*arguments)

    analysis._evaluate = held
    teacher, [ann] = await organiser(server), await programs(server, "ann")
    await ann.do("start standard", "e4", "analyse")
    await teacher.do("remove ann")
    [newcomer] = await programs(server, "ann")
    let_go.set()
    await eventually(lambda: not analysis._jobs)
    assert not await newcomer.has_heard("analysis")
