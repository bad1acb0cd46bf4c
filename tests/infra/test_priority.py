"""How the system is asked to treat the workers."""

import asyncio
import os
import sys

import pytest

from infra import priority
from infra.gil import gil_is_on
from infra.workers import WorkerPool
from tests.support.lines import eventually


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these policies")
async def test_a_worker_waits_for_a_core_only_while_the_server_is_busy(monkeypatch):
    pool = WorkerPool()
    worker = pool.lease("ann")

    async def is_as_usual():
        return await worker.run(os.sched_getscheduler, 0) == os.SCHED_OTHER

    monkeypatch.setattr(priority, "_busy_until", 0.0)
    assert await is_as_usual()
    policies = await asyncio.gather(*(worker.run(os.sched_getscheduler, 0) for _ in range(5)))
    assert set(policies) == {os.SCHED_BATCH if gil_is_on() else os.SCHED_OTHER}
    await eventually(is_as_usual)
    pool.close()
