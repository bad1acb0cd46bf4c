"""Everyone comes back at once: clocked two-player games at ply 40, a SIGKILL, and the same command again.

The time to be back runs from the SIGKILL until the last player has a login reply with the right board. It
covers the old process's exit, Python's start and imports, the database's recovery, every connection, greeting
and login, and reading, replaying and drawing every game. The players come in a shuffled order as soon as the
server listens, and one who is refused as `busy` or `storage` asks again. The system's page cache stays warm.

The bare replay covers only python-chess in one thread: a new `Board` for each game, once for its two players,
and `push_uci` (parse, test, play) for each of its moves, from strings in memory.

To set up quickly, every game is begun through the server but only a hundred are played. The rest get copies of
their stored steps. Everyone then logs in once, untimed, so the server that is killed has every game open.
"""

import asyncio
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import chess
import uvloop

from bench.games import Ply, random_games
from bench.load import PATIENCE_S, for_each, no_collections
from bench.report import Target, print_table, print_targets, ratios, spread
from bench.tables import Refused, Seat, Table, seat_tables, whole_games
from harness.processes import Adjourn
from harness.stores import Store, empty_store

_PLY = 40
_COPY_STEPS = (
    "INSERT INTO steps (game, number, step, turn, clock_ms, at_ms)"
    " SELECT games.number, steps.number, step, turn, clock_ms, at_ms"
    " FROM games, steps WHERE steps.game = {} AND games.number IN ({})"
)
_CONNECTING_AT_ONCE = 1000  # within the server's backlog, past which the kernel makes a client wait a second


class _Storm(NamedTuple):
    listening_s: float
    back_s: float
    refusals: int
    bare_s: float


def run(folder: Path, kind: str, games: int, rounds: int) -> None:
    with empty_store(folder, kind) as store:
        with store.serve() as server:
            storms = uvloop.run(_storms(store, server, games, rounds))
        store.check_holds(games * _PLY)
    listening_s, back_s, refusals, bare_s = zip(*storms, strict=True)
    rows = [
        ("from SIGKILL until the server listens, s", spread(listening_s, ".2f")),
        ("from SIGKILL until everyone has their board, s", spread(back_s, ".2f")),
        ("logins refused and sent again", spread(refusals, ",.0f")),
        ("bare replay of the games, s", spread(bare_s, ".2f")),
    ]
    caption = f"{2 * games:,} players in {games:,} games at ply {_PLY}, on {kind}"
    print_table(caption, ("what", f"median of {rounds} kills (range)"), rows)
    print_targets(Target("everyone back / bare replay", ratios(back_s, bare_s), "at most", 3))


async def _set_up(store: Store, server: Adjourn, games: Sequence[Sequence[Ply]], count: int) -> list[Table]:
    scripts = whole_games(games, count)
    models = await seat_tables([server.port], "model", scripts[: len(games)], _PLY)
    copies = await seat_tables([server.port], "copy", scripts[len(games) :], plies=0)
    server.kill()
    statements = []
    for first, model in enumerate(models[: len(copies)]):
        alike = copies[first :: len(models)]
        statements.append(_COPY_STEPS.format(model.number, ", ".join(str(table.number) for table in alike)))
        for table in alike:
            table.board = model.board
    store.sql(*statements)
    await asyncio.to_thread(server.start)
    return [*models, *copies]


async def _storms(store: Store, server: Adjourn, count: int, rounds: int) -> list[_Storm]:
    games, storms = random_games(100), []
    tables = await _set_up(store, server, games, count)
    seats, _ = await _come_back(server.port, tables)
    for _ in range(rounds):
        with no_collections():
            killed = time.perf_counter()
            await asyncio.to_thread(server.crash_and_restart)  # meanwhile the loop sees the old connections close
            listening_s = time.perf_counter() - killed
            seats, refusals = await _come_back(server.port, tables)
            back_s = time.perf_counter() - killed
        storms.append(_Storm(listening_s, back_s, refusals, _bare_replay_s(games, count)))
    for seat in seats:
        seat.transport.close()
    return storms


async def _come_back(port: int, tables: Sequence[Table]) -> tuple[list[Seat], int]:
    players = [(seat.name, table.board) for table in tables for seat in table.seats]
    Random(1).shuffle(players)
    refusals = 0

    async def log_in(seat: Seat, board: bytes) -> None:
        nonlocal refusals
        while True:
            try:
                await seat.ask(seat.name, board)
                return
            except Refused as refusal:
                if not str(refusal).endswith(("(busy)", "(storage)")):
                    raise
                refusals += 1
                await asyncio.sleep(0.1)

    async def connect(number: int) -> Seat:
        name, board = players[number]
        seat = await Seat.connect(port, name)
        logins.create_task(log_in(seat, board))
        return seat

    async with asyncio.timeout(PATIENCE_S), asyncio.TaskGroup() as logins:
        seats = await for_each(len(players), connect, _CONNECTING_AT_ONCE)
    return seats, refusals


def _bare_replay_s(games: Sequence[Sequence[Ply]], count: int) -> float:
    spelled = [[ply.uci.decode() for ply in game[:_PLY]] for game in games]
    began = time.perf_counter()
    for number in range(count):
        board = chess.Board()
        for uci in spelled[number % len(spelled)]:
            board.push_uci(uci)
    return time.perf_counter() - began
