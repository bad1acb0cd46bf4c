"""Someone at the server's shell, whose commands write to the database through every fault. Some of them are killed."""

import asyncio
import contextlib
import hashlib
import itertools
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE

import chess

from bench.crash.bot import Table
from bench.crash.imports import new_upload
from bench.crash.ledger import Attempt, Breach, Outcome, Thing
from harness.processes import ADJOURN, clean_environment

_SHARE_KILLED = 0.15
_BACK_RANK = "6k1/5ppp/8/8/8/8/8/7K w - -"  # a rook that is added on an open file mates in one
_PUZZLES_A_PACK = 3


class Operator:
    """A command is acknowledged by its exit status 0. Any other leaves it in doubt, and it is not repeated."""

    def __init__(self, table: Table, db: str, folder: Path) -> None:
        self._table = table
        self._ledger = table.ledger
        self._chance = table.chance
        self._db = db
        self._folder = folder
        self._lasts_s: dict[tuple[str, ...], float] = {}  # each kind of command, the last time that it succeeded

    async def run(self) -> None:
        """Until cancelled."""
        for number in itertools.count(1):
            await self.do_the_chores(f"{self._table.name}-{number}", undo=self._chance.random() < 0.5)

    async def do_the_chores(self, name: str, *, undo: bool) -> None:
        """`name` is for a new id and a new pack."""
        has_user = await self._add_user(name)
        token = await self._add_token(name) if has_user else None
        has_pack = await self._add_pack(name)
        await self._import()
        if undo and has_pack:
            await self._remove(Thing("pack", name), "pack", "remove", name)
        if undo and token:
            await self._remove(token, "token", "revoke", name, "--all")
            self._ledger.unseen_passwords.add(name)
            await self._remove(Thing("user", name), "user", "remove", name)

    async def _add_user(self, name: str) -> bool:
        self._ledger.unseen_passwords.add(name)
        if printed := await self._command("user", "add", name):
            self._ledger.made.add(Thing("user", name))
            self._ledger.give_password(name, printed.split()[1])
            self._ledger.unseen_passwords.remove(name)
        return bool(printed)

    async def _add_token(self, user: str) -> Thing | None:
        if not (printed := await self._command("token", "add", user)):
            return None
        self._ledger.made.add(token := Thing("token", hashlib.sha256(printed.strip().encode()).hexdigest()))
        return token

    async def _add_pack(self, name: str) -> bool:
        squares = [chess.square(file, rank) for file in range(5) for rank in range(6)]
        path, lines = self._folder / "shell.epd", []
        for square in self._chance.sample(squares, _PUZZLES_A_PACK):
            board = chess.Board(_BACK_RANK)
            board.set_piece_at(square, chess.Piece(chess.ROOK, chess.WHITE))
            lines.append(f"{board.epd()} bm R{chess.square_name(square)[0]}8#;")
        path.write_text("\n".join(lines))
        if printed := await self._command("pack", "add", str(path), "--name", name):
            self._ledger.made.add(Thing("pack", name))
        return bool(printed)

    async def _import(self) -> None:
        upload, text = new_upload(self._ledger, self._table.name, self._chance, in_two_parts=True)
        (path := self._folder / "shell.pgn").write_text(text)
        if await self._command("pgn", "import", str(path), "--id", upload.user):
            upload.outcome = Outcome.ACKNOWLEDGED

    async def _remove(self, thing: Thing, *arguments: str) -> None:
        self._ledger.removals[thing].append(attempt := Attempt("remove", 0))
        if await self._command(*arguments):
            attempt.stored = attempt.settle(None)

    async def _command(self, *arguments: str) -> str | None:
        """What it printed, if it succeeded."""
        await asyncio.sleep(self._chance.uniform(0, self._table.think_s))
        kind, began, kill_after_s = arguments[:2], time.monotonic(), None
        if kind in self._lasts_s and self._chance.random() < _SHARE_KILLED:
            kill_after_s = self._lasts_s[kind] * self._chance.uniform(0.7, 1)  # it writes towards its end
        process = await asyncio.create_subprocess_exec(
            ADJOURN, *arguments, "--db", self._db, env=clean_environment(), stdin=DEVNULL, stdout=PIPE, stderr=PIPE
        )
        try:
            printed, errors = await asyncio.wait_for(process.communicate(), kill_after_s)
        except TimeoutError:
            self._ledger.commands["killed"] += 1
            return None
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        if process.returncode:
            self._ledger.commands["failed"] += 1
            if b"cannot use the database" not in errors or b"Traceback" in errors:
                self._ledger.report(Breach.SERVER, f"`adjourn {' '.join(arguments)}` failed: {errors.decode()}")
            return None
        self._lasts_s[kind] = time.monotonic() - began
        self._ledger.commands[" ".join(kind)] += 1
        self._table.progress += 1
        return printed.decode()
