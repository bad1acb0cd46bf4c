"""Moves a second on both stores, against the limit in the same run."""

import contextlib
import sqlite3
import statistics
import sys
from collections import defaultdict
from pathlib import Path

import uvloop

from bench import limit
from bench.games import random_games
from bench.load import Rate, measure
from bench.processes import Adjourn, Daemon, MariaDB, free_port

_COUNT_MOVES = "SELECT COUNT(*) FROM steps WHERE step <> 'end'"
_WARM_UP_S = 0.5


def run(folder: Path, connections: int, rounds: int, seconds: float) -> None:
    games = random_games(100)
    rates: defaultdict[str, list[Rate]] = defaultdict(list)
    with contextlib.ExitStack() as stack:
        mariadb = stack.enter_context(MariaDB(folder))
        port, file = free_port(), folder / "moves.db"
        bare = [sys.executable, "-m", "bench.limit", str(port)]
        servers = {
            "the limit": stack.enter_context(Daemon(bare, port, folder / "limit.log", limit.READY)),
            "Adjourn, SQLite": stack.enter_context(Adjourn(folder, str(file))),
            "Adjourn, MariaDB": stack.enter_context(Adjourn(folder, mariadb.url())),
        }
        cpu_before = {name: server.cpu_s() for name, server in servers.items()}
        for turn in range(rounds):
            for name, server in servers.items():
                rates[name].append(
                    uvloop.run(measure(server.port, games, connections, f"r{turn}-", _WARM_UP_S, seconds))
                )
        cpu_s = {name: server.cpu_s() - cpu_before[name] for name, server in servers.items()}
        for server in servers.values():
            server.kill()
        with contextlib.closing(sqlite3.connect(file)) as sqlite:
            _check_stored(rates["Adjourn, SQLite"], sqlite.execute(_COUNT_MOVES).fetchone()[0])
        _check_stored(rates["Adjourn, MariaDB"], int(mariadb.sql(f"USE chess_test; {_COUNT_MOVES}")[0]))
    print(f"\n{connections} connections, medians of {rounds} interleaved rounds of {seconds:g} s\n")
    print("| server | moves/s | range | of the limit | median ms | p99 ms | CPU µs a move | load's CPU |")
    print("|---|---|---|---|---|---|---|---|")
    for name, measured in rates.items():
        print(_row(name, measured, rates["the limit"], cpu_s[name]))
    print("\nEvery reply held the expected board, and after SIGKILL both stores held every acknowledged move.")


def _check_stored(rates: list[Rate], stored: int) -> None:
    acknowledged = sum(rate.acknowledged for rate in rates)
    if stored != acknowledged:
        raise SystemExit(f"{acknowledged} moves were acknowledged, but {stored} are stored")


def _row(name: str, rates: list[Rate], limits: list[Rate], cpu_s: float) -> str:
    speeds = [rate.moves_a_second for rate in rates]
    ratios = [speed / bare.moves_a_second for speed, bare in zip(speeds, limits, strict=True)]
    cells = [
        name,
        f"{statistics.median(speeds):,.0f}",
        f"{min(speeds):,.0f} to {max(speeds):,.0f}",
        f"{statistics.median(ratios):.2f}",
        f"{statistics.median(rate.median_ms for rate in rates):.1f}",
        f"{statistics.median(rate.p99_ms for rate in rates):.1f}",
        f"{cpu_s / sum(rate.acknowledged for rate in rates) * 1e6:.0f}",
        f"{statistics.median(rate.load_cpu for rate in rates):.0%}",
    ]
    return f"| {' | '.join(cells)} |"
