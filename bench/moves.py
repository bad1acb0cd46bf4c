"""Moves a second: Adjourn beside its limit and its peers, on the same games in the same run.

Each connection plays both sides of seeded 80-ply games, with one command in flight. Starting and ending games
takes time but counts as no move. Every reply to a move must hold the right position.

All servers start first and are warmed up. A round then visits each number of connections, and at each every
contestant, with new connections and a short warm-up of its own. A ratio is taken within each round, and its
median is reported. CPU is counted over the timed part only. Memory is read in the first round, before a server
has met any larger number of connections. At the end the servers are killed with SIGKILL, and each database must
hold exactly as many moves as were acknowledged.

A round is short, so the more connections and the slower the server, the less far the games get. Early positions
have fewer legal moves, which if anything favours the peers, since chess.js lists them all for each move.
"""

import statistics
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import uvloop

from bench import peers
from bench.chart import Bar, write_chart
from bench.contestants import CONTESTANTS, Arena
from bench.games import random_games
from bench.load import Rate, measure
from bench.report import print_table, ratios, spread

CONNECTIONS = (1, 200, 2000)

_YARDSTICKS = ("echo", "limit-free", "sqlite-earlier", "sqlite-ko")  # left out of the chart
_WARM_UP_CONNECTIONS = 20
_NODE_WARM_UP = 4  # times as long as a round, for its compiler
_HEADS = (
    "server", "durable", "moves/s (range)", "median ms", "p99 ms", "CPU µs a move", "memory MB", "load's CPU",
)  # fmt: skip
_NOTE = "A figure after + is MariaDB's. Echo has no rules: it shows the most that the load generator can measure."

# Whose rates are set against each other, at 200 connections. {} is each store.
_RATIOS = (
    ("{}", "{}-earlier"),
    ("{}-ko", "{}"),
    ("{}", "plain"),
    ("{}-free", "limit"),
    ("{}-ws", "{}"),
    ("{}-ws", "colyseus"),
)

# By number of connections, then by contestant, one for each round.
Results = Mapping[int, Mapping[str, Sequence[Rate]]]


def run(
    folder: Path, names: Sequence[str], connections: Sequence[int], rounds: int, seconds: float, chart: Path | None
) -> None:
    if any(CONTESTANTS[name].on_node for name in names):
        if peers.can_run():
            print(f"\n{peers.versions()}")
        else:
            print("\nThe peers are left out, since they need Node.js and npm: sudo apt-get install npm")
            names = [name for name in names if not CONTESTANTS[name].on_node]
    absent = [name for name in names if (programs := CONTESTANTS[name].installed_in) and not programs.exists()]
    if absent:
        print(f"\nLeft out, since their environments are not installed: {', '.join(absent)}")
        names = [name for name in names if name not in absent]
    results = _compete(folder, names, sorted(set(connections)), rounds, seconds)
    for count, rates in results.items():
        caption = f"{_connections(count)}, medians of {rounds} interleaved rounds of {seconds:g} s"
        print_table(caption, _HEADS, [_row(name, rates[name]) for name in names])
    print(f"\n{_NOTE}\nEvery reply was right, and after SIGKILL each database held every acknowledged move.")
    if rows := list(_ratios(results.get(200, {}))):
        print_table("", ("ratio within each round, at 200", "measured"), rows)
    if chart and names:
        write_chart(chart, {_connections(count): _bars(rates) for count, rates in results.items()})


def _compete(folder: Path, names: Sequence[str], connections: Sequence[int], rounds: int, seconds: float) -> Results:
    games = random_games(100)
    results = {count: {name: list[Rate]() for name in names} for count in connections}
    acknowledged = dict.fromkeys(names, 0)
    with Arena(folder) as arena:
        running = {name: CONTESTANTS[name].start(arena) for name in names}

        def play(name: str, count: int, ids: str, length_s: float) -> Rate:
            one = running[name]
            rate = uvloop.run(measure(one.port, games, count, ids, seconds / 4, length_s, one.player, one.processes))
            acknowledged[name] += rate.acknowledged
            return rate

        for name in names:
            play(name, _WARM_UP_CONNECTIONS, "warm-", seconds * (_NODE_WARM_UP if CONTESTANTS[name].on_node else 1))
        for turn in range(rounds):
            print(f"Round {turn + 1} of {rounds}", file=sys.stderr)
            for count in connections:
                # Back and forth, so that nobody always runs while the same neighbour tidies up.
                for name in reversed(names) if turn % 2 else names:
                    results[count][name].append(play(name, count, f"r{turn}-{count}-", seconds))
        for name, one in running.items():
            one.server.kill()
            if one.store:
                one.store.check_holds(acknowledged[name])
    return results


def _connections(count: int) -> str:
    return "1 connection" if count == 1 else f"{count:,} connections"


def _speeds(rates: Iterable[Rate]) -> list[float]:
    return [rate.moves_a_second for rate in rates]


def _row(name: str, rates: Sequence[Rate]) -> list[str]:
    return [
        CONTESTANTS[name].title,
        "yes" if CONTESTANTS[name].durable else "no",
        spread(_speeds(rates), ",.0f"),
        f"{statistics.median(rate.median_ms for rate in rates):.2f}",
        f"{statistics.median(rate.p99_ms for rate in rates):.2f}",
        " + ".join(f"{statistics.median(us):.0f}" for us in zip(*(rate.cpu_us for rate in rates), strict=True)),
        " + ".join(f"{kilobytes / 1024:.0f}" for kilobytes in rates[0].resident_kb),
        f"{statistics.median(rate.load_cpu for rate in rates):.0%}",
    ]


def _ratios(rates: Mapping[str, Sequence[Rate]]) -> Iterator[tuple[str, str]]:
    for pattern, against in _RATIOS:
        for ours, theirs in ((pattern.format(store), against.format(store)) for store in ("sqlite", "mariadb")):
            if ours in rates and theirs in rates:
                what = f"{CONTESTANTS[ours].title} / {CONTESTANTS[theirs].title}"
                yield what, spread(ratios(_speeds(rates[ours]), _speeds(rates[theirs])), ".2f")


def _bars(rates: Mapping[str, Sequence[Rate]]) -> list[Bar]:
    shown = [name for name in rates if name not in _YARDSTICKS and not name.startswith("mariadb-")] or list(rates)
    return [Bar(CONTESTANTS[name].title, _speeds(rates[name]), CONTESTANTS[name].durable) for name in shown]
