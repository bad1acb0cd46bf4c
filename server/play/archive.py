"""PGN in and out: a file's games into the store, and a user's games out of it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO, NamedTuple, cast

from infra.fair_share import FairPool, Share
from infra.long_work import LongWork
from infra.sql import StorageError
from server.games.chess.base import ChessBase
from server.games.refusal import Refusal
from server.games.registry import GAMES
from server.play import topics
from server.play.hub import Hub
from server.play.live.materials import Materials
from server.play.live.replay import Replays, Runner
from server.play.people.storage import StorageBound
from server.play.pgn_batches import Batch, Guess, Reading, Remark, Sorting, find_repeats
from server.play.reasons import Reason
from server.store.archive import NotAdded
from server.store.earlier_games import EarlierGames
from server.store.settings import NewIds
from server.store.store import Store
from server.store.users import AccountKey, User

MOST_REMARKS = 100  # in a summary

IN_PGN = {game.kind: game for game in GAMES if issubclass(game, ChessBase)}

_SMALLER_BESIDE_MOVES = 6  # a server's batches are this many times smaller, since moves wait for their commits
_GAMES_A_PAGE = 200
_PLIES_A_TURN = 200


@dataclass(slots=True)
class ImportSummary:
    imported: int = 0
    skipped: int = 0
    already_there: int = 0
    corrected: int = 0  # were there in another encoding, and have been given the right text
    guess: Guess | None = None
    remarks: list[Remark] = field(default_factory=list)  # the first MOST_REMARKS, skipped games before the rest
    more_remarks: int = 0

    @property
    def games(self) -> int:
        return self.imported + self.skipped + self.already_there + self.corrected

    def plus(self, batch: Batch) -> "ImportSummary":
        remarks = sorted([*self.remarks, *batch.remarks], key=lambda remark: not remark.skipped)
        return ImportSummary(
            self.imported + len(batch.games),
            self.skipped + sum(remark.skipped for remark in batch.remarks),
            self.already_there + batch.already_there,
            self.corrected + len(batch.corrections),
            self.guess or batch.guess,
            remarks[:MOST_REMARKS],
            self.more_remarks + len(remarks[MOST_REMARKS:]),
        )


class ImportInterrupted(StorageError):
    """A commit that was under way can still land."""

    def __init__(self, cause: StorageError, games: int) -> None:
        super().__init__(*cause.args)
        self.games = games  # of the file, that were dealt with


class Progress(NamedTuple):
    bytes_read: int
    summary: ImportSummary  # of what has been committed
    remarks: Sequence[Remark]  # all of those since the last report


class Archive:
    """Imports and exports work a batch or a game at a time, and ids take turns, so none waits for another to end."""

    def __init__(
        self,
        store: Store,
        storage: StorageBound,
        long_work: LongWork | None = None,
        processes: FairPool | None = None,
        hub: Hub | None = None,
    ) -> None:
        """A server gives its pools and its hub. The operator's commands run beside no moves, and need no processes."""
        self._hub = hub
        self._long_work = long_work or LongWork()
        self._processes = processes or self._long_work
        self._divisor = _SMALLER_BESIDE_MOVES if processes else 1
        self._dao, self._games, self._users = store.archive, store.games, store.users
        self._storage, self._settings = storage, store.settings
        self._replays = Replays(store.games, IN_PGN, Materials(store.materials, ()))

    async def import_pgn(
        self,
        user: User,
        file: BinaryIO,
        report: Callable[[Progress], None] | None = None,
        confirm_login: Callable[[], Awaitable[None]] | None = None,
        encoding: str | None = None,
    ) -> ImportSummary:
        """Store those of the file's games that the user lacks.

        `confirm_login` may refuse before each commit, and `report` is called after it. The operator has no login to
        confirm, and may name a new id. This refuses a file with no game in it, and stops at a game for which the id has
        no room. If storage fails it raises `ImportInterrupted`.
        """
        summary, processes = ImportSummary(), Share(self._processes, user.id)
        try:
            owner = await self._users.find(user.id)
            if not owner and (confirm_login or (await self._settings.read()).new_ids is NewIds.CLOSED):
                raise Reason.ACCOUNT_CHANGED.refusal() if confirm_login else Reason.NO_NEW_IDS.refusal()
            earlier = await self._dao.earlier_games(user.id)
            room = await self._storage.room(user.id)
            reading = Reading(file, encoding, self._divisor, Share(self._long_work, user.id), processes)
            sorting = Sorting(room)
            while not sorting.left_out and (entries := await reading.next()):
                while True:
                    await find_repeats(entries, sorting.repeats, earlier, reading, processes)
                    batch = sorting.sort(entries)
                    if confirm_login:
                        await confirm_login()
                    if not (batch.games or batch.corrections):
                        break
                    owner = owner or await self._users.add(user)
                    if await self._store(owner.key, batch, earlier):
                        break
                    await earlier.survey(user.id)
                    sorting.catch_up(await self._storage.room(user.id))
                summary = summary.plus(batch)
                if report:
                    report(Progress(reading.bytes_read, summary, batch.remarks))
        except StorageError as error:
            raise ImportInterrupted(error, summary.games) from error
        if game := sorting.left_out:
            most, line = self._storage.most_mib, game.line
            raise Reason.IMPORT_FULL.refusal(
                most=most, game=game.place, line=line, kept=summary.games - summary.skipped
            )
        if not summary.games:
            raise Reason.NO_PGN.refusal()
        return summary

    async def export_pgn(
        self, *user_ids: str, between_two: bool = False, since_ms: int = 0
    ) -> AsyncIterator[str | Refusal]:
        """The ids' chess games, and if wanted all between two, oldest first and each once. A damaged one gives why.

        An id can change hands meanwhile. So confirm its owner after taking games and before passing them on, and
        again at the end.
        """
        holders, last = [*user_ids, *[None] * between_two], 0
        jobs = Share(self._long_work, holders[0])
        while held_by := await self._oldest(holders, since_ms, after=last):
            for last in sorted(held_by)[:_GAMES_A_PAGE]:
                try:
                    text = await self._written(last, jobs)
                except Refusal as damage:
                    holder = held_by[last]
                    if await (self._games.find(holder, last) if holder else self._games.is_between_two(last)):
                        yield damage  # else it has just been deleted
                else:
                    yield text

    async def export_games(self, numbers: Sequence[int], turn: str) -> AsyncIterator[str | Refusal]:
        """Chess games between two, in this order. One whose players were both removed gives why it is missing."""
        jobs = Share(self._long_work, turn)
        for number in numbers:
            try:
                yield await self._written(number, jobs)
            except Refusal as refusal:
                yield refusal

    async def _store(self, owner: AccountKey, batch: Batch, earlier: EarlierGames) -> bool:
        """False if the owner has games that `earlier` lacks, which the batch may repeat."""
        match await self._dao.add(owner, batch.games, batch.corrections, earlier.newest):
            case int(newest):
                earlier.newest = newest
                self._storage.note_import(owner.user_id)
                if self._hub:
                    self._hub.changed(topics.user(owner.user_id))
                return True
            case NotAdded.OWNER_REMOVED:
                raise Reason.ACCOUNT_CHANGED.refusal()
        return False

    async def _oldest(self, holders: Sequence[str | None], since_ms: int, after: int) -> dict[int, str | None]:
        """A page of each id's games, with an id that holds each. None holds the games between two."""
        page = partial(self._dao.oldest, kinds=[*IN_PGN], since_ms=since_ms, after=after, most=_GAMES_A_PAGE)
        return {number: holder for holder in holders for number in await page(holder)}

    async def _written(self, number: int, jobs: Runner) -> str:
        game = cast(ChessBase, (await self._replays.replay(number, jobs)).game)
        while (text := await jobs.run(_go_on_writing, game)) is None:
            pass
        return text


def _go_on_writing(game: ChessBase) -> str | None:
    return "\n".join(game.pgn_lines()) + "\n\n" if game.write_out(_PLIES_A_TURN) else None
