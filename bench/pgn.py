"""Importing PGN into SQLite, against python-chess's time to read the same file."""

import subprocess
import time
from itertools import cycle, islice
from pathlib import Path

import chess.pgn

from bench.games import PLIES, random_games
from harness.processes import ADJOURN, clean_environment

GAMES = 20_000

_DISTINCT_GAMES = 200


def run(folder: Path, games: int = GAMES) -> None:
    texts = _texts()
    print(f"\nImporting games of {PLIES} plies into SQLite, start-up included:\n")
    print("| games | python-chess reads | `adjourn pgn import` | ratio | peak memory |")
    print("|---:|---:|---:|---:|---:|")
    for count in (games // 10, games):
        file = folder / f"{count}.pgn"
        with file.open("w") as output:
            output.writelines(islice(cycle(texts), count))
        reading_s = _reading_s(file, count)
        import_s, peak_kb = _import(file, count)
        row = f"{count:,} | {reading_s:.1f} s | {import_s:.1f} s | {import_s / reading_s:.2f} | {peak_kb / 1024:.0f} MB"
        print(f"| {row} |", flush=True)


def _texts() -> list[str]:
    texts = []
    for plies in random_games(_DISTINCT_GAMES):
        game = chess.pgn.Game()
        game.add_line(chess.Move.from_uci(ply.line.split()[1].decode()) for ply in plies)
        texts.append(f"{game.accept(chess.pgn.StringExporter())}\n\n")
    return texts


def _reading_s(file: Path, count: int) -> float:
    started = time.perf_counter()
    with file.open() as text:
        read = sum(not game.errors for game in iter(lambda: chess.pgn.read_game(text), None))
    assert read == count
    return time.perf_counter() - started


def _import(file: Path, count: int) -> tuple[float, int]:
    """Seconds, and the most resident kilobytes."""
    command = [ADJOURN, "pgn", "import", str(file), "--id", "bench", "--db", str(file.with_suffix(".db"))]
    started, peak_kb = time.perf_counter(), 0
    with subprocess.Popen(command, env=clean_environment(), stdout=subprocess.PIPE, text=True) as process:
        # Not the child's rusage, which starts from this process's own peak.
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak_kb = int(status.partition("VmHWM:")[2].split()[0]) if "VmHWM:" in status else peak_kb
            time.sleep(0.02)
        seconds, said = time.perf_counter() - started, process.communicate()[0]
    assert said.startswith(f"Imported {count} games."), said
    return seconds, peak_kb
