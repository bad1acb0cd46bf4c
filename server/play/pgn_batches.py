"""A PGN file as batches to store: reading and checking its games in a process, and telling which are new."""

import contextlib
import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from typing import BinaryIO, NamedTuple

from msgspec import Struct

from server.decoding import COMMON_ENCODINGS
from server.games.chess.game import ChessGame
from server.games.chess.imported import players_of, recorded_result
from server.games.chess.pgn.checking import check
from server.games.chess.pgn.findings import Fault, Unplayable
from server.games.chess.pgn.reader import read_excerpt
from server.games.chess.pgn.repeats import Fingerprint, Repeat, Repeats, fingerprint, stored_digests
from server.games.chess.pgn.source import Excerpt, Excerpts, Source
from server.games.chess.pgn.written import Charset, StrayText, WrittenGame
from server.games.refusal import Refusal, shortened
from server.play.live.replay import Runner
from server.play.live.stored_facts import stored_result
from server.store.archive import WholeGame
from server.store.earlier_games import EarlierGames
from server.store.game_facts import Facts
from server.words import Words, tr

_CHUNK_BYTES = 32 * 1024
# A batch is one transaction, of about 25 games. Reading the next takes longer, and leaves the database to others.
_CHARACTERS_A_BATCH = 100_000
_ENTRIES_A_BATCH = 200
_SAMPLE_CHARACTERS = 40


class Remark(Struct):
    """A game that was skipped, or something that was not kept as it came."""

    game: int | None  # its place in the file, from 1; None for text between games
    line: int
    reason: Fault  # this and the next three are a `Finding`
    text: Words
    found: str
    languages: Sequence[str] = ()
    skipped: bool = False
    message: Words = ""  # `text`, after its line and its game

    def __post_init__(self) -> None:
        if self.game is None:
            sentence = tr("line {line}: {why}")
        elif self.skipped:
            sentence = tr("line {line}: game {game} is skipped: {why}")
        else:
            sentence = tr("line {line}: game {game}: {why}")
        self.message = sentence.filled(line=self.line, game=self.game, why=self.text)


class Guess(NamedTuple):
    """The first game that was not Unicode."""

    encoding: str
    line: int
    sample: str  # of its text, as it was read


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
class Batch:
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


class Reading:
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


class Sorting:
    """Which games are new, which are there already, and where the id's room ends."""

    def __init__(self, room: int) -> None:
        self.left_out: _Game | None = None  # the first that did not fit
        self.repeats = Repeats()
        self._room = room
        self._claims: dict[int, Repeat] = {}  # of the last batch, by place

    def catch_up(self, room: int) -> None:
        """Before the same entries are sorted again, since the id has got other games meanwhile."""
        self._room, self.left_out = room, None

    def sort(self, entries: Sequence[_Game | Remark]) -> Batch:
        batch, claimed, self._claims = Batch(), self._claims, {}
        for entry in entries:
            if isinstance(entry, Remark):
                batch.remarks.append(entry)
            elif not self._admit(entry, batch, claimed.get(entry.place)):
                self.left_out = entry
                break
        return batch

    def _admit(self, game: _Game, batch: Batch, claimed: Repeat | None) -> bool:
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


async def find_repeats(
    entries: Sequence[_Game | Remark], repeats: Repeats, earlier: EarlierGames, reading: Reading, processes: Runner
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
