"""A file's text, an excerpt at a time, so that the file is never in memory and any process can read a part of it."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from server.decoding import LONGEST_LINE, detect_encoding, line_too_long, not_in_encoding, start_of_long_line
from server.games.customs import thousands
from server.games.refusal import Code, Refusal
from server.words import tr

MOST_JUNK = 1_000_000  # characters in a row: room for a saved web page, or the rest of a broken game
_LOOKAHEAD = 32_000  # more than any token but a comment
_EXCERPT = 3 * _LOOKAHEAD
_LONGEST_EXCERPT = 3_000_000  # room for a game with all the notes that are kept, after the most junk
_RAW_BYTE = re.compile("[\udc80-\udcff]")
_HEAD_BYTES = 100
_WIDE = ("utf-16", "utf-32")


def has_raw_bytes(text: str) -> bool:
    """Whether the text held bytes that its source could not decode. They stand in it as lone surrogates."""
    return not text.isascii() and _RAW_BYTE.search(text) is not None


class Excerpt(NamedTuple):
    text: str  # up to a line's end. Its first character comes before the excerpt, and tells whether a line starts
    line: int
    # Encoding the text in this gives the file's own bytes again, or for UTF-16 and UTF-32 their equal in UTF-8.
    encoding: str
    named: bool  # whether the user named the encoding
    is_last: bool
    is_cut: bool  # it is the last because the next line is too long


class ExcerptEnded(Exception):
    """The game that is being read may go on past the excerpt."""


class Excerpts:
    """Decodes a file, and cuts it into excerpts. Each begins where the last whole game of the one before ended."""

    def __init__(self, chunks: Iterator[bytes], encoding: str | None = None) -> None:
        head = _head_of(chunks)
        self._named = encoding is not None
        encoding = encoding or _encoding_by(head)
        self._encoding = "utf-8" if encoding.startswith("utf") else encoding
        self._pieces = self._whole_lines(_decoded(chain([head.removeprefix(codecs.BOM_UTF8)], chunks), encoding))
        self._text, self._line = "\n", 1
        self._length = 0  # of the excerpt before
        self._is_cut = False

    def next(self, used: int = 0) -> Excerpt:
        """`used` is `Source.used` of the excerpt before. If that held no whole game, this one is twice as long."""
        if not used and self._length >= _LONGEST_EXCERPT:
            raise _no_game(self._line, _LONGEST_EXCERPT)
        length = _EXCERPT if used else min(max(2 * self._length, _EXCERPT), _LONGEST_EXCERPT)
        self._line += self._text.count("\n", 1, 1 + used)
        text = self._text[used:]
        while len(text) <= length and (piece := next(self._pieces, None)) is not None:
            text += piece
        self._text, self._length = text, text.find("\n", length) + 1 or len(text)
        is_last = len(text) <= length
        return Excerpt(text[: self._length], self._line, self._encoding, self._named, is_last, self._is_cut)

    def _whole_lines(self, pieces: Iterator[str]) -> Iterator[str]:
        rest = ""
        for piece in pieces:
            text = rest + piece
            if (start := start_of_long_line(text, "\n")) is not None:
                self._is_cut = True
                yield text[:start]
                return
            end = text.rfind("\n") + 1
            yield text[:end]
            rest = text[end:]
        yield rest


class Source:
    """A place in an excerpt. Any method raises `ExcerptEnded` if its answer could depend on text that follows."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._text, self._line, self.encoding, self.named, self._is_last, self._is_cut = excerpt
        self.position = self._counted_to = 1
        self.used = 0  # characters, up to the end of the last whole game
        self.is_finished = False  # the file has been read to its end
        self._junk: tuple[int, int] | None = None  # the position and the line at which it began
        self._end = self._stop_at = len(self._text) - (0 if self._is_last else _LOOKAHEAD)

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self.position)
        self._counted_to = self.position
        return self._line

    @property
    def exhausted(self) -> bool:
        """Refuses where a line that is too long begins, so that the games before it are read, and none in part."""
        if self.ahead(1):
            return False
        if self._is_cut:
            raise Refusal(Code.TOO_LONG, line_too_long(self.line), "line-too-long", line=self.line, most=LONGEST_LINE)
        return True

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if self.position > self._stop_at:
            raise self._why_stop()
        return pattern.match(self._text, self.position)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self.peek(pattern):
            self.position = match.end()
        return match

    def ahead(self, length: int) -> str:
        self._require(length)
        return self._text[self.position : self.position + length]

    def distance_to(self, character: str, *, within: int) -> int | None:
        if (found := self._text.find(character, self.position, self.position + within)) >= 0:
            return found - self.position
        self._require(within)
        return None

    def skip(self, length: int) -> None:
        self.position += length

    def begin_junk(self) -> None:
        """What follows is read only to find the next game. The file is refused if that is too far off."""
        if not self._junk:
            self._junk, self._stop_at = (self.position, self.line), min(self._end, self.position + MOST_JUNK)

    def end_junk(self) -> None:
        self._junk, self._stop_at = None, self._end

    def _require(self, length: int) -> None:
        if len(self._text) - self.position < length and not self._is_last:
            raise ExcerptEnded

    def _why_stop(self) -> Exception:
        if self._junk and self.position - self._junk[0] > MOST_JUNK:
            return _no_game(self._junk[1], MOST_JUNK)
        return ExcerptEnded()


def _no_game(line: int, most: int) -> Refusal:
    message = tr(
        "From line {line} on, over {most} characters hold no game that can be read.", line=line, most=thousands(most)
    )
    return Refusal(Code.TOO_LONG, message, "too-much-junk", most=most)


def _head_of(chunks: Iterator[bytes]) -> bytes:
    head = b""
    while len(head) < _HEAD_BYTES and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head


def _encoding_by(head: bytes) -> str:
    """Only UTF-16 and UTF-32 hold for a whole file. Any other is read as UTF-8, and each game decides for itself."""
    head = head[:_HEAD_BYTES]
    if b"\0" not in head and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-8"
    if (encoding := detect_encoding(head)) and encoding.startswith(_WIDE):
        return encoding
    message = tr("The file is not PGN text. Unpack it if it is compressed, or save it as UTF-8.")
    raise Refusal(Code.BAD_ARGUMENT, message, "not-text")


def _decoded(chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)("replace" if encoding.startswith(_WIDE) else "surrogateescape")
    lines = io.IncrementalNewlineDecoder(decoder, translate=True)
    try:
        yield from map(lines.decode, chunks)
        yield lines.decode(b"", final=True)
    except UnicodeError:
        raise Refusal(Code.BAD_ARGUMENT, not_in_encoding(encoding), "encoding") from None
