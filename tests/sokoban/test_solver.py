"""The search behind `hint`, held to a plain search through the rules themselves."""

from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.cli.shelves import load_shelves
from server.games.sokoban.level import Level
from server.games.sokoban.solver import TooHard, next_push
from server.games.sokoban.stage import Stage

STEPS = {"left": ("l", -1, 0), "right": ("r", 1, 0), "up": ("u", 0, -1), "down": ("d", 0, 1)}


def played(level, moves):
    """None if a move is blocked."""
    stage = Stage(level)
    return None if any(stage.step(move) for move in moves.lower().encode()) else stage


def reachable(stage, *, pushing):
    queue, seen = deque([stage]), {tuple(stage.rows())}
    while queue:
        yield (here := queue.popleft())
        for move in "lurd":
            after = played(stage.level, here.lurd + move)
            if after and (pushing or after.pushes == stage.pushes) and tuple(after.rows()) not in seen:
                seen.add(tuple(after.rows()))
                queue.append(after)


def follow_the_hints(stage):
    while not stage.cleared and (push := next_push(stage)):
        move, right, down = STEPS[push.direction]
        behind = push.ball[0] - right, push.ball[1] - down
        there = next(each for each in reachable(stage, pushing=False) if each.player == behind)
        stage = played(stage.level, there.lurd + move)
    return stage


def test_hints_clear_every_built_in_stage():
    for part in load_shelves(None)["sokoban"]["Map"].parts:
        assert follow_the_hints(Stage(Level.from_part(part))).cleared


@given(st.sampled_from(["@$.#", "+$$.", "@$*.#", "@$..##"]).flatmap(lambda cells: st.permutations(cells.ljust(12))))
def test_hints_clear_just_the_maps_that_can_be_cleared(cells):
    stage = Stage(Level("any", "\n".join("".join(cells[at : at + 4]) for at in (0, 4, 8))))
    assert follow_the_hints(stage).cleared == any(each.cleared for each in reachable(stage, pushing=True))


def test_the_search_of_a_large_level_is_given_up():
    rows = ["@" + " " * 99, *[" $" * 49 + "  ", " " * 100, " ." * 49 + "  "] * 33]
    with pytest.raises(TooHard):
        next_push(Stage(Level("large", "\n".join(rows))))
