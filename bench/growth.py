"""Start-up, a login and a move, with a million stored steps against a thousand."""

import asyncio
import contextlib
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import chess

from bench.crash.ledger import Ledger
from bench.crash.link import logged_in
from bench.crash.site import Server
from bench.games import random_games
from harness.processes import DB_PASSWORD, MariaDB
from infra.clock import calendar_ms
from infra.database import Database
from infra.mysql import MysqlSchema
from infra.sqlite import SqliteFile
from server.games.chess.game import ChessGame
from server.store.games import NewGame
from server.store.steps import NewStep
from server.store.store import Store
from server.store.users import User

_SIZES = (1_000, 1_000_000)
_STEPS_A_GAME = 40
_USERS = 25  # so each has one game in the small database, and a thousand in the large
_GAMES_AT_ONCE = 500
_ROUNDS = 7


def run(folder: Path) -> None:
    games = [[ply.line.split()[1].decode() for ply in game] for game in random_games(_USERS)]
    print(f"\nMedian milliseconds. A login replays a game of about {_STEPS_A_GAME} steps, on a server just started.")
    print(f"{'':18}{_SIZES[0]:>12,}{_SIZES[1]:>12,} steps")
    _compare("SQLite", folder, [str(folder / f"steps{size}.db") for size in _SIZES], games)
    with MariaDB(folder) as mariadb:
        _compare("MariaDB", folder, [mariadb.empty_schema(f"steps{size}") for size in _SIZES], games)


def _compare(store: str, folder: Path, dbs: Sequence[str], games: Sequence[Sequence[str]]) -> None:
    for db, size in zip(dbs, _SIZES, strict=True):
        asyncio.run(_fill(db, size, games))
    seconds = [defaultdict[str, list[float]](list) for _ in dbs]
    # In turns, so that whatever else the machine does falls on both alike.
    for played in range(_STEPS_A_GAME, _STEPS_A_GAME + _ROUNDS):
        for db, times in zip(dbs, seconds, strict=True):
            with Server(folder, db) as server:
                times["start-up"].append(server.start_up_s)
                asyncio.run(_log_in_and_move(server.port, [game[played] for game in games], times))
    for what in seconds[0]:
        small, large = (1000 * statistics.median(times[what]) for times in seconds)
        print(f"{store:9}{what:9}{small:12.1f}{large:12.1f}  x{large / small:.2f}")


async def _log_in_and_move(port: int, moves: Sequence[str], times: dict[str, list[float]]) -> None:
    for number, move in enumerate(moves):
        began = time.perf_counter()
        async with logged_in(port, f"user{number}", Ledger()) as link:
            entered = time.perf_counter()
            reply = await link.ask(move)
            times["login"].append(entered - began)
            times["move"].append(time.perf_counter() - entered)
        if reply.get("last_move") != move:
            raise RuntimeError(f"{move} was answered with {reply}")


async def _fill(db: str, steps: int, games: Sequence[Sequence[str]]) -> None:
    """Through the server's own DAOs. Every game stays unfinished, and each user's last is in front."""
    url = urlsplit(db)
    driver = MysqlSchema("127.0.0.1", url.port, "adjourn", url.path[1:], DB_PASSWORD) if url.port else None
    with contextlib.closing(await Store.open(Database(driver or SqliteFile(Path(db))))) as store:
        for number in range(_USERS):
            await store.users.add(User(f"user{number}", f"user{number}"))
        count = steps // _STEPS_A_GAME
        for first in range(0, count, _GAMES_AT_ONCE):
            batch = [number % _USERS for number in range(first, min(count, first + _GAMES_AT_ONCE))]
            await asyncio.gather(*(_store_game(store, f"user{user}", games[user]) for user in batch))


async def _store_game(store: Store, user: str, moves: Sequence[str]) -> None:
    setup = {"rules": "standard", "fen": chess.STARTING_FEN}
    game = NewGame(ChessGame.kind, ChessGame.rules_version, "standard", setup, [user], {user: None}, calendar_ms())
    number = await store.games.create(game)
    for count, move in enumerate(moves[:_STEPS_A_GAME], 1):
        await store.games.append(NewStep(number, count, move))
