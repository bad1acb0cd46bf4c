"""The DAO for users' work on exercises. It is written with the step that did it, and outlives the game and the pack."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.sql import Transaction, Write, insert, marks, query
from server.store.dialects import keep_existing
from server.store.paging import batched

_LONGEST_TRIED = 1000  # characters. Later tries are only counted
_TASKS_A_READ = 250
# Past this many tasks, it takes fewer rows to read all of a pupil's work than to look for each.
_MOST_LOOKED_UP = 2000


class Work(Struct, frozen=True, gc=False):
    """On one exercise, up to its first solution."""

    solved: int = 0
    wrong: int = 0
    hints: int = 0
    skips: int = 0


class DatedWork(Work, frozen=True, gc=False):
    solved_ms: int | None = None  # None too if it was solved before dates were stored


class MoreWork(NamedTuple):
    user_id: str
    task: str
    work: Work
    tried: str  # one line


def write_progress(dialect: Dialect, more: Sequence[MoreWork]) -> Transaction[None]:
    head = "INSERT INTO progress (user_id, task, solved, wrong, hints, skips, tried)"
    rows = sorted({(each.user_id, each.task, *astuple(Work()), "") for each in more})
    yield from insert(head, rows, keep_existing(dialect, "solved"))
    longer = "CONCAT(tried, ?)" if dialect == "mysql" else "tried || ?"
    for user_id, task, work, tried in more:
        yield Write(
            "UPDATE progress SET solved = ?, wrong = wrong + ?, hints = hints + ?, skips = skips + ?, solved_ms = ?,"
            f" tried = CASE WHEN LENGTH(tried) < {_LONGEST_TRIED} THEN {longer} ELSE tried END"
            " WHERE user_id = ? AND task = ? AND solved = 0",
            (*astuple(work), calendar_ms() if work.solved else None, f"{tried}\n", user_id, task),
        )


class ProgressDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def solved(self, user_id: str) -> set[str]:
        text = "SELECT task FROM progress WHERE user_id = ? AND solved = 1"
        return {task for (task,) in await self._database.read(partial(query, text, user_id))}

    async def of(self, user_ids: Sequence[str], tasks: Sequence[str]) -> dict[str, dict[str, DatedWork]]:
        """By user id and task. It may hold other tasks too."""
        text = (
            "SELECT user_id, task, solved, wrong, hints, skips, solved_ms FROM progress"
            f" WHERE user_id IN {marks(len(user_ids))}"
        )
        found: dict[str, dict[str, DatedWork]] = {user_id: {} for user_id in user_ids}
        for some in [()] if len(tasks) > _MOST_LOOKED_UP else batched(tasks, _TASKS_A_READ):
            these = f" AND task IN {marks(len(some))}" if some else ""
            for user_id, task, *work in await self._database.read(partial(query, text + these, *user_ids, *some)):
                found[user_id][task] = DatedWork(*work)
        return found

    async def in_detail(self, user_id: str, task: str) -> tuple[Work, list[str]]:
        """With the lines of what was tried, oldest first. Past a limit there are no more lines."""
        text = "SELECT solved, wrong, hints, skips, tried FROM progress WHERE user_id = ? AND task = ?"
        for *work, tried in await self._database.read(partial(query, text, user_id, task)):
            return Work(*work), tried.splitlines()
        return Work(), []
