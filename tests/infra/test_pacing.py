import asyncio

from infra.pacing import paced


async def test_every_item_comes_in_order():
    assert [each async for each in paced(range(10_000))] == list(range(10_000))


async def test_the_task_that_a_job_wakes_runs_before_the_next_job():
    order = []
    async for number in paced(range(3), waking=True):
        order.append(f"job {number}")
        asyncio.get_running_loop().call_soon(order.append, f"woken {number}")
    assert order == ["job 0", "woken 0", "job 1", "woken 1", "job 2", "woken 2"]
