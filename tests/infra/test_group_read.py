import asyncio

import pytest

from infra.group_read import GroupRead
from infra.sql import Sql, StorageError
from tests.support.lines import eventually


class Reads:
    """Doubles each key, and keeps the keys of each query."""

    def __init__(self, database, most=100):
        self.queries, self.column = [], "? * 2"
        self.get = GroupRead(database, self._read, most).get

    def _read(self, keys):
        self.queries.append(keys)
        [row] = yield Sql(f"SELECT {', '.join([self.column] * len(keys))}", keys)
        return row


async def test_lookups_that_wait_together_share_a_query_up_to_its_size(store):
    reads = Reads(store.database, most=3)
    assert await asyncio.gather(*map(reads.get, [1, 2, 2, 4, 5])) == [2, 4, 4, 8, 10]
    assert reads.queries == [[1, 2, 2], [4, 5]]


async def test_a_lookup_never_joins_a_query_that_has_begun(store):
    reads = Reads(store.database)
    first = reads.get(1)
    await eventually(lambda: reads.queries)
    assert await asyncio.gather(first, reads.get(1)) == [2, 2]
    assert reads.queries == [[1], [1]]


async def test_a_failure_answers_all_who_wait_and_the_next_lookup_starts_afresh(store):
    reads = Reads(store.database, most=1)
    reads.column = "? * no_such_column"
    for lookup in [*map(reads.get, range(3))]:
        with pytest.raises(StorageError):
            await lookup
    reads.column = "? * 2"
    assert await reads.get(7) == 14 and reads.queries == [[0], [7]]


async def test_a_cancelled_lookup_leaves_the_others_their_answers(store):
    reads = Reads(store.database)
    first, second = reads.get(1), reads.get(2)
    first.cancel()
    assert await second == 4
