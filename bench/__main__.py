"""Runs the benchmarks against throwaway servers on loopback."""

import os
import platform
import resource
import signal
import sqlite3
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click

from bench import (
    backup,
    classes,
    cluster,
    demo,
    evening,
    forgetting,
    growth,
    idle,
    lesson,
    moves,
    neighbour,
    opponent,
    pages,
    spectators,
    storm,
    tournament,
    viewers,
    year,
)
from bench.contestants import CONTESTANTS
from harness.stores import STORES


@dataclass(frozen=True)
class _Options:
    contestants: Sequence[str]
    connections: Sequence[int]
    chart: Path | None
    store: str
    rounds: int | None
    seconds: float | None
    games: int | None


_BENCHMARKS: dict[str, Callable[[Path, _Options], None]] = {
    "moves": lambda folder, o: moves.run(
        folder, o.contestants, o.connections, o.rounds or 3, o.seconds or 1.5, o.chart
    ),
    "idle": lambda folder, o: idle.run(folder, o.store, o.games or 10_000),
    "evening": lambda folder, o: evening.run(folder, o.store, o.games or 5000, o.seconds or 20),
    "storm": lambda folder, o: storm.run(folder, o.store, o.games or 5000, o.rounds or 3),
    "pages": lambda folder, o: pages.run(folder, o.store, o.games or 100, o.rounds or 5),
    "viewers": lambda folder, o: viewers.run(folder, o.store, o.games or 500, o.rounds or 3),
    "spectators": lambda folder, o: spectators.run(
        folder, o.store, o.games or 1000, 500, o.rounds or 5, o.seconds or 2
    ),
    "neighbour": lambda folder, o: neighbour.run(folder, o.store, o.games or 50, o.rounds or 3, o.seconds or 2),
    "opponent": lambda folder, o: opponent.run(folder, o.store, o.games or 50, o.rounds or 3, o.seconds or 4),
    "lesson": lambda folder, o: lesson.run(folder, o.store, o.games or 50, o.rounds or 5, o.seconds or 4),
    "demo": lambda folder, o: demo.run(folder, o.store, o.games or 50, o.rounds or 5, o.seconds or 6),
    "tournament": lambda folder, o: tournament.run(folder, o.store, o.games or 50, o.seconds or 30),
    "cluster": lambda folder, o: cluster.run(folder, o.games or 200, o.rounds or 3, o.seconds or 2),
    "year": lambda folder, o: year.run(folder, o.store, 1000, o.rounds or 3),
    "classes": lambda folder, o: classes.run(folder, o.store, 40, o.rounds or 15),
    "backup": lambda folder, o: backup.run(folder, o.store, 1000, o.games or 50, o.rounds or 5, o.seconds or 4),
    "forgetting": lambda folder, o: forgetting.run(
        folder, o.store, 1000, 10_000, o.games or 50, o.rounds or 3, o.seconds or 10
    ),
    "growth": lambda folder, _: growth.run(folder),
}

_COUNT = click.IntRange(1)


def _list_of(flag: str, kind: "click.ParamType[Any]", default: Sequence[object], meaning: str) -> Callable[..., Any]:
    def split(context: click.Context, parameter: click.Parameter, text: str) -> list[Any]:
        return list(dict.fromkeys(kind.convert(word.strip(), parameter, context) for word in text.split(",")))

    listed = ",".join(map(str, default))
    return click.option(flag, default=listed, callback=split, show_default=True, metavar="A,B", help=meaning)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(_BENCHMARKS)))
@_list_of("--contestants", click.Choice(list(CONTESTANTS)), list(CONTESTANTS), "Who takes part in `moves`.")
@_list_of("--connections", _COUNT, moves.CONNECTIONS, "The loads in `moves`.")
@click.option("--chart", type=click.Path(dir_okay=False, path_type=Path), help="Draw `moves` in this SVG file.")
@click.option(
    "--store",
    type=click.Choice(STORES, case_sensitive=False),
    default=STORES[0],
    show_default=True,
    help="For all but moves, cluster and growth.",
)
@click.option("--rounds", type=_COUNT, help="Rounds to take the median of.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="The length of one round.")
@click.option("--games", type=_COUNT, help="Games at once; in lesson, on each wall; in viewers, the pages.")
def main(names: Sequence[str], **given: Any) -> None:
    """Run the named benchmarks, or all of them. Each has its own default for rounds, seconds and games."""
    options = _Options(**given)
    if options.chart and not options.chart.parent.is_dir():
        raise click.UsageError(f"--chart: there is no folder {options.chart.parent}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers and their files go too
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    libraries = ", ".join(f"{name} {version(name)}" for name in ("chess", "uvloop", "aiohttp"))
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, {libraries}, SQLite {sqlite3.sqlite_version}")
    for name in names or _BENCHMARKS:
        print(f"\n## {name}", flush=True)
        # Not in /tmp, which may be a RAM disk where a sync is free.
        with tempfile.TemporaryDirectory(dir="/var/tmp", prefix="adjourn-bench-") as folder:
            _BENCHMARKS[name](Path(folder), options)


if __name__ == "__main__":
    main()
