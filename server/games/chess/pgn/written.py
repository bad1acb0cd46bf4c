"""A game as its file has it, before any rule is applied."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from server.decoding import detect_encoding
from server.games.chess.pgn.findings import Finding
from server.games.chess.pgn.source import Source, has_raw_bytes
from server.games.text import printable


class Charset(NamedTuple):
    """How a game's text becomes legible. Files get joined, so unless an encoding is named each game has its own."""

    read_as: str = "utf-8"  # by the source
    encoding: str = "utf-8"

    @classmethod
    def of(cls, texts: Sequence[str], source: Source) -> Self:
        if source.named or not any(map(has_raw_bytes, texts)):
            return cls(source.encoding, source.encoding)
        data = "\n".join(["", *texts, ""]).replace("\0", " ").encode(errors="surrogateescape")
        return cls(source.encoding, detect_encoding(data) or source.encoding)

    @property
    def guessed(self) -> bool:
        return self.encoding != self.read_as

    def legible(self, text: str) -> str:
        """In its encoding, and safe to show."""
        if not text.isascii():
            text = text.encode(self.read_as, "surrogateescape").decode(self.encoding, "replace")
        return printable(text)


@dataclass(slots=True)
class Line:
    """The main line or a variation."""

    moves: list[str] = field(default_factory=list)
    # By the number of moves before them: `{` and a comment's text, NAGs, and variations on the last move.
    notes: dict[int, list["str | Line"]] = field(default_factory=dict)


@dataclass(slots=True)
class WrittenGame:
    line_number: int
    tags: dict[str, str] = field(default_factory=dict)
    main: Line = field(default_factory=Line)
    result: str | None = None  # the one after the moves
    fault: Finding | None = None  # why it cannot be read
    remarks: list[Finding] = field(default_factory=list)
    charset: Charset = field(default_factory=Charset)
    beyond_ascii: list[str] = field(default_factory=list)  # those of its tag values and comments
    characters: int = 0  # in the file

    @property
    def is_utf8(self) -> bool:
        """Whether its bytes are, whatever they are read as."""
        data = "\n".join(self.beyond_ascii).encode(self.charset.read_as, "surrogateescape")
        return not has_raw_bytes(data.decode(errors="surrogateescape"))

    def sample(self, length: int) -> str:
        """Some of the text that depends on its encoding."""
        text = " ".join(self.charset.legible(self.beyond_ascii[0]).split())
        first = next((at for at, character in enumerate(text) if not character.isascii()), 0)
        return text[max(0, first - length // 2) :][:length]


@dataclass(frozen=True, slots=True)
class StrayText:
    """Something between games, such as a title."""

    line_number: int
    start: str
