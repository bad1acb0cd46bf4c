"""Finding out whether a step could be stored, without storing it."""

import contextlib
from collections.abc import Sequence

from infra.group_commit import GroupCommit
from infra.sql import Conflict, Transaction, Write


async def probe_step(commits: GroupCommit, game: int, number: int) -> None:
    """Raises `StorageError` if that step would fail again. On a full disk it may be the only row that does."""
    with contextlib.suppress(Conflict):  # it has been stored meanwhile, or its game deleted
        await commits.submit(_insert_and_delete, (game, number))


def _insert_and_delete(keys: list[tuple[int, int]]) -> Transaction[Sequence[None]]:
    for key in keys:
        # As long as the longest step of a game with a clock.
        yield Write(
            "INSERT INTO steps (game, number, step, at_ms, turn, clock_ms) VALUES (?, ?, ?, 0, 0, 0)", (*key, "-" * 24)
        )
        yield Write("DELETE FROM steps WHERE game = ? AND number = ?", key)
    return [None] * len(keys)
