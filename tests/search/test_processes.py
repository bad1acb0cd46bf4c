"""The processes in which our own search runs."""

import asyncio
import contextlib
import multiprocessing
from functools import partial
from random import Random

import pytest

from server.games.refusal import Refusal
from server.play.levels import Levels
from server.play.reasons import Reason
from tests.search.faulty import always_dies, fails_once, tells_its_seconds
from tests.support.lines import eventually


@pytest.fixture
def levels():
    with contextlib.closing(Levels(None, Random(1))) as levels:
        yield levels


@pytest.mark.parametrize("fault", ["SIGKILL", "SIGSTOP"])
async def test_a_search_that_dies_or_hangs_is_replaced_and_that_time_is_not_charged(levels, tmp_path, fault):
    choice = await levels.choose(None, partial(fails_once, fault, tmp_path / "pid"), 5, most_s=0.1)
    pid = int((tmp_path / "pid").read_text())
    await eventually(lambda: pid not in [each.pid for each in multiprocessing.active_children()])
    assert choice.move == "e2e4" and 0.001 <= choice.thought_s <= 0.1


async def test_a_search_that_always_dies_is_reported(levels):
    with pytest.raises(Refusal) as denied:
        await levels.choose(None, always_dies, 5)
    assert Reason.ENGINE_SILENT.matches(denied.value)


async def test_searches_are_shorter_when_many_wait(levels):
    choices = await asyncio.gather(*(levels.choose(None, tells_its_seconds, 8, f"pupil{each}") for each in range(30)))
    seconds = [float(choice.move) for choice in choices]
    assert seconds[4] < seconds[0] / 5  # the first could not know of the others


async def test_users_take_turns_and_a_move_that_nobody_wants_is_not_searched(levels):
    searched = []

    def search(user, wanted=True):
        return levels.choose(None, tells_its_seconds, 5, user, lambda: searched.append(user) or wanted)

    moves = await asyncio.gather(*(search("hog") for _ in range(10)), search("hog", wanted=False), search("ann"))
    assert searched.index("ann") == 1 and [move is None for move in moves] == [False] * 10 + [True, False]
