import asyncio

import pytest

from harness.stores import driver_for
from infra import group_commit
from infra.database import Database
from infra.group_commit import MOST_CHARACTERS, MOST_ITEMS, GroupCommit
from infra.sql import Conflict, Rejected, Sql, StorageError, query
from tests.infra.notes import notes, write_notes


class Batches:
    """A writer that remembers how many items it was given each time."""

    def __init__(self):
        self.sizes = []

    def write(self, rows):
        self.sizes.append(len(rows))
        return write_notes(rows)


def write_nowhere(items):
    yield Sql("DELETE FROM nowhere")
    return items


def write_with_a_bug(items):
    yield Sql("SELECT 1")
    raise KeyError("a bug")


async def test_what_waits_together_commits_together_and_each_gets_its_own_result(database):
    commits, batches = GroupCommit(database), Batches()
    first = commits.submit(batches.write, (0, "alone"))
    await asyncio.sleep(0)  # its commit is now in flight
    rest = [commits.submit(batches.write, (number, "together")) for number in range(1, 50)]
    assert await asyncio.gather(first, *rest) == list(range(50))
    assert batches.sizes == [1, 49]
    assert len(await notes(database)) == 50


async def test_batches_are_bounded_in_items_and_in_characters(database):
    commits, batches = GroupCommit(database), Batches()
    await asyncio.gather(*(commits.submit(batches.write, (number, "")) for number in range(MOST_ITEMS + 1)))
    big = "😀" * (MOST_CHARACTERS // 2)
    await asyncio.gather(*(commits.submit(batches.write, (-number, big), len(big)) for number in (1, 2, 3)))
    assert batches.sizes == [MOST_ITEMS, 1, 2, 1]


@pytest.mark.parametrize(
    ("writer", "item", "error"),
    [
        (write_notes, (1, "taken"), Conflict),
        (write_notes, (9, "\ud800"), UnicodeError),
        (write_nowhere, None, Rejected),
        (write_with_a_bug, None, KeyError),
    ],
)
async def test_a_bad_item_fails_alone(database, writer, item, error):
    commits = GroupCommit(database)
    futures = commits.submit(write_notes, (1, "a")), commits.submit(writer, item), commits.submit(write_notes, (2, "b"))
    before, failure, after = await asyncio.gather(*futures, return_exceptions=True)
    assert (before, after) == (1, 2)
    assert isinstance(failure, error)
    assert await notes(database) == {1: "a", 2: "b"}


async def test_a_submitter_that_gave_up_harms_no_other(database):
    commits = GroupCommit(database)
    commits.submit(write_notes, (1, "a")).cancel()
    assert await commits.submit(write_notes, (2, "b")) == 2


async def test_an_outage_fails_all_who_wait_at_once_and_later_items_commit(database):
    commits, attempts = GroupCommit(database), []

    def write_in_an_outage(items):
        attempts.append(items)
        yield Sql("SELECT 1")
        raise StorageError("away")

    futures = [commits.submit(write_in_an_outage, number) for number in range(MOST_ITEMS + 5)]
    assert {str(error) for error in await asyncio.gather(*futures, return_exceptions=True)} == {"away"}
    assert len(attempts) == 1
    assert await commits.submit(write_notes, (1, "back")) == 1


async def test_items_whose_rows_are_locked_do_not_each_wait_out_the_lock(mariadb, monkeypatch):
    monkeypatch.setattr(group_commit, "RETRY_FOR_S", 0.5)
    database, batches = Database(driver_for(mariadb.empty_schema())), Batches()
    await database.write(lambda: query("CREATE TABLE notes (number BIGINT PRIMARY KEY, note TEXT)"))
    rows = [(number, "locked") for number in range(8)]
    holder = await driver_for(mariadb.url()).connect()
    await holder.run(query("BEGIN"), write=False)
    await holder.run(write_notes(rows), write=False)
    commits = GroupCommit(database)
    failures = await asyncio.gather(*(commits.submit(batches.write, row) for row in rows), return_exceptions=True)
    holder.close()
    database.close()
    assert all(isinstance(failure, StorageError) for failure in failures)
    assert len(batches.sizes) <= 2
