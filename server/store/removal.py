"""Removing a user, or a long game, in short transactions, so that other people's moves go in between."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from infra.database import Database
from infra.sql import Sql, Transaction, Write, marks, query
from server.store.dialects import for_update
from server.store.reports import refuse_while_reported
from server.store.scores import detach_entrant, void_unfinished
from server.store.users import NOTE_ACCOUNT_CHANGE, delete_user

T = TypeVar("T")

# What one transaction deletes, counted in characters. A row costs about as much as this many of them.
WEIGHT_A_BATCH = 300_000
ROW_WEIGHT = 200
GAMES_A_BATCH = 50
_STEPS_A_READ = 1000
_BEYOND_EVERY_STEP = 2**31 - 1
# SQLite's writers poll for the lock, so a running server needs a gap in which to get it.
_BETWEEN_BATCHES_S = 0.02

_IS_SHARED = "EXISTS (SELECT 1 FROM seats AS other WHERE other.game = seats.game AND other.user_id <> seats.user_id)"


async def remove_user(database: Database, user_id: str, *, only_if_forgotten: bool = False) -> int:
    """Delete the user, and each game that is nobody else's. Returns the number of those games.

    It raises `StillReported`, at any point, rather than delete an open report or what that is about.
    """
    deleted, gone = 0, False
    while not gone:
        games = await _next_batch(database, user_id)
        own, gone = await _write(
            database, partial(_leave, for_update(database.dialect), user_id, games, only_if_forgotten)
        )
        deleted += own
    return deleted


async def is_long(database: Database, game: int) -> bool:
    """Whether deleting it in one commit would hold up the moves in that commit."""
    text = "SELECT COUNT(*), SUM(LENGTH(step)) FROM (SELECT step FROM steps WHERE game = ? LIMIT ?) AS first_steps"
    [(steps, characters)] = await database.read(partial(query, text, game, _STEPS_A_READ))
    return bool(ROW_WEIGHT * steps + (characters or 0) >= ROW_WEIGHT * _STEPS_A_READ)


async def purge(database: Database) -> None:
    """Delete the games that have lost their seats to `delete`."""
    while games := await database.read(partial(query, "SELECT game FROM purges LIMIT 1")):
        [(game,)] = games
        await _shorten(database, game)
        await database.write(partial(query, "DELETE FROM games WHERE number = ?", game))


async def _next_batch(database: Database, user_id: str) -> list[int]:
    text = f"SELECT game, {_IS_SHARED} FROM seats WHERE user_id = ? LIMIT ?"
    games: list[int] = []
    weight = 0
    for game, is_shared in await database.read(partial(query, text, user_id, GAMES_A_BATCH)):
        games.append(game)
        weight += 0 if is_shared else await _shorten(database, game)
        if weight >= WEIGHT_A_BATCH:
            break
    return games


async def _shorten(database: Database, game: int) -> int:
    """Delete steps until the rest fit a batch, and return what is left. The last go first, so that no gap opens."""
    text = "SELECT number, LENGTH(step) FROM steps WHERE game = ? AND number < ? ORDER BY number DESC LIMIT ?"
    weight, number = 0, _BEYOND_EVERY_STEP
    while number > 1 and (steps := await database.read(partial(query, text, game, number, _STEPS_A_READ))):
        for number, length in steps:
            if (weight := weight + ROW_WEIGHT + length) >= WEIGHT_A_BATCH:
                await _write(database, partial(query, "DELETE FROM steps WHERE game = ? AND number >= ?", game, number))
                weight = 0
    setups = await database.read(partial(query, "SELECT LENGTH(setup) FROM games WHERE number = ?", game))
    return weight + sum(int(length) for (length,) in setups)


async def _write(database: Database, begin: Callable[[], Transaction[T]]) -> T:
    result = await database.write(begin)
    await asyncio.sleep(_BETWEEN_BATCHES_S)
    return result


def _leave(lock: str, user_id: str, games: Sequence[int], only_if_forgotten: bool) -> Transaction[tuple[int, bool]]:
    """How many of the games went, and whether the user did. That comes last, since only their seats lead to games."""
    yield NOTE_ACCOUNT_CHANGE  # its lock also keeps two players' removals from each leaving their game to the other
    yield Sql(f"SELECT 1 FROM users WHERE id = ?{lock}", (user_id,))  # no new game from here on
    labels = [label for (label,) in (yield Sql("SELECT label FROM forgettings WHERE user_id = ?", (user_id,)))]
    if only_if_forgotten and not labels:
        return 0, True
    yield from refuse_while_reported([user_id])
    own: list[int] = []
    if games:
        these = f"FROM seats WHERE user_id = ? AND game IN {marks(len(games))}"
        own = [game for (game,) in (yield Sql(f"SELECT game {these} AND NOT {_IS_SHARED}", (user_id, *games)))]
        running = f"SELECT game, side {these} AND finished = 0 AND {_IS_SHARED}"
        yield Write(f"REPLACE INTO vacated_seats (game, side) {running}", (user_id, *games))
        yield Write(f"DELETE {these}", (user_id, *games))
    if own:
        yield from void_unfinished(own)
        yield Write(f"DELETE FROM games WHERE number IN {marks(len(own))}", own)
    if (yield Sql("SELECT 1 FROM seats WHERE user_id = ? LIMIT 1", (user_id,))):
        return len(own), False
    yield from detach_entrant(user_id, *labels)
    yield Write("DELETE FROM challenges WHERE opponent = ?", (user_id,))
    if not labels:
        yield Write("REPLACE INTO removed_ids (name) SELECT name FROM users WHERE id = ?", (user_id,))
    yield from delete_user(user_id)
    return len(own), True
