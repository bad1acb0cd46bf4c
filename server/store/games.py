"""The DAO for games. A game is what it started from and its list of steps; no position is ever stored."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, insert, marks, query
from server.store.bests import StoredBest, write_bests
from server.store.numbers import GameNumbers
from server.store.users import User, now_ms, write_fronts

# A long game is read a page at a time, so that it holds neither a connection nor the event loop for long.
STEPS_A_PAGE = 1000


@dataclass(frozen=True, slots=True)
class NewGame:
    kind: str
    rules_version: int
    title: str
    setup: Mapping[str, Any]
    players: Sequence[User]
    started_ms: int
    result: str | None
    material: str | None = None  # its digest


@dataclass(frozen=True, slots=True)
class StoredGame:
    kind: str
    rules_version: int
    setup: str  # JSON
    material: str | None
    players: str  # JSON: their names
    started_ms: int
    steps: Sequence[tuple[int, str]]  # the first page, each with its number


class ListedGame(NamedTuple):
    number: int
    kind: str
    title: str
    name: str | None
    steps: int
    started_ms: int
    result: str | None


_Step = tuple[int, int, str, str | None, Sequence[StoredBest]]  # game, number, step, result, bests


class GameDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._numbers = GameNumbers(commits)

    async def create(self, game: NewGame) -> int:
        """Store a game, in front for its players, and return its number."""
        setup = json.dumps(game.setup, ensure_ascii=False)
        number = await self._numbers.take()
        await self._commits.submit(_write_games, (number, game, setup), len(setup))
        return number

    def append(
        self, game: int, number: int, step: str, result: str | None, bests: Sequence[StoredBest] = ()
    ) -> asyncio.Future[None]:
        """Store a step together with the result it led to. Raises `Conflict` if that number is taken."""
        return self._commits.submit(self._write_steps, (game, number, step, result, bests), len(step))

    async def delete(self, game: int) -> None:
        await self._commits.submit(_delete_games, game)

    async def rename(self, game: int, user_id: str, name: str, name_key: str) -> None:
        """Raises `Conflict` if the user has another game of that name."""
        await self._commits.submit(_write_names, (name, name_key, game, user_id))

    async def settle(self, game: int) -> None:
        """Wait until no earlier write to the game can still land.

        Such a write holds its locks until its outcome is final: the whole file's on SQLite, and on MySQL,
        through the foreign key of `steps`, one on the game's row.
        """
        lock = " FOR UPDATE" if self._database.dialect == "mysql" else ""
        await self._database.write(lambda: query(f"SELECT number FROM games WHERE number = ?{lock}", game))

    async def load(self, game: int) -> StoredGame | None:
        return await self._database.read(partial(_read_game, game))

    async def steps_after(self, game: int, number: int) -> Sequence[tuple[int, str]]:
        """The next page of steps."""
        return await self._database.read(partial(_read_steps, game, number))

    async def find(self, user_id: str, number_or_name_key: int | str) -> int | None:
        """The number of that game, if it is one of the user's."""
        column = "game" if isinstance(number_or_name_key, int) else "name_key"
        rows = await self._database.read(
            lambda: query(f"SELECT game FROM seats WHERE user_id = ? AND {column} = ?", user_id, number_or_name_key)
        )
        return rows[0][0] if rows else None

    async def newest(self, user_id: str, *, finished_too: bool, before: int, most: int) -> list[ListedGame]:
        """The user's games with a number under `before`, newest first."""
        return await self._database.read(partial(_read_newest, user_id, finished_too, before, most))

    def _write_steps(self, steps: list[_Step]) -> Transaction[Sequence[None]]:
        yield from _write_steps(steps)
        yield from write_bests(self._database.dialect, [best for step in steps for best in step[4]])
        return [None] * len(steps)


def _read_game(game: int) -> Transaction[StoredGame | None]:
    rows = yield Sql(
        "SELECT kind, rules_version, setup, material, players, started_ms FROM games WHERE number = ?", (game,)
    )
    if not rows:
        return None
    kind, rules_version, setup, material, players, started_ms = rows[0]
    return StoredGame(kind, rules_version, setup, material, players, started_ms, (yield from _read_steps(game, 0)))


def _read_steps(game: int, after: int) -> Transaction[Sequence[tuple[int, str]]]:
    text = "SELECT number, step FROM steps WHERE game = ? AND number > ? ORDER BY number LIMIT ?"
    return (yield Sql(text, (game, after, STEPS_A_PAGE)))


def _read_newest(user_id: str, finished_too: bool, before: int, most: int) -> Transaction[list[ListedGame]]:
    games: list[ListedGame] = []
    # Two walks down the index, where one query would sort all of the user's games.
    for finished in (0, 1) if finished_too else (0,):
        rows = yield Sql(
            "SELECT games.number, kind, title, name,"
            " (SELECT COALESCE(MAX(number), 0) FROM steps WHERE steps.game = seats.game), started_ms, result"
            " FROM seats JOIN games ON games.number = seats.game"
            " WHERE user_id = ? AND finished = ? AND seats.game < ? ORDER BY seats.game DESC LIMIT ?",
            (user_id, finished, before, most),
        )
        games += map(ListedGame._make, rows)
    return sorted(games, key=lambda game: -game.number)[:most]


def _write_games(games: list[tuple[int, NewGame, str]]) -> Transaction[Sequence[None]]:
    rows, seats = [], []
    for number, game, setup in games:
        players = json.dumps([player.name for player in game.players], ensure_ascii=False)
        rows.append(
            (
                number,
                game.kind,
                game.rules_version,
                game.title,
                setup,
                game.material,
                players,
                game.started_ms,
                game.result,
            )
        )
        seats += [(number, player.id, int(game.result is not None)) for player in game.players]
    yield from insert(
        "INSERT INTO games (number, kind, rules_version, title, setup, material, players, started_ms, result)", rows
    )
    yield from insert("INSERT INTO seats (game, user_id, finished)", seats)
    yield from write_fronts([(user_id, number) for number, user_id, _ in seats])
    return [None] * len(games)


def _write_steps(steps: list[_Step]) -> Transaction[Sequence[None]]:
    at_ms = now_ms()
    rows = sorted([(game, number, step, at_ms) for game, number, step, _, _ in steps])
    yield from insert("INSERT INTO steps (game, number, step, at_ms)", rows)
    finished: defaultdict[str, list[int]] = defaultdict(list)
    for game, _, _, result, _ in steps:
        if result is not None:
            finished[result].append(game)
    for result, games in finished.items():
        yield Sql(f"UPDATE games SET result = ? WHERE number IN {marks(len(games))}", (result, *games))
    if games := [game for games in finished.values() for game in games]:
        yield Sql(f"UPDATE seats SET finished = 1 WHERE game IN {marks(len(games))}", games)
    return [None] * len(steps)


def _write_names(names: list[tuple[str, str, int, str]]) -> Transaction[Sequence[None]]:
    for values in names:
        yield Sql("UPDATE seats SET name = ?, name_key = ? WHERE game = ? AND user_id = ?", values)
    return [None] * len(names)


def _delete_games(games: list[int]) -> Transaction[Sequence[None]]:
    yield Sql(f"DELETE FROM games WHERE number IN {marks(len(games))}", games)
    return [None] * len(games)
