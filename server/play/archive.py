"""PGN in and out: a file's games into the store, and a user's games out of it."""

import asyncio
import json
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple, TypeVar, TypeVarTuple, cast

from infra.sql import StorageError
from server.games.chess.base import ChessBase
from server.games.chess.game import ChessGame
from server.games.chess.imported import players_of, recorded_result
from server.games.chess.pgn.checking import check
from server.games.chess.pgn.reader import StrayText, WrittenGame, read_games
from server.games.refusal import Refusal
from server.play.denials import Denial, Why
from server.play.live.materials import Materials
from server.play.live.replay import Replays
from server.store.archive import WholeGame
from server.store.store import Store
from server.store.users import User

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

IMPORTS_AT_ONCE = 2
MOST_REMARKS = 100  # in a summary

_CHUNK_BYTES = 32 * 1024
# A batch is one transaction, of about 25 games. Reading the next takes longer, and leaves the database to others.
_CHARACTERS_A_BATCH = 100_000
_ENTRIES_A_BATCH = 200
_GAMES_A_PAGE = 200
# Else the event loop waits 5 ms for the GIL after each of its system calls.
_BREATHER_S = 0.00005


class Remark(NamedTuple):
    """A game that was skipped, or something that was not kept as it came."""

    game: int | None  # its place in the file, from 1; None for text between games
    line: int
    text: str  # the PGN reader's, or else the start of that text
    skipped: bool = False


class ImportInterrupted(StorageError):
    """A commit that was under way can still land."""

    def __init__(self, cause: StorageError, games: int) -> None:
        super().__init__(*cause.args)
        self.games = games  # of the file, that were stored or skipped


class Progress(NamedTuple):
    bytes_read: int
    imported: int
    skipped: int
    remarks: Sequence[Remark]  # all of those since the last report


@dataclass(slots=True)
class ImportSummary:
    imported: int = 0
    skipped: int = 0
    remarks: list[Remark] = field(default_factory=list)  # the first MOST_REMARKS, skipped games before the rest
    more_remarks: int = 0

    def add(self, imported: int, remarks: Sequence[Remark]) -> None:
        self.imported += imported
        self.skipped += sum(remark.skipped for remark in remarks)
        self.remarks = sorted([*self.remarks, *remarks], key=lambda remark: not remark.skipped)
        self.more_remarks += len(self.remarks[MOST_REMARKS:])
        del self.remarks[MOST_REMARKS:]


class _Background:
    """One thread for all imports and exports, which take turns on it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="pgn")

    def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, job, *arguments)


_background = _Background()
_imports = threading.BoundedSemaphore(IMPORTS_AT_ONCE)


class Archive:
    def __init__(self, store: Store) -> None:
        self._dao, self._games, self._users = store.archive, store.games, store.users
        self._replays = Replays(store.games, {ChessGame.kind: ChessGame}, Materials(store.materials, ()))

    async def import_pgn(
        self, user: User, file: BinaryIO, report: Callable[[Progress], None] | None = None
    ) -> ImportSummary:
        """Store the file's games for the user, who is added if need be. `report` is called after each commit.

        It refuses a file with no game in it, and an import too many. If storage fails it raises `ImportInterrupted`.
        """
        if not _imports.acquire(blocking=False):
            raise Denial(Why.IMPORTS_BUSY)
        batches, summary = _Batches(file), ImportSummary()
        try:
            while batch := await _background.run(batches.read):
                games, remarks = batch
                if games and not summary.imported:
                    await self._users.add(user)
                if games:
                    await self._dao.add(user.id, games)
                summary.add(len(games), remarks)
                if report:
                    report(Progress(batches.bytes_read, summary.imported, summary.skipped, remarks))
        except StorageError as error:
            raise ImportInterrupted(error, summary.imported + summary.skipped) from error
        finally:
            _imports.release()
        if not batches.games:
            raise Denial(Why.NO_PGN)
        return summary

    async def export_pgn(self, user_id: str) -> AsyncIterator[str | Denial]:
        """The user's chess games, oldest first. For a damaged one it gives the reason."""
        last = 0
        while numbers := await self._dao.oldest(user_id, ChessGame.kind, after=last, most=_GAMES_A_PAGE):
            for last in numbers:
                try:
                    game = cast(ChessBase, (await self._replays.replay(last, _background)).game)
                except Denial as damage:
                    if await self._games.find(user_id, last):  # else it has just been deleted
                        yield damage
                else:
                    yield "\n".join(await _background.run(game.pgn_lines)) + "\n\n"


class _Batches:
    def __init__(self, file: BinaryIO) -> None:
        self.bytes_read = 0
        self.games = 0
        self._entries = read_games(self._chunks(file))

    def read(self) -> tuple[list[WholeGame], list[Remark]] | None:
        """None at the end of the file."""
        games: list[WholeGame] = []
        remarks: list[Remark] = []
        characters = 0
        for entry in self._entries:
            if isinstance(entry, StrayText):
                remarks.append(Remark(None, entry.line_number, entry.start))
            elif game := self._check(entry, remarks):
                games.append(game)
                characters += game.characters
            if characters >= _CHARACTERS_A_BATCH or len(games) + len(remarks) >= _ENTRIES_A_BATCH:
                break
            time.sleep(_BREATHER_S)
        return (games, remarks) if games or remarks else None

    def _check(self, written: WrittenGame, remarks: list[Remark]) -> WholeGame | None:
        self.games += 1
        try:
            setup, steps, texts = check(written)
        except Refusal as refusal:
            remarks.append(Remark(self.games, written.line_number, refusal.message, skipped=True))
            return None
        remarks += [Remark(self.games, written.line_number, text) for text in texts]
        facts, result = json.dumps(setup.facts, ensure_ascii=False), str(recorded_result(setup.facts))
        kind, version = ChessGame.kind, ChessGame.rules_version
        return WholeGame(kind, version, setup.title, facts, players_of(setup.facts), result, steps)

    def _chunks(self, file: BinaryIO) -> Iterator[bytes]:
        while chunk := file.read(_CHUNK_BYTES):
            self.bytes_read += len(chunk)
            yield chunk
