import re
import tracemalloc
from gettext import NullTranslations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.games.refusal import Refusal
from server.games.sokoban import stage as rules
from server.games.sokoban.keys import MOST_MOVES_A_LINE
from server.words import Language, reading_in
from tests.sokoban.samples import MINE, YARD, lines_of, new_game
from tests.support.boards import fields_of


def after(text, keys):
    return fields_of(new_game(text).keys(keys).views)


@pytest.mark.parametrize(
    ("before", "keys", "row", "turns", "warning"),
    [
        ("#P o O#", "d", "# Po O#", 1, None),
        ("#P o O#", "D d", "#  PoO#", 2, None),
        ("#P o O#", "dda", "# P oO#", 3, None),
        ("#PO oO#", "d", "# P oO#", 1, None),
        ("#PO oO#", "dd", "# OPoO#", 2, None),
        ("#P0 oO#", "d", "# PooO#", 1, None),
        ("#P o O#", "ad", "# Po O#", 1, "cannot move left: a wall is in the way"),
        ("#P o O#", "xd", "# Po O#", 1, '"x" is no key'),
        ("#P o O#", "ud", "# Po O#", 1, "nothing to undo"),
        ("#P o O#", "Ud", "# Po O#", 1, "nothing to redo"),
        ("#Poo OO#", "d", "#Poo OO#", 0, "another ball is behind the ball"),
        ("#Po0 O#", "d", "#Po0 O#", 0, "another ball is behind the ball"),
        ("#OPo#", "d", "#OPo#", 0, "a wall is behind the ball"),
        ("#OPo", "d", "#OPo", 0, "the edge of the map is behind the ball"),
        ("P o O", "a", "P o O", 0, "the edge of the map is in the way"),
        ("P o O", "w", "P o O", 0, "the edge of the map is in the way"),
        ("P o O", "s", "P o O", 0, "the edge of the map is in the way"),
        ("O o P", "d", "O o P", 0, "the edge of the map is in the way"),
        ("#P o O#", "dwu", "#P o O#", 0, "cannot move up"),  # the bump is no turn, so undo takes back the step
        ("#P o O#", "dduuU", "# Po O#", 1, None),
        ("#P o O#", "dduaU", "#P o O#", 2, "nothing to redo"),
        ("#P o O#", "dduwU", "#  PoO#", 2, "cannot move up"),
        ("#P o O#", "ddRu", "#P o O#", 0, "nothing to undo"),
        ("#P o O#", "ddrrUU", "#  PoO#", 2, None),
        ("#P o O#", "dQd", "# Po O#", 1, None),
    ],
)
def test_keys(before, keys, row, turns, warning):
    seen = after(before, keys)
    assert (seen["map"], seen["turns"]) == ([row], turns)
    assert [warning in each for each in seen["warnings"]] == ([True] if warning else [])


def test_the_hole_under_a_starting_player_counts():
    game = new_game("#+$ $.#")
    assert fields_of(game.status())["holes"] == 2
    assert fields_of(game.board())["on_hole"]
    assert fields_of(game.keys("d").views)["map"] == ["#OPooO#"]
    assert "cleared" in after("#####\n#+$ #\n#   #\n#####", "sddwa")


def test_spare_holes_may_stay_empty():
    assert "cleared" in after("#PoOO#", "d")


def test_a_level_that_starts_solved_takes_a_turn():
    assert "cleared" not in after("#P 0#", "a")
    assert after("#P 0#", "d")["cleared"]["turns"] == 1


def test_a_ball_is_stuck_only_in_a_corner_with_no_hole():
    game = new_game("######\n#  $@#\n#  . #\n######")
    assert fields_of(game.keys("a").views)["stuck"] == []
    assert any(line.startswith("stuck: the ball at (1, 1)") for line in lines_of(game.keys("a").views))
    assert fields_of(game.keys("s").views)["stuck"] == [(1, 1)]
    assert fields_of(game.keys("uu").views)["stuck"] == []
    assert fields_of(game.keys("U").views)["stuck"] == [(1, 1)]
    assert fields_of(game.keys("r").views)["stuck"] == []
    assert after("#OoPoO#", "d")["stuck"] == []


def test_a_ball_is_dead_along_a_wall_with_no_hole_or_wedged_against_another():
    assert after("#######\n#   $@#\n#  .  #\n#######", "a")["dead"] == [(3, 1)]
    assert after("#######\n#.  $@#\n#     #\n#######", "a")["dead"] == []
    game = new_game("########\n#..$ $@#\n#      #\n########")
    assert fields_of(game.keys("a").views)["dead"] == [(3, 1), (4, 1)]
    assert fields_of(game.keys("u").views)["dead"] == []


def test_each_key_of_a_short_line_prints_a_map_and_a_long_line_only_the_last():
    assert lines_of(new_game("#P o O#").keys("ddwu").views) == [
        *("d: moved right", "# Po O#"),
        *("d: pushed a ball right", "#  PoO#"),
        *("warning: cannot move up: the edge of the map is in the way", "#  PoO#"),
        *("u: undid a turn", "# Po O#"),
    ]
    assert len(lines_of(new_game("#P o O#").keys("da" * 10).views)) == 40
    assert lines_of(new_game("#P o O#").keys("da" * 10 + "a").views) == [
        "warning: at 21, cannot move left: a wall is in the way",
        "#P o O#",
    ]


def test_a_huge_line_gets_a_short_reply_and_still_runs_to_its_end():
    answer = new_game("#P o O#").keys("a" * 65_000 + "d")
    assert answer.step == "d"
    assert lines_of(answer.views)[100:] == ["warning: 64900 more did nothing either", "# Po O#"]


