"""The results of `moves` as an SVG bar chart, with a panel for each number of connections on one scale."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

_WIDTH, _MARGIN, _BARS_FROM, _BARS_WIDTH, _ROW = 840, 16, 310, 450, 22

# It paints its own ground, since the page around it need not follow the system's theme.
_STYLE = """
svg { --ground: #fff; --ink: #1f2328; --durable: #2f7ed8; --volatile: #b4bcc6; font: 13px system-ui, sans-serif }
@media (prefers-color-scheme: dark) { svg { --ground: #0d1117; --ink: #e6edf3; --volatile: #59636e } }
text { fill: var(--ink) }
path { stroke: var(--ink) }
.head { font-weight: 600; font-size: 15px }
.ground { fill: var(--ground) }
.durable { fill: var(--durable) }
.volatile { fill: var(--volatile) }
"""


class Bar(NamedTuple):
    label: str
    rounds: Sequence[float]
    durable: bool


def write_chart(file: Path, panels: Mapping[str, Sequence[Bar]]) -> None:
    scale = _BARS_WIDTH / max(max(bar.rounds) for bars in panels.values() for bar in bars)
    title = "Moves a second: the median, and the range between rounds"
    shapes = [_text(_MARGIN, 28, title, 'class="head"')]
    for x, kind, meaning in (
        (_MARGIN, "durable", "stores each move before it answers"),
        (290, "volatile", "stores nothing"),
    ):
        shapes += [f'<rect class="{kind}" x="{x}" y="41" width="12" height="12"/>', _text(x + 18, 52, meaning)]
    y = 52
    for heading, bars in panels.items():
        y += 36
        shapes.append(_text(_MARGIN, y, heading, 'class="head"'))
        for bar in sorted(bars, key=lambda bar: -statistics.median(bar.rounds)):
            y += _ROW
            shapes += _bar(bar, y, scale)
    size = f'width="{_WIDTH}" height="{y + _MARGIN}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {_WIDTH} {y + _MARGIN}" role="img">'
    head = [opening, f"<title>{title}</title>", f"<style>{_STYLE}</style>", f'<rect class="ground" {size} rx="6"/>']
    file.write_text("\n".join([*head, *shapes, "</svg>\n"]), encoding="utf-8")


def _bar(bar: Bar, y: int, scale: float) -> Iterator[str]:
    median, kind = statistics.median(bar.rounds), "durable" if bar.durable else "volatile"
    low, high = (_BARS_FROM + scale * figure for figure in (min(bar.rounds), max(bar.rounds)))
    yield _text(_BARS_FROM - 8, y, bar.label, 'text-anchor="end"')
    yield f'<rect class="{kind}" x="{_BARS_FROM}" y="{y - 12}" width="{scale * median:.1f}" height="16"/>'
    yield f'<path d="M{low:.1f} {y - 7}v6m0 -3H{high:.1f}m0 -3v6" fill="none"/>'
    yield _text(high + 6, y, f"{median:,.0f}")


def _text(x: float, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {attributes}>{escape(words)}</text>'
