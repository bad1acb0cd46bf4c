"""From someone's file to a pack, of puzzles or of Sokoban levels. The content decides which, not the file's name."""

import codecs
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import BinaryIO, NamedTuple, TextIO, TypeVar

import zstandard
from msgspec import Struct

from server.decoding import ENCODING_CHOICES, UNICODE, DecodingError, Encoding, detect_encoding
from server.games.chess.pgn.reader import read_games
from server.games.puzzle.files import EPD_LINE, PGN_TAG, Entry, csv_entries, csv_separator, epd_entries, pgn_entries
from server.games.puzzle.game import PuzzleGame
from server.games.puzzle.puzzle import unusable
from server.games.refusal import Code, Refusal, shortened
from server.games.sokoban.files.drawing import LevelFileError
from server.games.sokoban.files.limits import MOST_BYTES
from server.games.sokoban.files.reading import read_levels
from server.games.sokoban.game import SokobanGame
from server.games.sokoban.level import BrokenLevel
from server.games.text import printable, whole_number
from server.words import Words, joined, tr, trn

T = TypeVar("T")

LARGEST_PACK = 20_000
LONGEST_LINE = 20_000  # characters, in CSV and EPD
# A packed file may unpack to so many bytes, and so many more for each of its own. Lichess's gives about four for each.
FREELY_UNPACKED, MOST_UNPACKED_A_BYTE = 8 * 2**20, 100

