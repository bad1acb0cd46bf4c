"""A window on a file's text, which slides forward so that the file is never in memory."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from itertools import chain

from server.games.refusal import Code, Refusal

_LOOKAHEAD = 32_000  # more than any token but a comment
_RAW_BYTE = re.compile("[\udc80-\udcff]")
# Latin-1, with the quotes and dashes that Windows keeps where Latin-1 has controls.
_LATIN = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))

# Called between small pieces of work, so that the caller can let others go first, however long a game or junk is.
Pause = Callable[[], None]


def never_pause() -> None:
    pass


def has_raw_bytes(text: str) -> bool:
    """Whether the text held bytes that are no UTF-8. Files get joined, so each game decides for itself."""
    return not text.isascii() and _RAW_BYTE.search(text) is not None


def as_latin(text: str) -> str:
    return codecs.charmap_decode(text.encode(errors="surrogateescape"), "strict", _LATIN)[0]


class Source:
    def __init__(self, chunks: Iterator[bytes], pause: Pause) -> None:
        self._pause = pause
        self._pieces = _decoded(chunks)
        self._text = ""
        self._at = 0
        self._refill_at = -1
        self._all_read = False
        self._line, self._counted_to = 1, 0

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line

    @property
    def exhausted(self) -> bool:
        return not self.ahead(1)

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

    def _require(self, length: int) -> None:
        if len(self._text) - self._at < length and not self._all_read:
            self._fill(length + _LOOKAHEAD)

    def _fill(self, length: int) -> None:
        dropped = max(0, self._at - 1)  # one character stays, to tell the start of a line
        self._line, self._counted_to = self.line, self._at - dropped
        text, self._at = self._text[dropped:], self._at - dropped
        while len(text) <= length and (piece := next(self._pieces, None)) is not None:
            text += piece
        self._text = text
        self._all_read = len(text) <= length
        self._refill_at = len(text) if self._all_read else len(text) - _LOOKAHEAD


def _decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    head = b""
    while len(head) < 100 and (chunk := next(chunks, None)) is not None:
        head += chunk
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        decoder = codecs.getincrementaldecoder("utf-16")("replace")
    elif b"\0" in head[:100]:
        raise Refusal(Code.BAD_ARGUMENT, "it is not PGN text; unpack it if it is compressed, or save it as UTF-8")
    else:
        decoder = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    lines = io.IncrementalNewlineDecoder(decoder, translate=True)
    yield from map(lines.decode, chain([head], chunks))
    yield lines.decode(b"", final=True)
