"""PGN in and out: a file's games into the store, and a user's games out of it."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO, NamedTuple, cast

from infra.sql import StorageError
from infra.time_slices import TimeSlices
from server.games.chess.base import ChessBase
from server.games.chess.game import ChessGame
from server.games.chess.imported import players_of, recorded_result
from server.games.chess.pgn.checking import check
from server.games.chess.pgn.reader import StrayText, WrittenGame, read_games
from server.games.chess.pgn.source import Pause
from server.games.refusal import Refusal
from server.play.denials import Denial, Why
from server.play.live.materials import Materials
from server.play.live.replay import Replays, Runner
from server.play.people.storage import StorageBound
from server.store.archive import WholeGame
from server.store.store import Store
from server.store.users import User

MOST_REMARKS = 100  # in a summary

_CHUNK_BYTES = 32 * 1024
# A batch is one transaction, of about 25 games. Reading the next takes longer, and leaves the database to others.
_CHARACTERS_A_BATCH = 100_000
_ENTRIES_A_BATCH = 200
_SMALLER_BESIDE_MOVES = 6  # times: in a server, the moves that share a commit with a batch wait for all of it
_GAMES_A_PAGE = 200
_PLIES_A_TURN = 200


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


async def _no_login() -> None:
    """The operator needs none."""


class Archive:
    """All imports and exports take short turns by id, so none waits for another to end."""

    def __init__(self, store: Store, storage: StorageBound, *, beside_moves: bool = False) -> None:
        self._divisor = _SMALLER_BESIDE_MOVES if beside_moves else 1
        self._dao, self._games, self._users = store.archive, store.games, store.users
        self._storage = storage
        self._replays = Replays(store.games, {ChessGame.kind: ChessGame}, Materials(store.materials, ()))
        self._turns = TimeSlices("pgn")

    async def import_pgn(
        self,
        user: User,
        file: BinaryIO,
        report: Callable[[Progress], None] | None = None,
        confirm_login: Callable[[], Awaitable[None]] = _no_login,
    ) -> ImportSummary:
        """Store the file's games for the user, who is added if there is none at the start.

        `confirm_login` may refuse before each commit, and `report` is called after it. This refuses a file with no game
        in it, and stops at a game for which the id has no room. If storage fails it raises `ImportInterrupted`.
        """
        summary = ImportSummary()
        try:
            owner, room = await self._dao.owner(user.id), await self._storage.room(user.id)
            with self._turns.for_long_jobs(user.id) as jobs:
                batches = _Batches(file, room, jobs.pause)
                while batch := await jobs.run(partial(batches.read, self._divisor)):
                    games, remarks = batch
                    await confirm_login()
                    if games:
                        owner = owner or await self._dao.owner((await self._users.add(user)).user.id)
                        if not (owner and await self._dao.add(owner, games)):
                            raise Denial(Why.ACCOUNT_CHANGED)
                        self._storage.note_import(user.id)
                    summary.add(len(games), remarks)
                    if report:
                        report(Progress(batches.bytes_read, summary.imported, summary.skipped, remarks))
        except StorageError as error:
            raise ImportInterrupted(error, summary.imported + summary.skipped) from error
        if line := batches.out_of_room_at:
            most = self._storage.most_mib
            raise Denial(Why.IMPORT_FULL, most=most, game=batches.games, line=line, kept=summary.imported)
        if not batches.games:
            raise Denial(Why.NO_PGN)
        return summary

    async def export_pgn(self, user_id: str) -> AsyncIterator[str | Denial]:
        """The id's chess games, oldest first. For a damaged one it gives the reason.

        The id can change hands meanwhile. So confirm its owner after taking games and before passing them on, and
        again at the end.
        """
        jobs, last = self._turns.for_short_jobs(user_id), 0
        while numbers := await self._dao.oldest(user_id, ChessGame.kind, after=last, most=_GAMES_A_PAGE):
            for last in numbers:
                try:
                    text = await self._written(last, jobs)
                except Denial as damage:
                    if await self._games.find(user_id, last):  # else it has just been deleted
                        yield damage
                else:
                    yield text

    async def _written(self, number: int, jobs: Runner) -> str:
        game = cast(ChessBase, (await self._replays.replay(number, jobs)).game)
        while (text := await jobs.run(_go_on_writing, game)) is None:
            pass
        return text


def _go_on_writing(game: ChessBase) -> str | None:
    return "\n".join(game.pgn_lines()) + "\n\n" if game.write_out(_PLIES_A_TURN) else None


class _Batches:
    def __init__(self, file: BinaryIO, room: int, pause: Pause) -> None:
        self.bytes_read = 0
        self.games = 0
        self.out_of_room_at: int | None = None  # the line of the game that did not fit
        self._room = room
        self._pause = pause
        self._entries = read_games(self._chunks(file), pause)

    def read(self, divisor: int) -> tuple[list[WholeGame], list[Remark]] | None:
        """None at the end of the file, or of the room."""
        games: list[WholeGame] = []
        remarks: list[Remark] = []
        characters = 0
        while not self.out_of_room_at and (entry := next(self._entries, None)):
            if isinstance(entry, StrayText):
                remarks.append(Remark(None, entry.line_number, entry.start))
            elif game := self._admit(entry, remarks):
                games.append(game)
                characters += game.characters
            if divisor * characters >= _CHARACTERS_A_BATCH or divisor * (len(games) + len(remarks)) >= _ENTRIES_A_BATCH:
                break
        return (games, remarks) if games or remarks else None

    def _admit(self, written: WrittenGame, remarks: list[Remark]) -> WholeGame | None:
        self.games += 1
        try:
            setup, steps, texts = check(written, self._pause)
        except Refusal as refusal:
            remarks.append(Remark(self.games, written.line_number, refusal.message, skipped=True))
            return None
        facts, players = (json.dumps(each, ensure_ascii=False) for each in (setup.facts, players_of(setup.facts)))
        result = str(recorded_result(setup.facts))
        game = WholeGame(ChessGame.kind, ChessGame.rules_version, setup.title, facts, players, result, steps)
        self._room -= game.size
        if self._room < 0:
            self.out_of_room_at = written.line_number
            return None
        remarks += [Remark(self.games, written.line_number, text) for text in texts]
        return game

    def _chunks(self, file: BinaryIO) -> Iterator[bytes]:
        while chunk := file.read(_CHUNK_BYTES):
            self.bytes_read += len(chunk)
            yield chunk
