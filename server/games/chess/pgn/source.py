"""A window on a file's text, which slides forward so that the file is never in memory. It ends at a line's end."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from itertools import chain

from server.decoding import LONGEST_LINE, detect_encoding, line_too_long, start_of_long_line
from server.games.refusal import Code, Refusal

MOST_JUNK = 1_000_000  # characters in a row: room for a saved web page, or the rest of a broken game
_LOOKAHEAD = 32_000  # more than any token but a comment
_RAW_BYTE = re.compile("[\udc80-\udcff]")
_HEAD_BYTES = 100
_WIDE = ("utf-16", "utf-32")

# Called between small pieces of work, so that the caller can let others go first, however long a game or junk is.
Pause = Callable[[], None]


def never_pause() -> None:
    pass


def has_raw_bytes(text: str) -> bool:
    """Whether the text held bytes that its source could not decode. They stand in it as lone surrogates."""
    return not text.isascii() and _RAW_BYTE.search(text) is not None


class Source:
    def __init__(self, chunks: Iterator[bytes], pause: Pause, encoding: str | None = None) -> None:
        head = _head_of(chunks)
        self.named = encoding is not None
        encoding = encoding or _encoding_by(head)
        # Encoding the text in this gives the file's own bytes again, or for UTF-16 and UTF-32 their equal in UTF-8.
        self.encoding = "utf-8" if encoding.startswith("utf") else encoding
        self._pause = pause
        self._pieces = self._whole_lines(_decoded(chain([head.removeprefix(codecs.BOM_UTF8)], chunks), encoding))
        self._is_cut = False  # before a line that is too long
        self._text = ""
        self._at = 0
        self._dropped = 0  # characters before the text
        self._junk: tuple[int, int] | None = None  # the position and the line at which it began
        self._refill_at = -1
        self._all_read = False
        self._line, self._counted_to = 1, 0

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line

    @property
    def position(self) -> int:
        return self._dropped + self._at

    @property
    def exhausted(self) -> bool:
        """Refuses where a line that is too long begins, so that the games before it are read, and none in part."""
        if self.ahead(1):
            return False
        if self._is_cut:
            raise Refusal(Code.TOO_LONG, line_too_long(self.line), "line-too-long", line=self.line, most=LONGEST_LINE)
        return True

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if self._at > self._refill_at:
            self._fill(2 * _LOOKAHEAD)
        return pattern.match(self._text, self._at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self._pause()
        if self._at > self._refill_at:  # as in `peek`, which would cost a call for each token
            self._fill(2 * _LOOKAHEAD)
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def ahead(self, length: int) -> str:
        self._require(length)
        return self._text[self._at : self._at + length]

    def distance_to(self, character: str, *, within: int) -> int | None:
        self._require(within)
        found = self._text.find(character, self._at, self._at + within)
        return None if found < 0 else found - self._at

    def skip(self, length: int) -> None:
        self._at += length

    def begin_junk(self) -> None:
        """What follows is read only to find the next game. The file is refused if that is too far off."""
        self._junk = self._junk or (self.position, self.line)

    def end_junk(self) -> None:
        self._junk = None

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

    def _require(self, length: int) -> None:
        if len(self._text) - self._at < length and not self._all_read:
            self._fill(length + _LOOKAHEAD)

    def _fill(self, length: int) -> None:
        if self._junk and self.position - self._junk[0] > MOST_JUNK:
            message = f"from line {self._junk[1]:,} on, over {MOST_JUNK:,} characters hold no game that can be read"
            raise Refusal(Code.TOO_LONG, message)
        dropped = max(0, self._at - 1)  # one character stays, to tell the start of a line
        self._dropped += dropped
        self._line, self._counted_to = self.line, self._at - dropped
        text, self._at = self._text[dropped:], self._at - dropped
        while len(text) <= length and (piece := next(self._pieces, None)) is not None:
            text += piece
        self._text = text
        self._all_read = len(text) <= length
        self._refill_at = len(text) if self._all_read else len(text) - _LOOKAHEAD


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
    raise Refusal(Code.BAD_ARGUMENT, "it is not PGN text; unpack it if it is compressed, or save it as UTF-8")


def _decoded(chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)("replace" if encoding.startswith(_WIDE) else "surrogateescape")
    lines = io.IncrementalNewlineDecoder(decoder, translate=True)
    try:
        yield from map(lines.decode, chunks)
        yield lines.decode(b"", final=True)
    except UnicodeError:
        raise Refusal(Code.BAD_ARGUMENT, f"it is not {encoding} text") from None
