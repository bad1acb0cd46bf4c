import asyncio

import pytest

from infra.locks import FairLock, KeyedLocks
from infra.sql import StorageError


async def queue_up(lock, count, served):
    async def visit(number):
        async with lock:
            served.append(number)

    tasks = [asyncio.create_task(visit(number)) for number in range(count)]
    await asyncio.sleep(0)
    return tasks


@pytest.fixture
async def held():
    await (lock := FairLock()).__aenter__()
    return lock


async def test_waiters_are_served_in_order_and_a_newcomer_cannot_jump_the_line(held):
    tasks = await queue_up(held, 5, served := [])
    assert served == []
    held._release()
    async with held:
        served.append("newcomer")
    await asyncio.gather(*tasks)
    assert served == [0, 1, 2, 3, 4, "newcomer"] and not held.locked


@pytest.mark.parametrize("just_as_it_comes", [False, True])
async def test_a_cancelled_waiter_passes_the_lock_on(held, just_as_it_comes):
    first, second = await queue_up(held, 2, served := [])
    for step in (held._release, first.cancel) if just_as_it_comes else (first.cancel, held._release):
        step()
    await second
    assert served == [1] and first.cancelled() and not held.locked


async def test_a_storage_error_fails_all_who_wait_and_frees_the_lock(held):
    tasks = await queue_up(held, 3, served := [])
    held._release(StorageError("down"))
    errors = await asyncio.gather(*tasks, return_exceptions=True)
    assert [(type(error), error.args) for error in errors] == [(StorageError, ("down",))] * 3
    assert served == [] and not held.locked


async def test_any_other_error_is_the_holders_alone(held):
    tasks = await queue_up(held, 2, served := [])
    held._release(ValueError())
    await asyncio.gather(*tasks)
    assert served == [0, 1]


async def test_a_key_keeps_its_lock_only_while_it_is_in_use():
    locks = KeyedLocks()
    await (lock := locks["ann"]).__aenter__()
    assert locks["ann"].locked and not locks["bob"].locked
    del lock
    assert not locks["ann"].locked
