"""Going through many rows or keys a few at a time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

BEYOND_EVERY_NUMBER = 2**63 - 1


def upper_bound(before: int | None) -> int:
    """For a page that goes from newest to oldest, and holds the numbers under `before`. None is the first page."""
    return BEYOND_EVERY_NUMBER if before is None else before


def batched(values: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """In slices of at most that size. `itertools.batched` needs Python 3.12."""
    return (values[first : first + size] for first in range(0, len(values), size))
