import asyncio
import threading

import pytest

from infra.serial_thread import SerialThread


async def test_jobs_run_in_order_on_one_thread_and_the_clean_up_comes_last():
    done, cleaned = [], threading.Event()
    thread = SerialThread("resource", cleaned.set)
    jobs = [
        thread.run(lambda n=n: done.append((n, threading.current_thread().name, cleaned.is_set()))) for n in range(5)
    ]
    thread.stop()
    await asyncio.gather(*jobs, asyncio.to_thread(cleaned.wait))
    assert done == [(n, "resource", False) for n in range(5)]
    with pytest.raises(RuntimeError, match="stopped"):
        thread.run(print)


async def test_a_failed_or_abandoned_job_leaves_the_thread_working():
    thread, gate, done = SerialThread("resource", lambda: None), threading.Event(), []
    thread.run(lambda: done.append(gate.wait())).cancel()
    gate.set()
    with pytest.raises(ZeroDivisionError):
        await thread.run(lambda: 1 / 0)
    assert await thread.run(lambda: done) == [True]
    thread.stop()
