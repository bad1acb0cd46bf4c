"""The processes in which imports and long searches for mate run."""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from infra.processes import Processes
from server.games.chess.pgn.checking import check
from server.games.chess.pgn.findings import Unplayable
from server.games.puzzle import game as puzzle_game
from tests.pgn.files import entries
from tests.support.lines import eventually
from tests.support.programs import Program
from tests.teaching.packs import TWO_ROOKS, add_pack, chapter

_BUSY_PROGRAM = """
import asyncio, functools
from infra.processes import Processes
job = functools.partial(exec, "print('working', flush=True)\\nwhile True: pass")
asyncio.run(Processes().run("ann", job))
"""


def test_a_busy_worker_ends_when_its_program_is_killed():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", _BUSY_PROGRAM], **pipes) as program:
        assert program.stdout.readline() == b"working\n"
        program.kill()
        assert program.communicate(timeout=60)[0] == b""  # it ends once no child holds the pipe


async def test_a_worker_that_dies_is_replaced_and_an_idle_one_ends():
    processes = Processes(idle_s=1)
    os.kill(first := await processes.run("ann", os.getpid), signal.SIGKILL)
    second = await processes.run("ann", os.getpid)
    assert second != first
    while second in [each.pid for each in multiprocessing.active_children()]:
        await asyncio.sleep(0.1)


async def test_a_search_leaves_the_game_free_and_its_finding_is_stored(server, tmp_path, monkeypatch):
    monkeypatch.setattr(puzzle_game, "QUICK_SEARCH", 0)
    searching, may_end, run = asyncio.Event(), asyncio.Event(), Processes.run

    async def held(*arguments):
        searching.set()
        await may_end.wait()
        return await run(*arguments)

    monkeypatch.setattr(Processes, "run", held)
    await add_pack(server, tmp_path / "week.pgn", chapter(TWO_ROOKS, "1. Ra6 Ke7 2. Rb7+ Kd8 3. Ra8#"))
    await (ann := await Program.log_in(server, "ann")).do("start puzzle week")
    overtaken = asyncio.create_task(ann.refused("Rb6"))
    await searching.wait()
    await (await Program.log_in(server, "ann")).do("hint")
    may_end.set()
    assert await overtaken == "moved-on"
    assert (right := await ann.do("Rb6"))["verdict"] == "right"
    await server.restart()
    monkeypatch.setattr(Processes, "run", None)
    assert (await Program.log_in(server, "ann")).welcome["fen"] == right["fen"]


async def test_a_job_whose_caller_has_gone_keeps_its_place_and_a_refusal_comes_back_whole(tmp_path):
    processes, began, may_end = Processes(most=2), tmp_path / "began", tmp_path / "may-end"
    waits = "import time\nbegan.touch()\nwhile not may_end.exists(): time.sleep(0.01)"
    with contextlib.closing(processes):
        abandoned = asyncio.create_task(processes.run("hog", exec, waits, {"began": began, "may_end": may_end}))
        await eventually(began.exists)
        abandoned.cancel()
        behind = asyncio.create_task(processes.run("hog", may_end.exists))
        with pytest.raises(Unplayable) as refused:
            await processes.run("ann", check, entries("1. e4 e4 *")[0])
        may_end.touch()
        assert await behind
    assert refused.value.finding.found == "1... e4" and "1... e4" in str(refused.value)
