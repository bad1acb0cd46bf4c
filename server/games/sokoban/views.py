"""What Sokoban shows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from server.games.sokoban.stage import MOST_TURNS, Stage
from server.games.text import counted
from server.games.views import Text, View

# So that `lurd `, one such line and a guard fit in a line to the server.
_MOVES_A_LINE = 60_000
# What `history` holds at most, so that it fits in one reply. The earliest stages are left out.
_MOST_MOVES_SHOWN = 2 * MOST_TURNS
_MOST_SOLUTIONS_SHOWN = 1000
# A level's title that begins like this is indented, so that a program cannot take it for one of our lines.
_OUR_OWN_LINE = re.compile("(?:warning|cleared|result|stuck|hint): ")


class Solution(NamedTuple):
    level: int
    stage: str
    turns: int
    pushes: int
    lurd: str


def score(turns: int, pushes: int) -> str:
    return f"{counted(turns, 'turn')}, {counted(pushes, 'push', 'pushes')}"


def opening(stage: Stage, whereabouts: str) -> list[str]:
    """The stage report, as it greets a player."""
    level = stage.level
    title = f" {level.title}" if _OUR_OWN_LINE.match(level.title) else level.title
    contents = f"{counted(level.holes, 'hole')}, {counted(level.balls, 'ball')}, player at {stage.player}"
    return [title, *stage.rows(), whereabouts, f"{level.width} wide, {level.height} high, {contents}."]


def report(stage: Stage) -> View:
    level = stage.level
    sizes = {"width": level.width, "height": level.height, "holes": level.holes, "balls": level.balls}
    facts = {"stage": level.title, **sizes, "player": stage.player, "turns": stage.turns, "pushes": stage.pushes}
    return Text(*(f"{key}: {value}" for key, value in facts.items()), *stage.rows(), **sizes)


def stuck_notice(stage: Stage) -> list[str]:
    return [f"stuck: the ball at {ball} can no longer reach a hole; u undoes, r resets" for ball in stage.dead[:1]]


def congratulation(stage: Stage) -> View:
    title, turns, pushes = stage.level.title, stage.turns, stage.pushes
    return Text(
        f"cleared: {title} in {counted(turns, 'turn')}",
        f"Congratulations! That took {score(turns, pushes)}.",
        cleared={"stage": title, "turns": turns, "pushes": pushes, "map": stage.rows()},
    )


def history(cleared: Sequence[Solution], unfinished: Solution | None) -> View:
    room = _MOST_MOVES_SHOWN - (unfinished.turns if unfinished else 0)
    shown: list[Solution] = []
    for solution in reversed(cleared[-_MOST_SOLUTIONS_SHOWN:]):
        if (room := room - solution.turns) < 0:
            break
        shown.append(solution)
    shown.reverse()
    lines = [f"Left out: {counted(len(cleared) - len(shown), 'earlier stage')}."] if len(shown) < len(cleared) else []
    for solution in shown:
        lines += _written_out(solution, "cleared")
    if unfinished:
        lines += _written_out(unfinished, "not cleared")
    solutions, more = [each._asdict() for each in shown], len(shown) < len(cleared)
    return Text(*lines, lurd=(unfinished or cleared[-1]).lurd, solutions=solutions, more=more)


def _written_out(solution: Solution, state: str) -> list[str]:
    heading = f"Level {solution.level} ({solution.stage}), {state}: {score(solution.turns, solution.pushes)}"
    return [heading, *(solution.lurd[at : at + _MOVES_A_LINE] for at in range(0, solution.turns, _MOVES_A_LINE))]