_MOST_PROBLEMS_NAMED, _MOST_NOTES, _MOST_LINES_NAMED = 200, 50, 20
_BUFFER_BYTES = 64 * 1024
_PACKED_BYTES = 512  # unpacked in one go, which can give 32,768 times as many
_ZSTD_MARKS = (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")  # a frame, and the skippable one that Lichess's begins with
_NO_PACK = tr("It holds neither puzzles (Lichess's CSV, PGN or EPD) nor Sokoban levels.")


class Filters(NamedTuple):
    themes: Sequence[str] = ()
    ratings: range | None = None
    limit: int | None = None


class UnusableEntry(Struct):
    line: int
    why: Words
    reason: str | None


@dataclass
class PackFile:
    kind: str
    parts: list[str] = field(default_factory=list)
    usable: int = 0  # a broken level keeps its place among the parts
    problems: list[UnusableEntry] = field(default_factory=list)
    guessed_encoding: str | None = None
    # On entries that are kept, by their English, each with its lines.
    remarks: dict[str, tuple[Words, list[int]]] = field(default_factory=dict)

    def remark(self, text: Words, line: int) -> None:
        if line not in (lines := self.remarks.setdefault(str(text), (text, []))[1])[-1:]:
            lines.append(line)

    @property
    def notes(self) -> list[Words]:
        """The remarks, for a report."""
        notes: list[Words] = []
        for text, lines in islice(self.remarks.values(), _MOST_NOTES):
            named = ", ".join(map(str, lines[:_MOST_LINES_NAMED]))
            where = trn("(line {lines})", "(lines {lines})", count=len(lines), lines=named)
            if (left := len(lines) - _MOST_LINES_NAMED) > 0:
                where = trn(
                    "(lines {lines} and {more} more)", "(lines {lines} and {more} more)", more=left, lines=named
                )
            notes.append(joined(" ", [text, where]))
        left = len(self.remarks) - len(notes)
        return [*notes, trn("And {more} more note.", "And {more} more notes.", more=left)] if left else notes


class PackReport(Struct):
    """What came of an upload."""

    pack: str
    pack_kind: str
    kept: int
    replaces: bool
    problems: Sequence[UnusableEntry]  # the first of them
    unusable: int
    notes: Sequence[Words]
    guessed_encoding: str | None
    encodings: Sequence[Encoding]

    @classmethod
    def of(cls, name: str, found: PackFile, replaces: bool) -> "PackReport":
        problems = found.problems[:_MOST_PROBLEMS_NAMED], len(found.problems)
        return cls(
            name, found.kind, found.usable, replaces, *problems, found.notes, found.guessed_encoding, ENCODING_CHOICES
        )


def read_ratings(text: str) -> range:
    low, dash, high = text.replace("–", "-").partition("-")
    least, most = whole_number(low.strip() or "0"), whole_number(high.strip() or "9999")
    if not dash or least is None or most is None or least > most:
        message = tr('"{text}" is no range of ratings from a lower to a higher one, such as 800-1200.')
        raise unusable("bad-ratings", message.filled(text=shortened(printable(text))))
    return range(least, most + 1)


def read_pack(
    file: BinaryIO, filters: Filters, encoding: str | None = None, on_read: Callable[[int], None] = lambda _: None
) -> PackFile:
    """It streams. `on_read` is called at each read, with the count of bytes once unpacked, and may raise to stop it.

    A file of which nothing can be made is refused, but one whose entries are all unusable gives their problems.
    """
    try:
        with io.BufferedReader(_Source(file, on_read), _BUFFER_BYTES) as buffered:
            return _read(buffered, filters, encoding)
    except zstandard.ZstdError:
        raise unusable("not-unpacked", tr("It cannot be unpacked: the file is damaged.")) from None
    except DecodingError as error:
        raise unusable("no-pack-file", joined(" ", [_NO_PACK, error.message])) from None
    except LevelFileError as error:
        raise unusable("no-pack-file", joined(" ", [_NO_PACK, error.problem])) from None


def read_upload(data: bytes, filters: Filters, encoding: str | None, most_unpacked: int) -> PackFile:
    return read_pack(io.BytesIO(data), filters, encoding, partial(require_upload_within, most_unpacked))


def require_upload_within(most: int, size: int) -> None:
    if size > most:
        message = tr(
            "An upload holds at most {most_mib} MiB. Whoever runs the server can read a file of any size with "
            '"adjourn pack add FILE".',
            most_mib=most >> 20,
        )
        raise Refusal(Code.TOO_LONG, message, "upload-too-large")


def _read(file: "io.BufferedReader[_Source]", filters: Filters, named: str | None) -> PackFile:
    head = file.peek(_BUFFER_BYTES)
    found = named or detect_encoding(head.removeprefix(codecs.BOM_UTF8)) or "utf-8"
    encoding = "utf-8-sig" if found in ("ascii", "utf-8") else found
    sample = head.decode(encoding, "replace").replace("\r", "\n")
    separator = None if PGN_TAG.search(sample) else csv_separator(sample)
    if (filters.themes or filters.ratings) and not separator:
        raise unusable("no-filters", tr("Only Lichess's CSV has themes and ratings to filter by."))
    pack = PackFile(PuzzleGame.kind, guessed_encoding=None if named or found in UNICODE else found)
    if PGN_TAG.search(sample):
        games = read_games(iter(lambda: file.read(_BUFFER_BYTES), b""), encoding=named)
        entries = pgn_entries(games, partial(pack.remark, tr("Text that belongs to no game is left out.")))
        return _keep(entries, pack, filters.limit)
    if not (separator or EPD_LINE.search(sample)):
        return _levels(file.read(MOST_BYTES + 1), filters.limit, named)
    with io.TextIOWrapper(file, encoding, "replace") as text:
        lines = _lines(text)
        entries = csv_entries(lines, separator, filters.themes, filters.ratings) if separator else epd_entries(lines)
        return _keep(entries, pack, filters.limit)


def _lines(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 2), ""), 1):
        if len(line) > LONGEST_LINE + 1:  # with its line break
            message = trn(
                "Line {line} has over {most} character, but each puzzle takes one short line.",
                "Line {line} has over {most} characters, but each puzzle takes one short line.",
                most=LONGEST_LINE,
                line=number,
            )
            raise Refusal(Code.TOO_LONG, message, "pack-line-too-long")
        yield line


