import asyncio

import pytest

from infra.fair_share import FairShare


class Visitors:
    def __init__(self, share):
        self.share, self.served, self.go_on = share, [], asyncio.Event()

    async def come(self, keys):
        tasks = [asyncio.create_task(self._visit(key)) for key in keys]
        await asyncio.sleep(0)
        return tasks

    async def _visit(self, key):
        async with self.share.place(key):
            self.served.append(key)
            await self.go_on.wait()


async def test_keys_take_turns_however_many_wait_under_one():
    visitors = Visitors(FairShare(1))
    tasks = await visitors.come("aaaaabcb")
    assert visitors.share.waiting("a") == 4
    visitors.go_on.set()
    await asyncio.gather(*tasks)
    assert "".join(visitors.served) == "abcabaaa"


async def test_one_key_cannot_take_every_place():
    visitors = Visitors(FairShare(3, most_for_one_key=2))
    tasks = await visitors.come("aaaabb")
    assert visitors.served == ["a", "a", "b"]
    visitors.go_on.set()
    await asyncio.gather(*tasks)
    assert sorted(visitors.served) == list("aaaabb")


@pytest.mark.parametrize("cancelled", [0, 1])
async def test_a_cancelled_holder_or_waiter_loses_no_place(cancelled):
    visitors = Visitors(FairShare(1))
    tasks = await visitors.come("abc")
    tasks.pop(cancelled).cancel()
    visitors.go_on.set()
    await asyncio.gather(*tasks, *await visitors.come("d"))
    assert visitors.served == (list("acd") if cancelled else list("abcd")) and not visitors.share.waiting("b")
