import asyncio
import contextlib
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import chess
import pytest

from infra import cores
from infra.workers import WorkerPool
from server.play.levels import Levels
from tests.programs import require
from tests.support.lines import eventually

EVERY_CORE = os.sched_getaffinity(0)


def allowed():
    return os.sched_getaffinity(0)


@pytest.fixture
async def load(monkeypatch):
    """Keeps the loop busy until it is cancelled, and waits until the loop is on one core."""

    async def spin():
        while True:
            until = time.thread_time() + 0.002
            while time.thread_time() < until:
                pass
            await asyncio.sleep(0)

    monkeypatch.setattr(cores, "_LOOK_EVERY_S", 0.05)
    monkeypatch.setattr(cores, "_LOOKS_ON_ONE_CORE", 10**6)
    monkeypatch.setattr(cores, "_BUSY_SHARE", 0.1)
    tasks = [asyncio.create_task(spin()), asyncio.create_task(cores.keep_to_one_core_while_busy())]
    await eventually(lambda: len(allowed()) == 1)
    yield tasks[0]
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    assert allowed() == EVERY_CORE


async def test_workers_join_a_busy_loop_on_its_core_and_other_threads_do_not(load):
    with contextlib.closing(WorkerPool(1, 1)) as pool, ThreadPoolExecutor(1) as other:
        worker_id = await pool.lease("ann").run(threading.get_native_id)
        other_id = other.submit(threading.get_native_id).result()
        await eventually(lambda: os.sched_getaffinity(other_id) == EVERY_CORE)
        await eventually(lambda: len(allowed()) == 1 and os.sched_getaffinity(worker_id) == allowed())
        load.cancel()
        await eventually(lambda: allowed() == os.sched_getaffinity(worker_id) == EVERY_CORE)


async def test_an_engine_started_by_a_busy_server_has_every_core(load):
    require("stockfish")
    with contextlib.closing(Levels(None, Random(1))) as engines:
        await engines.choose(chess.Board(), 3)
        [process] = engines._idle
        assert os.sched_getaffinity(process.transport.get_pid()) == EVERY_CORE
        engines.close()
        await process.engine.returncode