def _keep(entries: Iterator[Entry], pack: PackFile, limit: int | None) -> PackFile:
    if limit is None or limit > LARGEST_PACK:  # then they are counted first, which is much quicker than checking them
        entries = iter(_at_most_a_pack([*islice(entries, LARGEST_PACK + 1)]))
    for entry in entries:
        try:
            puzzle, remarks = entry.read()
        except Refusal as refusal:
            pack.problems.append(UnusableEntry(entry.line, refusal.message, refusal.reason))
        else:
            pack.parts.append(puzzle.part)
            for each in remarks:
                pack.remark(each, entry.line)
        if len(pack.parts) == limit:
            break
        if len(pack.problems) > LARGEST_PACK:
            first = pack.problems[0]
            message = trn(
                "Over {most} of its entries cannot be used, from line {line} on.",
                "Over {most} of its entries cannot be used, from line {line} on.",
                most=LARGEST_PACK,
                line=first.line,
            )
            raise unusable("too-many-unusable", joined(" ", [message, first.why]))
    pack.usable = len(pack.parts)
    return pack


def _levels(data: bytes, limit: int | None, encoding: str | None) -> PackFile:
    levels, guessed = read_levels(data, encoding)
    levels = _at_most_a_pack(levels[:limit])
    why = tr('Level {number} ("{title}"): {problem}.')
    problems = [
        UnusableEntry(
            each.line, why.filled(number=number, title=shortened(each.title), problem=each.problem), "broken-level"
        )
        for number, each in enumerate(levels, 1)
        if isinstance(each, BrokenLevel)
    ]
    return PackFile(SokobanGame.kind, [each.part for each in levels], len(levels) - len(problems), problems, guessed)


def _at_most_a_pack(entries: list[T]) -> list[T]:
    if len(entries) > LARGEST_PACK:
        message = trn(
            "A pack holds at most {most} exercise. Choose among them by theme or rating, or say how many.",
            "A pack holds at most {most} exercises. Choose among them by theme or rating, or say how many.",
            most=LARGEST_PACK,
        )
        raise Refusal(Code.TOO_LONG, message, "pack-too-large")
    return entries


def _unpacked(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Frame by frame, because zstandard's own readers take a file that is cut short for a whole one."""
    unpacker = zstandard.ZstdDecompressor()
    frame, room = unpacker.decompressobj(), FREELY_UNPACKED
    for chunk in chunks:
        rest, room = chunk, room + MOST_UNPACKED_A_BYTE * len(chunk)
        while rest:
            if frame.eof:
                frame = unpacker.decompressobj()
            if (room := room - len(unpacked := frame.decompress(rest))) < 0:
                message = tr("It unpacks to over {most} times its size, which no file of exercises does.")
                raise Refusal(Code.TOO_LONG, message.filled(most=MOST_UNPACKED_A_BYTE), "packed-too-tightly")
            yield unpacked
            rest = frame.unused_data
    if not frame.eof:
        raise unusable(
            "not-unpacked", tr("It cannot be unpacked: the file is cut short, as by a download that broke off.")
        )


class _Source(io.RawIOBase):
    """A file's bytes, unpacked if they are zstd, and counted. It may be a pipe."""

    def __init__(self, file: BinaryIO, on_read: Callable[[int], None]) -> None:
        is_packed = (mark := file.read(4)) in _ZSTD_MARKS
        chunks = chain([mark], iter(partial(file.read, _PACKED_BYTES if is_packed else _BUFFER_BYTES), b""))
        self._chunks = _unpacked(chunks) if is_packed else chunks
        self._waiting = bytearray()
        self._on_read = on_read
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        """It fills the buffer if it can, since a file's kind is told from the first read."""
        while len(self._waiting) < len(buffer) and (chunk := next(self._chunks, None)) is not None:
            self._waiting += chunk
            self._count += len(chunk)
            self._on_read(self._count)
        size = min(len(buffer), len(self._waiting))
        buffer[:size] = self._waiting[:size]
        del self._waiting[:size]
        return size
