"""Clients that speak JSON over lines: an organiser, and players who do not know their games beforehand."""

import asyncio
import json
import subprocess
import time
from typing import Any, NamedTuple, Self

from harness.processes import ADJOURN, clean_environment

Message = dict[str, Any]

ORGANISER, TEACHER = "organiser", "teacher"
_IDS_A_LINE = 100
_SENT_TO_THE_SILENT = b"\xff\xfd\x00\r   \r"


def message_in(line: bytes) -> Message | None:
    """None for a line of text. A client that was slow to answer the greeting is first sent telnet's bytes."""
    line = line.removeprefix(_SENT_TO_THE_SILENT)
    return json.loads(line) if line.startswith(b"{") else None


def from_the_shell(db: str, *arguments: object) -> str:
    """What that subcommand of `adjourn` prints."""
    command = [ADJOURN, *map(str, arguments), "--db", db]
    run = subprocess.run(command, env=clean_environment(), capture_output=True, encoding="utf-8")
    if run.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {run.stderr}")
    return run.stdout


def appoint(db: str) -> str:
    """Make the organiser, and return their password."""
    return from_the_shell(db, "user", "role", ORGANISER, "organiser").split()[1]


def appoint_teacher(db: str) -> str:
    """The same for a teacher, who has no class yet."""
    return from_the_shell(db, "user", "role", TEACHER, "teacher").split()[1]


class Heard(NamedTuple):
    at: float
    message: Message


class Program:
    """It reads only when asked to, and keeps the events that come before a reply. A refusal raises."""

    def __init__(self, name: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.name = name
        self._reader = reader
        self._writer = writer
        self._events: list[Heard] = []

    @classmethod
    async def log_in(cls, port: int, name: str, *password: str) -> Self:
        program = cls(name, *await asyncio.open_connection("127.0.0.1", port, limit=2**24))
        for line in ("format json", name, *password):
            await program.ask(line)
        return program

    async def ask(self, line: str) -> Message:
        self._writer.write(f"{line}\r\n".encode())
        while (heard := await self._read()).message["type"] == "event":
            self._events.append(heard)
        if "error" in heard.message:
            raise RuntimeError(f"{self.name}'s `{line}` was answered with {heard.message}")
        return heard.message

    async def hear(self, **fields: object) -> Heard:
        """The next event with these fields. Those before it are dropped."""
        while True:
            heard = self._events.pop(0) if self._events else await self._read()
            if fields.items() <= heard.message.items():
                return heard

    async def make_group(self, name: str, ids: list[str]) -> None:
        for first in range(0, len(ids), _IDS_A_LINE):
            await self.ask(f"group {name} add {' '.join(ids[first : first + _IDS_A_LINE])}")

    def leave(self) -> None:
        self._writer.close()

    async def _read(self) -> Heard:
        while (message := message_in(await self._reader.readuntil(b"\n"))) is None:
            pass
        return Heard(time.perf_counter(), message)
