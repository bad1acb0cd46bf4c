"""A Sokoban message taken apart, so that a terminal can keep one map and redraw it in place."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from client.link import Message
from client.words import tr

MAP_ROW = re.compile(r"[#OoP0 ]+")
_KEY_SAID = re.compile(r"[wasdruU]: ")
_MOST_WARNINGS = 3


class Scene(NamedTuple):
    news: list[str]  # to be printed for good, such as a stage that was cleared
    heading: str
    rows: list[str]
    player: Sequence[int]
    remarks: list[str]  # under the map, until the next key
    by_keys: bool


def scene_of(message: Message) -> Scene | None:
    """None if the message draws no map."""
    lines, rows = message["lines"], message.get("map", [])
    starts = (at for at in reversed(range(len(lines))) if lines[at] == rows[0] and lines[at : at + len(rows)] == rows)
    if not rows or (at := next(starts, None)) is None:
        return None
    before = [line for line in lines[:at] if line.strip() not in ("", message["stage"]) and not MAP_ROW.fullmatch(line)]
    warnings = [f"warning: {warning}" for warning in message["warnings"]]
    said = [line for line in before if _KEY_SAID.match(line)]
    news = [line for line in before if line not in said and line not in warnings]
    if len(warnings := [*dict.fromkeys(warnings)]) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS - 1 :] = [
            "warning: " + tr("and {count} more", count=len(warnings) - _MOST_WARNINGS + 1)
        ]
    if (cleared := message.get("cleared")) and not message.get("result"):
        news, said, warnings = [_heading(cleared), *cleared["map"], *news], [], []
    remarks = [*(warnings or said[-1:]), *lines[at + len(rows) :]]
    return Scene(news, _heading(message), rows, message["player"], remarks, by_keys=bool(said or warnings))


def window(scene: Scene, height: int, width: int) -> list[str]:
    """As much of the map as fits, round the player."""
    x, y = scene.player
    top, left = _first(y, len(scene.rows), height), _first(x, max(map(len, scene.rows)), width)
    return [row[left : left + width] for row in scene.rows[top : top + height]]


def _first(middle: int, length: int, room: int) -> int:
    return max(0, min(middle - room // 2, length - room))


def _heading(stage: Message) -> str:
    return f"{stage['stage']}   " + tr("turns {turns}, pushes {pushes}", turns=stage["turns"], pushes=stage["pushes"])
