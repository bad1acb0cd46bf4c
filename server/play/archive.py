"""PGN in and out: a file's games into the store, and a user's games out of it."""

import contextlib
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from typing import BinaryIO, NamedTuple, cast

from infra.fair_share import FairPool, Share
from infra.long_work import LongWork
from infra.sql import StorageError
from server.decoding import COMMON_ENCODINGS
from server.games.chess.base import ChessBase
from server.games.chess.game import ChessGame
from server.games.chess.imported import players_of, recorded_result
from server.games.chess.pgn.checking import check
from server.games.chess.pgn.findings import Fault, Unplayable
from server.games.chess.pgn.reader import read_excerpt
from server.games.chess.pgn.repeats import Fingerprint, Repeat, Repeats, fingerprint, stored_digests
from server.games.chess.pgn.source import Excerpt, Excerpts, Source
from server.games.chess.pgn.written import Charset, StrayText, WrittenGame
from server.games.refusal import Refusal, shortened
from server.play import topics
from server.play.hub import Hub
from server.play.live.materials import Materials
from server.play.live.replay import Replays, Runner
from server.play.live.stored_facts import stored_result
from server.play.people.storage import StorageBound
from server.play.reasons import Reason
from server.store.archive import NotAdded, WholeGame
from server.store.earlier_games import EarlierGames
from server.store.game_facts import Facts
from server.store.settings import NewIds
from server.store.store import Store
from server.store.users import AccountKey, User
from server.words import Words, tr

MOST_REMARKS = 100  # in a summary

_CHUNK_BYTES = 32 * 1024
# A batch is one transaction, of about 25 games. Reading the next takes longer, and leaves the database to others.
_CHARACTERS_A_BATCH = 100_000
_ENTRIES_A_BATCH = 200
_SMALLER_BESIDE_MOVES = 6  # times: in a server, the moves that share a commit with a batch wait for all of it
_GAMES_A_PAGE = 200
_PLIES_A_TURN = 200
_SAMPLE_CHARACTERS = 40


class Remark(NamedTuple):
    """A game that was skipped, or something that was not kept as it came."""

    game: int | None  # its place in the file, from 1; None for text between games
    line: int
    reason: Fault  # this and the next three are a `Finding`
    text: Words
    found: str
    languages: Sequence[str] = ()
    skipped: bool = False


class Guess(NamedTuple):
    """The first game that was not Unicode."""

    encoding: str
    line: int
    sample: str  # of its text, as it was read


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

    def plus(self, batch: "_Batch") -> "ImportSummary":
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
        self._replays = Replays(store.games, {ChessGame.kind: ChessGame}, Materials(store.materials, ()))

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
            if not owner and (confirm_login or await self._settings.new_ids() is NewIds.CLOSED):
                raise Reason.ACCOUNT_CHANGED.refusal() if confirm_login else Reason.NO_NEW_IDS.refusal()
            earlier = await self._dao.earlier_games(user.id)
            room = await self._storage.room(user.id)
            reading = _Reading(file, encoding, self._divisor, Share(self._long_work, user.id), processes)
            sorting = _Sorting(room)
            while not sorting.left_out and (entries := await reading.next()):
                while True:
                    await _find_repeats(entries, sorting.repeats, earlier, reading, processes)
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

    async def _store(self, owner: AccountKey, batch: "_Batch", earlier: EarlierGames) -> bool:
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
        page = partial(self._dao.oldest, kind=ChessGame.kind, since_ms=since_ms, after=after, most=_GAMES_A_PAGE)
        return {number: holder for holder in holders for number in await page(holder)}

    async def _written(self, number: int, jobs: Runner) -> str:
        game = cast(ChessBase, (await self._replays.replay(number, jobs)).game)
        while (text := await jobs.run(_go_on_writing, game)) is None:
            pass
        return text


def _go_on_writing(game: ChessBase) -> str | None:
    return "\n".join(game.pgn_lines()) + "\n\n" if game.write_out(_PLIES_A_TURN) else None


class _Game(NamedTuple):
    """One that the rules allow."""

    place: int
    line: int
    row: WholeGame
    remarks: Sequence[Remark]
    fingerprint: Fingerprint
    charset: Charset
    is_utf8: bool  # whether its bytes are, whatever they were read as
    sample: str | None  # of the text that depends on its encoding, if it has any


@dataclass(slots=True)
class _Batch:
    games: list[WholeGame] = field(default_factory=list)
    corrections: dict[int, WholeGame] = field(default_factory=dict)  # by the number of the stored game
    already_there: int = 0
    guess: Guess | None = None
    remarks: list[Remark] = field(default_factory=list)


class _Read(NamedTuple):
    entries: list[_Game | Remark]
    games: int  # of the file so far, with those that are skipped
    used: int
    is_finished: bool
    refusal: Refusal | None  # of the rest of the file


def _read_batch(excerpt: Excerpt, games: int, divisor: int) -> _Read:
    """In a process: read and check as many games as one commit takes. `games` came before the excerpt."""
    source, characters, refusal = Source(excerpt), 0, None
    entries: list[_Game | Remark] = []
    try:
        for found in read_excerpt(source):
            for each in found:
                games += isinstance(each, WrittenGame)
                entries.append(entry := _checked(each, games))
                characters += entry.row.characters if isinstance(entry, _Game) else 0
            if divisor * characters >= _CHARACTERS_A_BATCH or divisor * len(entries) >= _ENTRIES_A_BATCH:
                break
    except Refusal as error:
        refusal = error
    return _Read(entries, games, source.used, source.is_finished, refusal)


