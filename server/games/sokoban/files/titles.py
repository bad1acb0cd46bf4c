"""Which of the lines between two maps is a title, and whose.

A `Title:` line is believed first. Failing that, a title is a line of its own, and the file as a whole shows whether
such lines stand above their maps or below them. Where both sides have lines, the more title-like side wins, and in a
tie the one above, as in SOK. How close a line stands to a map is no guide, since notes stand just as close.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from server.games.sokoban.files.drawing import Drawing, is_map_txt
from server.games.sokoban.files.limits import LONGEST_TITLE

_RULE = re.compile(r"([-=_*#~])\1{2,}|=+")
_TITLE = re.compile(r"title\s*:\s*(.+)", re.IGNORECASE)
_NOTE = re.compile(
    r"::|(?:title|authors?|collection|set|comments?|copyright|date[\w ]*|description|difficulty|e-?mail|homepage|id"
    r"|moves|pushes|notes?|url|web ?site|https?)\s*:",
    re.IGNORECASE,
)
_SOLUTION = re.compile(r"(?:best )?(?:solution|save ?game|snapshot)\b", re.IGNORECASE)
_MOVES = re.compile(r"[0-9(\[]*[lurd][lurd0-9()\[\]*]*", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:level|stage|maze|puzzle|no\.?)? *#?[0-9]+\b", re.IGNORECASE)
_PROSE = re.compile(r"[a-z].* .*|.* .*[.!]|(?:\S+ +){6}.*")
_SHORTEST_BARE_SOLUTION = 8  # `Dull` is a title
_LONGEST_HEADING = 3  # lines; a longer paragraph is prose


@dataclass(slots=True)
class _Paragraph:
    under_a_map: bool  # with no blank line between
    over_a_map: bool = False
    title: str = ""  # from a `Title:` line
    bare: tuple[str, ...] = ()  # the last few lines that are neither notes nor solutions


def name_drawings(drawings: Sequence[Drawing], gaps: Sequence[Sequence[str]]) -> None:
    """`gaps` holds the lines before the first map, and those after each."""
    texts = [_paragraphs(gap, after_a_map=at > 0) for at, gap in enumerate(gaps)]
    above = [_heading(text[-1]) if text else "" for text in texts[:-1]]
    below = [_caption(text[0]) if text else "" for text in texts[1:]]
    bare = below if _likeness(below) > _likeness(above) else above
    leading = _leading(texts)
    for at, drawing in enumerate(drawings):
        if is_map_txt(drawing.rows):
            names = [
                name for line in gaps[at] if (name := line.lstrip("; \t")[:LONGEST_TITLE]) and not _RULE.fullmatch(name)
            ]
            drawing.title = names[-1] if names else ""
            continue
        notes = texts[at + 1][:-1] if leading[at + 1] else texts[at + 1]
        keyed = [paragraph.title for paragraph in notes] + ([texts[at][-1].title] if leading[at] else [])
        drawing.title = next(filter(None, keyed), bare[at])


def _paragraphs(gap: Sequence[str], after_a_map: bool) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    paragraph = None
    in_solution = False
    for at, line in enumerate(gap):
        text = line.strip().lstrip(";").strip()[: 2 * LONGEST_TITLE]
        if text.startswith("#"):
            text = text.strip("# ")
        if not text or _RULE.fullmatch(text):
            paragraph, in_solution = None, False
            continue
        if paragraph is None:
            paragraphs.append(paragraph := _Paragraph(under_a_map=after_a_map and at == 0))
        paragraph.over_a_map = at == len(gap) - 1
        is_moves = _MOVES.fullmatch(text) and (in_solution or len(text) >= _SHORTEST_BARE_SOLUTION)
        in_solution = bool(is_moves or _SOLUTION.match(text))
        if key := _TITLE.fullmatch(text):
            paragraph.title = paragraph.title or key[1]
        elif not in_solution and not _NOTE.match(text):
            paragraph.bare = (*paragraph.bare[-_LONGEST_HEADING:], text)
    return paragraphs


def _leading(texts: Sequence[Sequence[_Paragraph]]) -> list[bool]:
    """For each gap, whether a `Title:` in its last paragraph names the map below. In SOK it names the one above."""
    if any(paragraph.title for paragraph in texts[-1]):
        return [False] * len(texts)
    first_leads = bool(texts[0] and texts[0][-1].title)
    return [
        bool(text) and (first_leads if text[-1].under_a_map == text[-1].over_a_map else text[-1].over_a_map)
        for text in texts
    ]


def _heading(paragraph: _Paragraph) -> str:
    """The title that this paragraph would give to the map below it."""
    lines = paragraph.bare
    if not lines or (paragraph.under_a_map and not paragraph.over_a_map):
        return ""
    if len(lines) > 1 and lines[-1].startswith("'") and _NUMBERED.fullmatch(lines[-2]):
        return " ".join(lines[-2:])
    if numbered := [line for line in lines if _NUMBERED.match(line)]:
        return numbered[-1]
    return lines[-1] if len(lines) <= _LONGEST_HEADING else ""


def _caption(paragraph: _Paragraph) -> str:
    """The same for the map above it."""
    if len(paragraph.bare) > _LONGEST_HEADING or (paragraph.over_a_map and not paragraph.under_a_map):
        return ""
    return paragraph.bare[0] if paragraph.bare else ""


def _likeness(lines: Sequence[str]) -> int:
    """How much these look like a set's titles. A line that repeats, such as an author's name, counts once."""
    worded = {line for line in lines if any(map(str.isalnum, line))}
    return sum(3 if _NUMBERED.fullmatch(line) else 1 if _PROSE.fullmatch(line) else 2 for line in worded)
