"""Laying text out for a terminal. Widths are in its cells, of which a Hangul syllable takes two."""

from collections.abc import Iterable, Sequence

from wcwidth import ljust, rjust, width, wrap

from server.words import Words

COLUMNS = 79


def wrapped(words: Words, first: str = "", rest: str = "", *, at_hyphens: bool = True) -> list[str]:
    """`first` begins the first line, and `rest` the others. Korean too is broken only between words."""
    text = str(words)
    if text.strip() and text.isprintable() and width(first + text) <= COLUMNS:  # a hundred times quicker
        return [first + text.rstrip()]
    return wrap(
        text, COLUMNS, initial_indent=first, subsequent_indent=rest, break_on_hyphens=at_hyphens, line_break="ascii"
    )


def labelled(label: Words, words: Words, room: int) -> list[str]:
    """Two columns, indented. A label that is too wide for its `room` has a line to itself."""
    label, margin = f"  {label}", " " * (2 + room)
    if width(label) >= len(margin):
        return [label, *wrapped(words, margin, margin)]
    return wrapped(words, ljust(label, len(margin)), margin)


def table(rows: Iterable[Sequence[object]], columns: Sequence[tuple[str, int]]) -> list[str]:
    """Each column has `<` or `>` for its side, and its least width. It grows to hold its widest cell."""
    cells = [[*map(str, row)] for row in rows]
    padded = []
    for column, (side, least) in zip(zip(*cells, strict=True), columns, strict=False):
        room, pad = max(least, *map(width, column)), ljust if side == "<" else rjust
        padded.append([pad(cell, room) for cell in column])
    return [" ".join(row).rstrip() for row in zip(*padded, strict=True)]
