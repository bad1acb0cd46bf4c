"""A few UCI engine processes that serve many users, who take turns."""

import asyncio
import logging
import os
import shutil
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import chess.engine

from infra.fair_share import FairShare
from infra.folders import data_folder
from infra.priority import lower_priority
from infra.processes import WINDOWLESS
from server.play.reasons import Reason

T = TypeVar("T")

log = logging.getLogger(__name__)

SEARCH_PATH = os.pathsep.join([*os.get_exec_path(), "/usr/games"])
BUILT_IN = "builtin"  # in place of a program: our own search plays, and a Stockfish, if there is one, only analyses

_ATTEMPTS = 2
# Stockfish's download holds stockfish/stockfish-windows-x86-64-avx2.exe or the like, and may be unpacked into a folder
# of its own name.
_DOWNLOADS = ["/".join(["[Ss]tockfish*"] * depth) for depth in (1, 2, 3)]
_ARCHIVES = (".zip", ".tar", ".gz")  # on a stick, every file counts as one that can be run


class _Process(NamedTuple):
    transport: asyncio.SubprocessTransport
    engine: chess.engine.UciProtocol


class Engines:
    def __init__(self, program: str | None, processes: int, niceness: int) -> None:
        self._program = None if program == BUILT_IN else program
        self._niceness = niceness
        self._places = FairShare(processes)
        self._idle: list[_Process] = []

    def installed(self) -> str | None:
        """Its path. It is looked up on disk each time, so that installing one needs no restart."""
        put_there = None if self._program else _stockfish_in(data_folder())
        return put_there or shutil.which(self._program or "stockfish", path=SEARCH_PATH)

    def find(self) -> str:
        if path := self.installed():
            return path
        raise Reason.NO_ENGINE.refusal()

    async def ask(
        self,
        user: str,
        question: Callable[[chess.engine.UciProtocol], Awaitable[T]],
        hung_after_s: float,
        wanted: Callable[[], bool] = lambda: True,
    ) -> T | None:
        """None if the answer is no longer `wanted` when its turn comes. An engine that fails is replaced."""
        async with self._places.place(user):
            if not wanted():
                return None
            # Idle processes may have died long ago, so they do not use up the attempts.
            for _ in range(_ATTEMPTS + len(self._idle)):
                try:
                    async with asyncio.timeout(hung_after_s):
                        return await self._ask(question)
                except (chess.engine.EngineError, OSError, TimeoutError) as error:
                    log.warning("the chess engine failed, and is replaced: %r", error)
        raise Reason.ENGINE_SILENT.refusal()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().transport.close()

    async def _ask(self, question: Callable[[chess.engine.UciProtocol], Awaitable[T]]) -> T:
        is_new = not self._idle
        transport, engine = process = await self._start() if is_new else self._idle.pop()
        try:
            if is_new:
                await engine.initialize()
            answer = await question(engine)
        except BaseException:
            transport.close()  # which kills it
            raise
        self._idle.append(process)
        return answer

    async def _start(self) -> _Process:
        process = _Process(*await chess.engine.UciProtocol.popen(self.find(), creationflags=WINDOWLESS))
        lower_priority(process.transport.get_pid(), self._niceness)
        return process


def _stockfish_in(folder: Path) -> str | None:
    """Of several, the newest."""
    try:
        found = [each for pattern in _DOWNLOADS for each in folder.glob(pattern) if _can_be_run(each)]
        return str(max(found, key=os.path.getmtime)) if found else None
    except OSError:
        return None


def _can_be_run(file: Path) -> bool:
    if sys.platform == "win32":
        return file.is_file() and file.suffix.lower() == ".exe"
    return file.is_file() and file.suffix not in _ARCHIVES and os.access(file, os.X_OK)
