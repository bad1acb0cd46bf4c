"""A level, and its one stored spelling: the title, then the map in XSB symbols."""

import hashlib
from dataclasses import dataclass
from typing import Self

from server.words import Words

_BROKEN = "\n!"  # in place of the map, followed by what is wrong


@dataclass(frozen=True, slots=True)
class Level:
    title: str
    map: str  # `#` wall, `.` hole, `$` ball, `*` ball in a hole, `@` player, `+` player on a hole; a line a row

    @classmethod
    def from_part(cls, part: str) -> Self:
        title, _, rows = part.partition("\n")
        return cls(title, rows)

    @property
    def part(self) -> str:
        return f"{self.title}\n{self.map}"

    @property
    def width(self) -> int:
        return max(map(len, self.map.split("\n")))

    @property
    def height(self) -> int:
        return self.map.count("\n") + 1

    @property
    def balls(self) -> int:
        return sum(map(self.map.count, "$*"))

    @property
    def holes(self) -> int:
        return sum(map(self.map.count, ".*+"))

    @property
    def fingerprint(self) -> str:
        """The same for the same map, whatever its title, pack or number."""
        return hashlib.sha256(self.map.encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class BrokenLevel:
    """It stays in its pack, so that the levels after it keep their numbers."""

    title: str
    problem: Words  # its English is stored, so rewording it changes the digest of a pack
    line: int

    @property
    def part(self) -> str:
        return f"{self.title}{_BROKEN}{self.problem}"


def problem_in(part: str) -> str:
    """Why a stored level cannot be played. Empty if it can."""
    return part.partition(_BROKEN)[2]
