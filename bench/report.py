"""Markdown tables, and figures set against their targets."""

import itertools
import statistics
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple


class Target(NamedTuple):
    what: str
    measured: Sequence[float]  # one figure for each round
    way: Literal["at least", "at most"]
    bound: float

    @property
    def holds(self) -> bool:
        median = statistics.median(self.measured)
        return median >= self.bound if self.way == "at least" else median <= self.bound


def print_table(caption: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{caption}\n" if caption else "")
    for cells in itertools.chain([heads, ["---"] * len(heads)], rows):
        print(f"| {' | '.join(cells)} |", flush=True)


def print_targets(*targets: Target) -> None:
    rows = [(t.what, spread(t.measured, ".2f"), f"{t.way} {t.bound:g}", "yes" if t.holds else "NO") for t in targets]
    print_table("", ("figure", "measured", "target", "holds"), rows)


def spread(figures: Sequence[float], form: str) -> str:
    """The median, with the range if there is one."""
    median = f"{statistics.median(figures):{form}}"
    return f"{median} ({min(figures):{form}} to {max(figures):{form}})" if len(figures) > 1 else median


def ratios(these: Iterable[float], those: Iterable[float]) -> list[float]:
    """Round by round, so that a slow minute on the machine slows both sides of each."""
    return [this / that for this, that in zip(these, those, strict=True)]


def percentile_ms(latencies_s: Sequence[float], percent: int) -> float:
    return 1000 * sorted(latencies_s)[len(latencies_s) * percent // 100]