@pytest.mark.parametrize("moves", ["rRR", "rrr", "3R", "r 2R", "2(rl)r2(R)", "2(2(rl))3r", "rRRlll"])
def test_lurd_in_its_many_spellings(moves):
    assert "cleared" in fields_of(new_game(MINE).lurd(moves).views)


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        *((moves, "bad-argument") for moves in ("", "rw", "r3", "r(", "r)", "0r", "r2(3)", "r٣r", "(" * 60_000)),
        *((moves, "too-long") for moves in (f"{MOST_MOVES_A_LINE + 1}r", "9" * 60_000 + "r", "999(999(999(rl)))")),
    ],
    ids=lambda value: value[:20],
)
def test_unreadable_lurd_changes_nothing(moves, code):
    game = new_game(MINE)
    with pytest.raises(Refusal) as refusal:
        game.lurd(moves)
    assert refusal.value.code == code
    assert fields_of(game.board())["turns"] == 0


def test_a_stage_has_a_last_turn(monkeypatch):
    monkeypatch.setattr(rules, "MOST_TURNS", 4)
    seen = after(MINE, "dadad")
    assert seen["turns"] == 4
    assert "at most 4 turns" in seen["warnings"][0]


def test_undo_keeps_no_copy_of_the_map():
    game = new_game(YARD)
    tracemalloc.start()
    game.replay("ad" * 10_000)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 2 * 20_000


@pytest.mark.parametrize("step", ["a", "u", "x", "dddd"])
def test_a_damaged_step_is_not_replayed(step):
    with pytest.raises(ValueError, match=r"."):
        new_game(MINE).replay(step)


class Snapshots:
    """The rules written the naive way, with a copy of everything for each turn."""

    def __init__(self, drawing):
        squares = {complex(x, y): symbol for y, row in enumerate(drawing.split("\n")) for x, symbol in enumerate(row)}
        self.walls, self.holes, balls, [player] = (
            {place for place, symbol in squares.items() if symbol in symbols} for symbols in ("#", ".*+", "$*", "@+")
        )
        self.positions, self.turns = [(player, balls, 0)], 0

    def press(self, key):
        if key in "uUr":
            self.turns = {"u": max(self.turns - 1, 0), "U": min(self.turns + 1, len(self.positions) - 1), "r": 0}[key]
            return
        player, balls, pushes = self.positions[self.turns]
        way = {"w": -1j, "a": -1, "s": 1j, "d": 1}[key]
        player += way
        if player in self.walls or (player in balls and player + way in self.walls | balls):
            return
        if player in balls:
            balls, pushes = balls - {player} | {player + way}, pushes + 1
        self.turns += 1
        self.positions[self.turns :] = [(player, balls, pushes)]


KEYS = st.text("wasdwasduuUUr", min_size=1, max_size=40)


@given(KEYS)
def test_undo_redo_and_reset_agree_with_keeping_every_position(keys):
    game, model = new_game(YARD), Snapshots(YARD)
    for key in keys:
        seen = fields_of(game.keys(key).views)
        model.press(key)
        player, balls, pushes = model.positions[model.turns]
        drawn = {complex(x, y) for y, row in enumerate(seen["map"]) for x, symbol in enumerate(row) if symbol in "o0"}
        assert (complex(*seen["player"]), drawn, seen["turns"], seen["pushes"]) == (player, balls, model.turns, pushes)
        assert {complex(*ball) for ball in seen["stuck"]} == balls & {1 + 1j, 5 + 1j, 1 + 4j, 5 + 4j}
        assert (game.result is not None) == (balls <= model.holes)
        if game.result:
            break


@given(st.lists(KEYS | st.text("dDxq u", min_size=1, max_size=8), max_size=12))
def test_replay_gives_the_same_game_and_the_same_redo(lines):
    live, replayed = new_game(MINE + "\n" + YARD), new_game(MINE + "\n" + YARD)
    for line in lines:
        if not live.result and (step := live.keys(line).step):
            replayed.replay(step)
    assert replayed.result == live.result
    assert fields_of([*replayed.status(), *replayed.history()]) == fields_of([*live.status(), *live.history()])
    if not live.result:
        assert lines_of(replayed.keys("U" * 30).views) == lines_of(live.keys("U" * 30).views)


@given(KEYS)
def test_history_played_back_reaches_the_same_position(keys):
    game, other = new_game(YARD), new_game(YARD)
    seen = fields_of(game.keys(keys).views)
    if lurd := fields_of(game.history())["lurd"]:
        assert fields_of(other.lurd(lurd).views)["warnings"] == []
    assert fields_of(other.board())["map"] == seen["map"]
    assert (len(lurd), sum(map(str.isupper, lurd))) == (seen["turns"], seen["pushes"])


class Shouting(NullTranslations):
    def gettext(self, message):
        return re.sub(r"\{.*?\}|[a-z]+", lambda found: found[0] if found[0][0] == "{" else found[0].upper(), message)

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


def test_sentences_are_translated_and_what_programs_read_is_not():
    answer = new_game("#PoO#").keys("ad")
    with reading_in(Language("xx", Shouting())):
        assert lines_of(answer.views) == [
            *("warning: CANNOT MOVE LEFT: A WALL IS IN THE WAY", "#PoO#"),
            *("d: PUSHED A BALL RIGHT", "# P0#"),
            *("cleared: Level 1 in 1 turn", "CONGRATULATIONS! THAT TOOK 1 TURN, 1 PUSH."),
        ]
    assert answer.attempts[-1].tried == "1 turn, 1 push"
