import asyncio
import contextlib
from random import Random

import pytest

from infra import connections
from infra.connections import ConnectionPool
from infra.sql import StorageError
from tests.support.lines import PATIENCE_S, eventually


class StubDatabase:
    """Its connections fail or hang on demand."""

    def __init__(self):
        self.opened = []
        self.refusing = False
        self.answering = asyncio.Event()
        self.answering.set()

    async def connect(self):
        await self.answering.wait()
        if self.refusing:
            raise StorageError("refused")
        self.opened.append(StubConnection(len(self.opened)))
        return self.opened[-1]


class StubConnection:
    def __init__(self, number):
        self.number = number
        self.usable, self.closed, self.checks = True, False, 0
        self.fault = None

    async def run(self, transaction, *, write):
        self.checks += 1
        if self.fault == "broken":
            raise StorageError("gone away")
        if self.fault == "silent":
            self.usable = False  # as a driver is left when cancelled in the middle of a statement
            await asyncio.Future()

    def close(self):
        self.usable, self.closed = False, True


@pytest.fixture
def stub():
    return StubDatabase()


async def turn(pool, deadline_s=PATIENCE_S):
    async with pool.connection(deadline_s) as connection:
        return connection.number


async def turns(pool, count):
    return [await turn(pool) for _ in range(count)]


async def waiters(pool, count):
    tasks = [asyncio.create_task(turn(pool)) for _ in range(count)]
    await eventually(lambda: pool.waiting == count)
    return tasks


async def test_five_connections_go_round_in_strict_rotation(stub):
    assert await turns(ConnectionPool(stub.connect), 12) == [0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1]
    assert not any(connection.checks for connection in stub.opened)


async def test_a_busy_connection_is_skipped(stub):
    pool = ConnectionPool(stub.connect)
    async with pool.connection(PATIENCE_S):
        assert await turns(pool, 8) == [1, 2, 3, 4, 1, 2, 3, 4]
    assert await turn(pool) == 0


async def test_waiters_are_served_in_order_and_a_newcomer_goes_last(stub):
    pool, served = ConnectionPool(stub.connect, 1), []

    async def visit(name):
        async with pool.connection(PATIENCE_S):
            served.append(name)

    async with pool.connection(PATIENCE_S):
        visits = asyncio.gather(*map(visit, range(6)))
        await eventually(lambda: pool.waiting == 6)
    await visit("newcomer")
    await visits
    assert served == [*range(6), "newcomer"]


async def test_a_waiter_past_its_deadline_is_told_the_pools_counts(stub):
    pool = ConnectionPool(stub.connect, 1)
    async with pool.connection(PATIENCE_S):
        with pytest.raises(StorageError, match="1 of 1 connections in use"):
            await turn(pool, 0.01)
    assert await turn(pool) == 0


async def test_the_deadline_also_covers_connecting_and_use(stub):
    pool = ConnectionPool(stub.connect, 1)
    with pytest.raises(StorageError, match="no answer"):
        async with pool.connection(0.01):
            await asyncio.Future()
    stub.opened[0].usable = False
    stub.answering.clear()
    with pytest.raises(StorageError, match="no answer"):
        await turn(pool, 0.01)
    assert pool.held == 0


@pytest.mark.parametrize("moment", ["queued", "just before the handover", "just after the handover"])
async def test_a_cancelled_waiter_leaks_nothing(stub, moment):
    pool = ConnectionPool(stub.connect, 1)
    async with pool.connection(PATIENCE_S):
        first, second = await waiters(pool, 2)
        if moment != "just after the handover":
            first.cancel()
        if moment == "queued":
            await asyncio.wait([first])
    first.cancel()
    assert await second == 0
    assert first.cancelled()
    assert (pool.held, pool.waiting) == (0, 0)


async def test_cancelling_during_the_check_leaks_nothing(stub):
    pool = ConnectionPool(stub.connect, 1, check_after_s=-1)
    await turn(pool)
    stub.opened[0].fault = "silent"
    checking = asyncio.create_task(turn(pool))
    await eventually(lambda: stub.opened[0].checks)
    checking.cancel()
    assert await turn(pool) == 1
    assert stub.opened[0].closed


async def test_a_dead_connection_is_replaced_in_its_place(stub):
    pool = ConnectionPool(stub.connect, 3)
    await turns(pool, 3)
    stub.opened[1].usable = False
    assert await turns(pool, 6) == [0, 3, 2, 0, 3, 2]
    assert stub.opened[1].closed


@pytest.mark.parametrize("fault", ["broken", "silent"])
async def test_an_idle_connection_that_fails_its_check_is_replaced(stub, fault, monkeypatch):
    monkeypatch.setattr(connections, "CHECK_TIMEOUT_S", 0.01)
    pool = ConnectionPool(stub.connect, 2, check_after_s=-1)
    await turns(pool, 2)
    stub.opened[0].fault = fault
    assert await turns(pool, 2) == [2, 1]
    assert stub.opened[0].closed


async def test_failing_to_connect_costs_the_pool_no_place(stub):
    pool = ConnectionPool(stub.connect)
    stub.refusing = True
    for _ in range(12):
        with pytest.raises(StorageError, match="refused"):
            await turn(pool)
    stub.refusing = False
    assert await turns(pool, 6) == [0, 1, 2, 3, 4, 0]


async def test_closing_spares_a_held_connection_until_it_comes_back(stub):
    pool = ConnectionPool(stub.connect, 1)
    async with pool.connection(PATIENCE_S) as held:
        [waiter] = await waiters(pool, 1)
        pool.close()
        assert not held.closed
    assert held.closed
    with pytest.raises(StorageError, match="closed"):
        await waiter


@pytest.mark.parametrize("seed", range(5))
async def test_under_contention_cancellation_and_deaths_each_connection_has_one_holder(stub, seed):
    pool, chance, holding, shared = ConnectionPool(stub.connect), Random(seed), set(), []

    async def use():
        async with pool.connection(PATIENCE_S) as connection:
            if connection in holding or not connection.usable:
                shared.append(connection)
            holding.add(connection)
            try:
                for _ in range(chance.randrange(4)):
                    await asyncio.sleep(0)
                connection.usable = chance.random() > 0.1
            finally:
                holding.discard(connection)

    users = [asyncio.create_task(use()) for _ in range(300)]
    while running := [user for user in users if not user.done()]:
        await asyncio.sleep(0)
        chance.choice(running[:12]).cancel()
    for user in users:
        with contextlib.suppress(asyncio.CancelledError):
            await user
    assert (shared, pool.held, pool.waiting) == ([], 0, 0)
    assert len(set(await turns(pool, 5))) == sum(not each.closed for each in stub.opened) == 5
