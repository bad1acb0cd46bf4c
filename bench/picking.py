"""Picking a lesson's puzzles from a file in Lichess's format, against reading that file with `csv` alone.

Each is a whole process, from its start to its exit. The command also checks the puzzles that it keeps, and stores them.
"""

import itertools
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import chess

from bench.games import random_games
from bench.report import Target, print_table, ratios, spread
from harness.processes import ADJOURN, clean_environment
from harness.programs import from_the_shell
from server.games.puzzle.mates import mates_in_one

_PICKED = 200
_HEADER = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n"
_THEMES = (
    "crushing fork middlegame short",
    "advantage endgame long pin",
    "mate mateIn2 middlegame short",
    "advantage discoveredAttack kingsideAttack opening short",
    "crushing endgame rookEndgame skewer veryLong",
)
_FILTER = ("--theme", "fork", "--rating", "800-1200")
_CSV_ALONE = "import csv, sys\nfor _ in csv.reader(open(sys.argv[1], newline='', encoding='utf-8')): pass"


class Exercise(NamedTuple):
    fen: str
    lead_in: str  # the opponent's move
    solution: str


class _Cost(NamedTuple):
    seconds: float
    peak_mb: float


@cache
def exercises() -> list[Exercise]:
    """Over 10,000, from random games. The server takes any move for a solution, unless it walks into mate."""
    return [
        Exercise(game[ply].fen.decode(), game[ply + 1].uci.decode(), game[ply + 2].uci.decode())
        for game in random_games(150)
        for ply in range(6, len(game) - 2)
        if not any(mates_in_one(chess.Board(game[ply + 2].fen.decode())))
    ]


def write_csv(path: Path, rows: int, matches: int = 0) -> Path:
    """A fifth of the rows have the filter's theme, but only `matches` of them have its rating too."""
    chance = Random(1)
    matching = set(chance.sample(range(rows), matches))
    with path.open("w", encoding="utf-8") as file:
        file.write(_HEADER)
        for number, (fen, lead_in, solution) in zip(range(rows), itertools.cycle(exercises())):
            themes = _THEMES[0 if number in matching else number % len(_THEMES)]
            rating = 1000 if number in matching else 1201 + number % 1500
            source = f"https://example.org/{number:08x}/black#48,Italian_Game"
            file.write(f"{number:05x},{fen},{lead_in} {solution},{rating},76,94,1520,{themes},{source}\n")
    return path


def measure(folder: Path, db: str, rows: int, rounds: int) -> list[Target]:
    whole, tenth = (write_csv(folder / f"{count}.csv", count, _PICKED) for count in (rows, rows // 10))
    from_the_shell(db, "pack", "add", tenth, *_FILTER)  # which makes the tables
    alone, picking, picking_fewer = list[_Cost](), list[_Cost](), list[_Cost]()
    for _ in range(rounds):
        alone.append(_cost_of([sys.executable, "-c", _CSV_ALONE, str(whole)]))
        for costs, path in ((picking, whole), (picking_fewer, tenth)):
            command = [ADJOURN, "pack", "add", str(path), *_FILTER, "--db", db]
            costs.append(_cost_of(command, says=f"with {_PICKED} exercises"))
    named = {
        f"`csv` alone, {rows:,} rows": alone,
        f"`adjourn pack add`, {rows:,} rows": picking,
        f"`adjourn pack add`, {rows // 10:,} rows": picking_fewer,
    }
    table = [
        (name, spread([each.seconds for each in costs], ".2f"), spread([each.peak_mb for each in costs], ".1f"))
        for name, costs in named.items()
    ]
    caption = f"Picking {_PICKED} puzzles from {whole.stat().st_size / 2**20:.0f} MiB, medians of {rounds} rounds"
    print_table(caption, ("what", "s", "peak resident MB"), table)
    slower = ratios((each.seconds for each in picking), (each.seconds for each in alone))
    larger = ratios((each.peak_mb for each in picking), (each.peak_mb for each in picking_fewer))
    return [
        Target(f"picking from {rows:,} rows / `csv` alone", slower, "at most", 2),
        Target("its peak memory / that for a tenth of the rows", larger, "at most", 1.1),
    ]


def _cost_of(command: Sequence[str], says: str = "") -> _Cost:
    """The peak is read from /proc, since the one that `wait4` gives can be this process's own, from before the exec."""
    began, peaks_kb = time.perf_counter(), ["0"]
    with subprocess.Popen(command, env=clean_environment(), stdout=subprocess.PIPE, encoding="utf-8") as process:
        while process.poll() is None:
            peaks_kb += re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            time.sleep(0.005)
        seconds, (printed, _) = time.perf_counter() - began, process.communicate()
    if process.returncode or says not in printed:
        raise RuntimeError(f"{' '.join(command)} exited with {process.returncode}, and printed {printed!r}")
    return _Cost(seconds, int(peaks_kb[-1]) / 1024)