def _checked(entry: WrittenGame | StrayText, place: int) -> _Game | Remark:
    line = entry.line_number
    if isinstance(entry, StrayText):
        why = tr('Text that belongs to no game is left out: "{text}".', text=shortened(entry.start))
        return Remark(None, line, Fault.STRAY_TEXT, why, entry.start[:_SAMPLE_CHARACTERS])
    try:
        setup, steps, findings = check(entry)
    except Unplayable as unplayable:
        return Remark(place, line, *unplayable.finding, skipped=True)
    facts, players = (json.dumps(each, ensure_ascii=False) for each in (setup.facts, players_of(setup.facts)))
    result, known = stored_result(recorded_result(setup.facts)), Facts.imported(setup.facts["imported"]["tags"])
    row = WholeGame(ChessGame.kind, ChessGame.rules_version, setup.title, facts, players, result, steps, known)
    remarks = [Remark(place, line, *each) for each in findings]
    digests = fingerprint(steps, setup.facts, entry.charset.encoding)
    sample = entry.sample(_SAMPLE_CHARACTERS) if entry.beyond_ascii else None
    return _Game(place, line, row, remarks, digests, entry.charset, entry.is_utf8, sample)


def _fingerprints_in(encoding: str, excerpt: Excerpt, games: int, places: Collection[int]) -> dict[int, Fingerprint]:
    """In a process: how the games at those places of the file read in another encoding."""
    found = (each for entries in read_excerpt(Source(excerpt)) for each in entries if isinstance(each, WrittenGame))
    fingerprints = {}
    for place, game in zip(range(games + 1, max(places) + 1), found, strict=False):
        if place in places:
            game.charset = game.charset._replace(encoding=encoding)
            with contextlib.suppress(Unplayable):
                setup, steps, _ = check(game)
                fingerprints[place] = fingerprint(steps, setup.facts, encoding)
    return fingerprints


class _Reading:
    """A file's games, a batch at a time. A thread decodes the text, and a process reads it."""

    def __init__(self, file: BinaryIO, encoding: str | None, divisor: int, thread: Runner, processes: Runner) -> None:
        self.bytes_read = 0
        self._open = partial(Excerpts, self._chunks(file), encoding)
        self._divisor, self._thread, self._processes = divisor, thread, processes
        self._excerpts: Excerpts | None = None
        self._last = _Read([], 0, 0, False, None)

    async def next(self) -> list[_Game | Remark]:
        """Empty at the end of the file. If the rest of it is refused, the games before that still come first."""
        self._excerpts = self._excerpts or await self._thread.run(self._open)
        while not self._last.is_finished:
            if self._last.refusal:
                raise self._last.refusal
            self._batch = await self._thread.run(self._excerpts.next, self._last.used), self._last.games
            self._last = await self._processes.run(_read_batch, *self._batch, self._divisor)
            if self._last.entries:
                return self._last.entries
        return []

    async def read_again(self, games: Sequence[_Game], encoding: str) -> None:
        """Add to the fingerprints of some games of the last batch."""
        found = await self._processes.run(_fingerprints_in, encoding, *self._batch, {game.place for game in games})
        for game in games:
            for digest in found[game.place].readings if game.place in found else ():
                game.fingerprint.readings.setdefault(digest, encoding)

    def _chunks(self, file: BinaryIO) -> Iterator[bytes]:
        while chunk := file.read(_CHUNK_BYTES):
            self.bytes_read += len(chunk)
            yield chunk


class _Sorting:
    """Which games are new, which are there already, and where the id's room ends."""

    def __init__(self, room: int) -> None:
        self.left_out: _Game | None = None  # the first that did not fit
        self.repeats = Repeats()
        self._room = room
        self._claims: dict[int, Repeat] = {}  # of the last batch, by place

    def catch_up(self, room: int) -> None:
        """Before the same entries are sorted again, since the id has got other games meanwhile."""
        self._room, self.left_out = room, None

    def sort(self, entries: Sequence[_Game | Remark]) -> _Batch:
        batch, claimed, self._claims = _Batch(), self._claims, {}
        for entry in entries:
            if isinstance(entry, Remark):
                batch.remarks.append(entry)
            elif not self._admit(entry, batch, claimed.get(entry.place)):
                self.left_out = entry
                break
        return batch

    def _admit(self, game: _Game, batch: _Batch, claimed: Repeat | None) -> bool:
        charset = game.charset
        if repeat := claimed or self.repeats.claim(game.fingerprint):
            self._claims[game.place] = repeat
        reads_alike = repeat is None or repeat.encoding == charset.encoding
        if repeat is None:
            self._room -= game.row.size
            if self._room < 0:
                return False
            batch.games.append(game.row)
            batch.remarks += game.remarks
        # A guess overwrites nothing. Nor does sound UTF-8 give way to an encoding named for other games of its file.
        elif reads_alike or charset.guessed or (repeat.encoding == "utf-8" and game.is_utf8):
            batch.already_there += 1
        else:
            batch.corrections[repeat.number] = game.row
        if charset.guessed and reads_alike and not batch.guess:
            batch.guess = Guess(charset.encoding, game.line, game.sample or "")
        return True


async def _find_repeats(
    entries: Sequence[_Game | Remark], repeats: Repeats, earlier: EarlierGames, reading: _Reading, processes: Runner
) -> None:
    """Give `repeats` the stored games that the batch may repeat, and the batch the readings that may match those."""
    games = [each for each in entries if isinstance(each, _Game)]
    async for stored in earlier.like(game.row.steps for game in games):
        for digests in await processes.run(stored_digests, stored):
            repeats.add(*digests)
    games = [game for game in games if game.sample is not None]
    for encoding in COMMON_ENCODINGS:
        if in_doubt := [*compress(games, repeats.in_doubt([game.fingerprint for game in games]))]:
            await reading.read_again(in_doubt, encoding)
