"""How Sokoban scales: loading a pack, resuming a game, and one key late in a long game."""

import asyncio
import statistics
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Self

import uvloop

from harness.processes import Adjourn
from server.cli.shelves import load_shelves
from server.games.interface import Origin
from server.games.sokoban.game import SokobanGame

_LEVELS = (1_000, 10_000)
_KEYS = (10_000, 100_000)
_REPEATS = 5
_ROOM = "##########\n#        #\n# @$   . #\n#  $   . #\n#        #\n##########\n"
# Comes back to its start, by way of a push, an undo and a redo, and is four turns longer each time.
_LOOP = "duUuwasduU"
_LINES_AHEAD = 500


def run(folder: Path) -> None:
    loads = [_load_s(_write_pack(folder / f"pack-{count}", count)) for count in _LEVELS]
    packs = _write_pack(folder / "room", 1)
    keys = [_key_s(packs, count) for count in _KEYS]
    memory = [_bytes_kept(packs, count) for count in _KEYS]
    # With one worker, the other player has to share it with the replay.
    flags = "--levels", str(packs), "--workers", "1", "--max-workers", "1", "--rate-limit", "0"
    with Adjourn(folder, str(folder / "sokoban.db"), *flags) as server:
        resumes = {a_line: [uvloop.run(_resume_s(server, n, a_line)) for n in _KEYS] for a_line in (10, 10_000)}
    print("\n| Sokoban | small | ten times as large | ratio |\n|---|---|---|---|")
    _row(f"load a pack of {_LEVELS[0]:,} levels, ms", [1e3 * each for each in loads])
    for a_line, pair in resumes.items():
        _row(f"resume {_KEYS[0]:,} keys, {a_line:,} a line, ms", [1e3 * resume for resume, _ in pair])
        _row("longest wait meanwhile for a player on the same worker, ms", [1e3 * wait for _, wait in pair])
    _row(f"rules and view for one key after {_KEYS[0]:,}, µs", [1e6 * each for each in keys])
    _row(f"memory that {_KEYS[0]:,} keys add, KB", [each / 1024 for each in memory])


def _row(what: str, pair: list[float]) -> None:
    small, large = pair
    print(f"| {what} | {small:.1f} | {large:.1f} | {large / small:.1f} |")


def _write_pack(folder: Path, levels: int) -> Path:
    folder.mkdir()
    (folder / "pack.sok").write_text("".join(f"{_ROOM}Title: Room {n}\nAuthor: nobody\n\n" for n in range(levels)))
    return folder


def _quickest_s(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_REPEATS):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def _load_s(packs: Path) -> float:
    return _quickest_s(lambda: load_shelves(packs))


def _new_game(packs: Path) -> SokobanGame:
    return SokobanGame(Origin({"pack": "pack", "level": 1}, ["bench"], 0, load_shelves(packs)["sokoban"]["pack"]))


def _keys(count: int) -> str:
    return _LOOP * (count // len(_LOOP))


def _key_s(packs: Path, played: int) -> float:
    game = _new_game(packs)
    game.replay(_keys(played))
    return _quickest_s(lambda: [game.keys(key).step for key in _keys(1000)]) / 1000


def _bytes_kept(packs: Path, played: int) -> float:
    game, keys = _new_game(packs), _keys(played)
    tracemalloc.start()
    game.replay(keys)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept


class _Player:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self.writer = reader, writer

    @classmethod
    async def log_in(cls, port: int, user: str) -> Self:
        player = cls(*await asyncio.open_connection("127.0.0.1", port))
        await player._reader.readuntil(b"? user id\r\n")
        await player.do(user)
        return player

    async def do(self, *lines: str) -> None:
        self.writer.write("".join(f"{line}\r\n" for line in lines).encode())
        for _ in lines:
            while not (line := await self._reader.readline()).startswith(b"ok"):
                if not line or line.startswith((b"error: ", b"warning: ")):
                    raise RuntimeError(f"the server said {line!r}")


async def _resume_s(server: Adjourn, keys: int, a_line: int) -> tuple[float, float]:
    """The time for `load`, and the longest that another player's `board` took meanwhile. Medians of a few tries."""
    player = await _Player.log_in(server.port, f"long-{keys}-{a_line}")
    other = await _Player.log_in(server.port, f"other-{keys}-{a_line}")
    await other.do("start")
    await player.do("start sokoban pack", "save long")
    lines = [_keys(a_line)] * (keys // a_line)
    for first in range(0, len(lines), _LINES_AHEAD):
        await player.do(*lines[first : first + _LINES_AHEAD])
    resumes, waits = [], []
    for _ in range(_REPEATS):
        await player.do("adjourn")  # nobody has the game open now, so it leaves memory
        began = time.perf_counter()
        await player.do("load long")
        resumes.append(time.perf_counter() - began)
        await player.do("adjourn")
        waits.append(await _longest_wait_s(other, asyncio.create_task(player.do("load long"))))
    player.writer.close()
    other.writer.close()
    return statistics.median(resumes), statistics.median(waits)


async def _longest_wait_s(other: _Player, resuming: asyncio.Task[None]) -> float:
    longest = 0.0
    while not resuming.done():
        began = time.perf_counter()
        await other.do("board")
        longest = max(longest, time.perf_counter() - began)
    await resuming
    return longest
