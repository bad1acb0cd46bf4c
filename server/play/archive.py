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
from server.games.refusal import Code, Refusal, quoted
from server.games.text import counted
from server.play.materials import Materials
from server.play.replay import Replays
from server.store.archive import WholeGame
from server.store.store import Store
from server.store.users import User

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

IMPORTS_AT_ONCE = 2
MOST_NOTICES = 100  # in a summary

_CHUNK_BYTES = 32 * 1024
# A batch is one transaction, of about 25 games. Reading the next takes longer, and leaves the database to others.
_CHARACTERS_A_BATCH = 100_000
_ENTRIES_A_BATCH = 200
_GAMES_A_PAGE = 200
# Else the event loop waits 5 ms for the GIL after each of its system calls.
_BREATHER_S = 0.00005


class Notice(NamedTuple):
    """A game that was skipped, or something that was not kept as it came."""

    game: int | None  # its place in the file, from 1; None for text between games
    line: int
    text: str
    skipped: bool = False

    def __str__(self) -> str:
        subject = "" if self.game is None else f"game {self.game}{' is skipped' if self.skipped else ''}: "
        return f"line {self.line}: {subject}{self.text}"


class Progress(NamedTuple):
    bytes_read: int
    imported: int
    skipped: int
    notices: Sequence[Notice]  # all of those since the last report


@dataclass(slots=True)
class ImportSummary:
    imported: int = 0
    skipped: int = 0
    notices: list[Notice] = field(default_factory=list)  # the first MOST_NOTICES, skipped games before the rest
    more_notices: int = 0

    def __str__(self) -> str:
        return f"Imported {counted(self.imported, 'game')}" + (f" and skipped {self.skipped}." if self.skipped else ".")

    def add(self, imported: int, notices: Sequence[Notice]) -> None:
        self.imported += imported
        self.skipped += sum(notice.skipped for notice in notices)
        self.notices = sorted([*self.notices, *notices], key=lambda notice: not notice.skipped)
        self.more_notices += len(self.notices[MOST_NOTICES:])
        del self.notices[MOST_NOTICES:]


class _Background:
    """One thread for all imports and exports, which take turns on it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="pgn")

    def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, job, *arguments)


_background = _Background()
_imports = threading.BoundedSemaphore(IMPORTS_AT_ONCE)


async def import_pgn(
    store: Store, user: User, file: BinaryIO, report: Callable[[Progress], None] | None = None
) -> ImportSummary:
    """Store the file's games for the user, who is added if need be. `report` is called after each commit.

    Refuses a file with no game in it, and as `busy` an import too many. A `StorageError` says how far it came.
    """
    if not _imports.acquire(blocking=False):
        raise Refusal(Code.BUSY, "other imports are running; try again when they are done")
    batches, summary = _Batches(file), ImportSummary()
    try:
        while batch := await _background.run(batches.read):
            games, notices = batch
            if games and not summary.imported:
                await store.users.add(user)
            if games:
                await store.archive.add(user.id, games)
            summary.add(len(games), notices)
            if report:
                report(Progress(batches.bytes_read, summary.imported, summary.skipped, notices))
    except StorageError as error:
        raise StorageError(f"{error}; {how_far(summary.imported + summary.skipped)}") from error
    finally:
        _imports.release()
    if not batches.games:
        raise Refusal(Code.BAD_ARGUMENT, "there is no PGN game in it")
    return summary


def how_far(games: int) -> str:
    """A commit that was under way can still land."""
    return f"the import stopped after {counted(games, 'game')} of the file, and the next few may be stored too"


async def export_pgn(store: Store, user_id: str, left_out: Callable[[str], None] | None = None) -> AsyncIterator[str]:
    """The user's chess games, oldest first. A damaged one is named to `left_out`, and in a line that readers skip."""
    dao, last = store.archive, 0
    replays = Replays(store.games, {ChessGame.kind: ChessGame}, Materials(store.materials, ()))
    while numbers := await dao.oldest(user_id, ChessGame.kind, after=last, most=_GAMES_A_PAGE):
        for last in numbers:
            try:
                game = cast(ChessBase, (await replays.replay(last, _background, None)).game)
            except Refusal as damage:
                if await store.games.find(user_id, last):  # else it has just been deleted
                    if left_out:
                        left_out(damage.message)
                    yield f"% {damage.message}\n\n"
            else:
                yield "\n".join(await _background.run(game.pgn_lines)) + "\n\n"


class _Batches:
    def __init__(self, file: BinaryIO) -> None:
        self.bytes_read = 0
        self.games = 0
        self._entries = read_games(self._chunks(file))

    def read(self) -> tuple[list[WholeGame], list[Notice]] | None:
        """None at the end of the file."""
        games: list[WholeGame] = []
        notices: list[Notice] = []
        characters = 0
        for entry in self._entries:
            if isinstance(entry, StrayText):
                text = f"text that belongs to no game is left out: {quoted(entry.start)}"
                notices.append(Notice(None, entry.line_number, text))
            elif game := self._check(entry, notices):
                games.append(game)
                characters += game.characters
            if characters >= _CHARACTERS_A_BATCH or len(games) + len(notices) >= _ENTRIES_A_BATCH:
                break
            time.sleep(_BREATHER_S)
        return (games, notices) if games or notices else None

    def _check(self, written: WrittenGame, notices: list[Notice]) -> WholeGame | None:
        self.games += 1
        try:
            setup, steps, remarks = check(written)
        except Refusal as refusal:
            notices.append(Notice(self.games, written.line_number, refusal.message, skipped=True))
            return None
        notices += [Notice(self.games, written.line_number, remark) for remark in remarks]
        facts, result = json.dumps(setup.facts, ensure_ascii=False), str(recorded_result(setup.facts))
        kind, version = ChessGame.kind, ChessGame.rules_version
        return WholeGame(kind, version, setup.title, facts, players_of(setup.facts), result, steps)

    def _chunks(self, file: BinaryIO) -> Iterator[bytes]:
        while chunk := file.read(_CHUNK_BYTES):
            self.bytes_read += len(chunk)
            yield chunk
