import asyncio
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from infra.workers import WorkerPool
from tests.support.lines import PATIENCE_S, eventually


@pytest.fixture
async def new_pool():
    pools = []

    def new(**options):
        pools.append(WorkerPool(**options))
        return pools[-1]

    yield new
    for pool in pools:
        pool.close()


def lease(pool, count):
    return [pool.lease(f"id{number}") for number in range(count)]


def fail_with(error):
    raise error


async def test_five_ids_get_five_threads_and_a_sixth_gets_an_overflow_thread(new_pool):
    pool = new_pool()
    assert (pool.alive, pool.overflow) == (5, 0)
    threads = {await worker.run(threading.get_ident) for worker in lease(pool, 6)}
    assert len(threads - {threading.get_ident()}) == 6
    assert (pool.alive, pool.overflow) == (6, 1)


async def test_an_id_keeps_its_worker_until_its_last_release_and_then_it_is_reused(new_pool):
    pool = new_pool()
    worker = lease(pool, 5)[2]
    assert pool.lease("id2") is worker
    pool.release("id2")
    assert pool.lease("early") is not worker
    pool.release("id2")
    assert pool.lease("late") is worker


async def test_an_overflow_thread_retires_once_returned_and_the_fixed_ones_stay(new_pool):
    pool = new_pool(retire_after_s=0.01)
    *_, kept, returned = lease(pool, 7)
    thread = await returned.run(threading.current_thread)
    for number in (0, 1, 2, 3, 4, 6):
        pool.release(f"id{number}")
    await eventually(lambda: not thread.is_alive())
    assert (pool.alive, pool.overflow) == (6, 1)
    assert await kept.run(len, "idle, but leased") == 16


async def test_a_retiring_worker_is_never_leased(new_pool):
    pool = new_pool(fixed=1, retire_after_s=0.0005)
    pool.lease("fixed")
    for number in range(200):
        assert await asyncio.wait_for(pool.lease("ann").run(int, number), PATIENCE_S) == number
        pool.release("ann")
        await asyncio.sleep(number % 3 / 2000)  # so that some leases come just as it retires


async def test_past_the_cap_ids_share_the_least_loaded_worker(new_pool):
    pool = new_pool()
    workers = lease(pool, 160)
    assert list(Counter(workers).values()) == [10] * 16
    pool.release("id77")
    assert pool.lease("newcomer") is workers[77]


async def test_with_no_cap_every_id_has_a_thread(new_pool):
    assert len(set(lease(new_pool(most=0), 40))) == 40


async def test_ids_share_when_the_system_gives_no_more_threads(new_pool, monkeypatch):
    pool = new_pool()
    monkeypatch.setattr(threading.Thread, "start", lambda _: fail_with(RuntimeError("can't start new thread")))
    assert await lease(pool, 6)[5].run(int, "6") == 6
    assert pool.alive == 5


async def test_leasing_from_many_threads_gives_no_worker_to_two_ids(new_pool):
    pool, owners = new_pool(most=0), {}

    def churn(user_id):
        for _ in range(500):
            worker = pool.lease(user_id)
            assert owners.setdefault(worker, user_id) == user_id
            assert pool.lease(user_id) is worker
            pool.release(user_id)
            del owners[worker]
            pool.release(user_id)

    with ThreadPoolExecutor(12) as threads:
        list(threads.map(churn, "abcdefghijkl"))
    assert len(set(lease(pool, 12))) == pool.alive == 12


async def test_jobs_run_in_the_order_given(new_pool):
    worker, ran, jobs = new_pool().lease("ann"), [], []
    for number in range(300):
        jobs.append(worker.run(ran.append, number))
        if number % 7 == 0:
            await asyncio.sleep(0)
    await asyncio.gather(*jobs)
    assert ran == list(range(300))


@pytest.mark.parametrize("error", [ValueError("bad"), StopIteration(), SystemExit(1), KeyboardInterrupt()], ids=repr)
async def test_one_jobs_exception_harms_no_other(new_pool, error):
    worker = new_pool().lease("ann")
    jobs = worker.run(int, "1"), worker.run(fail_with, error), worker.run(int, "3")
    before, failure, after = await asyncio.gather(*jobs, return_exceptions=True)
    assert (before, after, await worker.run(int, "4")) == (1, 3, 4)
    assert error in (failure, failure.__cause__)


async def test_a_cancelled_job_harms_no_other(new_pool):
    worker = new_pool().lease("ann")
    cancelled, kept = worker.run(int, "1"), worker.run(int, "2")
    cancelled.cancel()
    assert await kept == 2


async def test_a_slow_job_holds_up_no_other_worker(new_pool):
    slow, quick = lease(new_pool(), 2)
    gate = threading.Event()
    waiting = slow.run(gate.wait, PATIENCE_S)
    await quick.run(gate.set)
    assert await waiting


async def test_closing_finishes_the_jobs_given_and_ends_the_threads(new_pool):
    pool = new_pool()
    jobs = [worker.run(threading.current_thread) for worker in lease(pool, 7)]
    pool.close()
    assert [thread.is_alive() for thread in await asyncio.gather(*jobs)] == [False] * 7
