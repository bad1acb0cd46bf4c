"""A puzzle from a file means what its author meant, or it is named."""

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.games.interface import Deferred, Material, Origin
from server.games.puzzle import game as puzzle_game
from server.games.puzzle.game import PuzzleGame
from server.games.puzzle.mates import mates_in_one
from server.games.puzzle.puzzle import Puzzle
from server.games.views import Style
from tests.teaching.packs import FORK, LADDER, STUDY, TWO_ROOKS, chapter, read

WEAK_BACK_RANK = "3r2k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 0 1"
KNIGHT = "6k1/5pp1/7p/8/3n4/7P/5PP1/2R3K1 w - - 0 1"  # Ne2+ threatens to fork
TWO_KNIGHTS = "r3k3/8/8/1N1N4/8/8/4P3/4K3 w - - 0 1"
MATE_IN_THREE = chapter(TWO_ROOKS, "1. Ra6 Ke7 2. Rb7+ Kd8 3. Ra8#")


class Pupil:
    def __init__(self, text, rules_version=None):
        self.pack = read(text)
        assert not self.pack.problems
        self.origin = Origin({"pack": "week", "puzzle": 1}, ["ann"], 0, Material.of(self.pack.parts), rules_version)
        self.game, self.steps = PuzzleGame(self.origin), []

    def move(self, text):
        try:
            answer = self.game.move(text)
        except Deferred as deferred:
            answer = deferred.finish(self.game, deferred.job())
        self.steps.append(answer.step)
        return fields(answer.views)

    def verdicts(self, moves):
        return " ".join(self.move(each)["verdict"] for each in moves.split())


def fields(views):
    merged = {"lines": " ".join(line for view in views for line in view.lines(Style.PLAIN))}
    for view in views:
        merged |= view.fields()
    return merged


@pytest.mark.parametrize(
    ("text", "moves", "is_noted"),
    [
        (chapter(KNIGHT, "1. h4 Ne2+ 2. Kh2 Nxc1", Orientation="black"), "Ne2 Nxc1", False),
        (chapter(None, "1. e4 c5 2. Nf3 d6", Orientation="black", ChapterMode="gamebook"), "c5 d6", False),
        (chapter(WEAK_BACK_RANK, "{ Mate! } 1. Rc7 Rd1#"), "Rd1", True),
        (chapter(KNIGHT, "1. Rc3?? (1. Kf1) 1... Ne2+ 2. Kf1 Nxc3"), "Ne2 Nxc3", True),
        (chapter(KNIGHT, "1. h4 Ne2+ 2. Kh2 Nxc1", Result="0-1"), "Ne2 Nxc1", True),
        (chapter("7K/8/8/8/8/8/r7/1r4k1 w - - 0 1", "1. Kg8 Ra7 2. Kf8 Kg2"), "Ra7 Kg2", True),
        (chapter(KNIGHT, "1. h4 Ne2+ 2. Kh2 Nxc1", ChapterMode="gamebook"), "Ne2 Nxc1", True),
        (chapter(KNIGHT, "{ Why? } 1. h4 Ne2+ 2. Kh2 Nxc1", ChapterMode="gamebook", Result="0-1"), "Ne2 Nxc1", True),
    ],
    ids=["orientation", "no fen", "mated", "blunder", "result", "bare king", "lesson", "lesson with a result"],
)
def test_the_other_sides_move_is_played_first(text, moves, is_noted):
    pupil = Pupil(text)
    assert fields(pupil.game.board())["solver"] == "black" and pupil.verdicts(moves).endswith("solved")
    assert any("the pupil has the other side" in str(each) for each in pupil.pack.notes) == is_noted


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (chapter(WEAK_BACK_RANK, "1. Rc7 Rd1#", Orientation="white"), "walk into mate"),
        (chapter(WEAK_BACK_RANK, "1. Rc7"), "walk into mate"),
        (f"{WEAK_BACK_RANK} bm Rc7;", "walk into mate"),
        (chapter(KNIGHT, "{ Save the rook. } 1. Rc3? Ne2+ 2. Kf1 Nxc3"), "1. Rc3, which is marked as bad"),
        (chapter(FORK, "1. Nc7+ Kd7 2. h4 $4"), "2. h4, which is marked as bad"),
        (f"{FORK} bm Nf6 + ?;", "marked as bad"),
        (chapter(FORK, "1. Nc7+", Orientation="black"), "Black, who has no move"),
        (f"FEN,Moves\n{FORK},d5c7 e8d7 c7a8\n", "odd number of moves"),
        (chapter(FORK, "{" + "long " * 20_000 + "} 1. Nc7+"), "over 50000 characters"),
    ],
    ids=range(9),
)
def test_an_entry_that_would_mislead_is_named(text, why):
    pack = read(text)
    assert not pack.parts and why in str(pack.problems[0].why)
    assert str(pack.problems[0].why).startswith('"Homework": ') == text.startswith("[")


def test_a_row_that_begins_with_the_mate_is_not_turned_round():
    pupil = Pupil("FEN,Moves\nr5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1,e2e8 a8e8 e1e8\n")
    assert pupil.verdicts("Re8 Rxe8") == "right solved" and "(line 2)" in str(pupil.pack.notes[0])


@pytest.mark.parametrize(
    "operations",
    ["- ; bm Nc7 + ; id fork.1", "- bm Nc7+ dm 9 id x", "-0 1 ; bm 1. Nc7 + !\0", '- c0 "bm h4 id"; bm d5c7; dm x;'],
)
def test_a_loosely_written_epd_line_is_read(operations):
    pupil = Pupil(f"{FORK.partition(' - 0')[0]} {operations}\n")
    assert pupil.verdicts("h4 Nc7") == "wrong solved"


def test_a_variation_that_is_marked_as_good_goes_on_along_its_own_line():
    main = "1. Nbc7+! {} 1... Kd7 2. Nxa8"
    variations = "(1. Nf6+? (1. Ndc7+! Kd8 2. Nxa8 (2. Ne6+!!) Kc8)) (1. Nd6+) (1. e4! { Fine. } Kd8 2. e5?)"
    text = chapter(TWO_KNIGHTS, main.format(variations))
    for last in "Nxa8", "Ne6":
        pupil = Pupil(text)
        assert pupil.verdicts("Nf6 Nd6") == "wrong wrong" and pupil.move("e4")["feedback"] is None
        assert pupil.move("Ndc7")["answer"] == "e8d8" and pupil.verdicts(last) == "solved"
    assert len(pupil.pack.notes) == 3
    # The release read only the main line, and pupils' work goes by the fingerprint.
    tasks = {
        Puzzle.from_part(read(each).parts[0]).fingerprint for each in (text, chapter(TWO_KNIGHTS, main.format("")))
    }
    assert len(tasks) == 1


def test_a_good_variation_takes_the_place_of_a_bad_move():
    pupil = Pupil(chapter(KNIGHT, "1. Rc3?? (1. Kf1!) 1... Ne2+ 2. Kf1 Nxc3"))
    assert pupil.verdicts("Rc3 Kf1") == "wrong solved"


def test_comments_are_shown_once_they_are_earned():
    pupil = Pupil(STUDY + chapter("7k/8/8/8/8/8/2q5/K5R1 w - - 0 1", "{ Draw. } 1. Rg8+ Kxg8 { Stalemate! }"))
    shown = fields([*pupil.game.board(), *pupil.game.status(), *pupil.game.history()])
    assert shown["task"] == "Win the <b>rook</b>." and shown["task"] in shown["lines"]
    assert not any(word in str(shown) for word in ("%c", "A fork", "wins nothing", "And now", "Well done"))
    assert pupil.move("Nf6")["feedback"] == "That wins nothing."
    shown = pupil.move("Nc7")
    assert (shown["feedback"], shown["comment"]) == ("A fork!", "And now?") and "Well done" not in str(shown)
    shown = pupil.move("Nxa8")
    assert (shown["feedback"], shown["task"], shown["comment"]) == ("Well done.", "Draw.", None)
    assert "Kxg8: Stalemate!" in fields(pupil.game.skip("").views)["lines"]


def test_another_mate_as_quick_is_right_and_replays_with_no_search(monkeypatch):
    pupil = Pupil(MATE_IN_THREE)
    assert pupil.verdicts("Ra5 Rb6") == "wrong right"
    monkeypatch.setattr(puzzle_game, "examine", None)
    replayed = PuzzleGame(pupil.origin)
    for step in pupil.steps:
        replayed.replay(step)
    assert fields(replayed.board()) == fields(pupil.game.board())
    second, _, mate = pupil.steps[-1].split()[2:]
    replayed.replay(second)
    replayed.replay(mate)
    assert fields(replayed.board())["solved"] == 1


def test_one_who_finds_a_quicker_mate_keeps_the_moves_that_were_allowed():
    pupil = Pupil(chapter(LADDER, "1. Kg2 Kg8 2. Ra7 Kh8 3. Rb8#"))
    assert pupil.verdicts("Rb7 Kf2 Kg2 Ra8") == "right right wrong solved"


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        (f"{LADDER} bm Ra7;", "Ra6 Rb7"),
        (chapter(LADDER, "1. Ra7"), "Ra6 Rb7"),
        (f"{TWO_ROOKS} bm Ra6; dm 3;", "Ra5 Rb6"),
        (f"{LADDER} bm Ra6;", "Rb7 Ra6"),  # this key mates no one, so the puzzle is about something else
    ],
)
def test_another_key_is_right_where_only_the_key_is_given(text, moves):
    assert Pupil(text).verdicts(moves) == "wrong solved"


def test_a_search_that_reaches_its_bound_says_so(monkeypatch):
    monkeypatch.setattr(puzzle_game, "QUICK_SEARCH", 1)
    monkeypatch.setattr(puzzle_game, "LONG_SEARCH", 2)
    pupil = Pupil(MATE_IN_THREE)
    assert pupil.move("Rb6")["undecided"] and pupil.verdicts("Ra6") == "right"


def test_a_game_of_the_first_rules_keeps_them():
    pupil = Pupil(MATE_IN_THREE, rules_version=1)
    assert pupil.verdicts("Rb6 Ra6") == "wrong right" and pupil.steps == ["b1b6", "a1a6"]
    pupil = Pupil(chapter(LADDER, "1. Ra7 Kg8 2. Rb8#"), rules_version=1)
    pupil.game.replay("b1b7")
    assert pupil.verdicts("Ra8") == "solved"


@given(
    st.sampled_from(
        [
            "5k2/4p1p1/4P1P1/8/8/1B6/8/R3K2R w KQ - 0 1",
            "1r4k1/P4ppp/8/3pP3/8/1B3N2/5Q2/4RRK1 w - d6 0 1",
            "6bk/6pp/3N4/4N3/8/2B5/1Q6/K5RR w - - 0 1",
        ]
    ),
    st.lists(st.integers(0, 99), max_size=4),
)
def test_the_shortcut_to_a_mate_in_one_misses_none(fen, choices):
    board = chess.Board(fen)
    for choice in choices:
        if moves := [*board.legal_moves]:
            board.push(moves[choice % len(moves)])
    assert {*mates_in_one(board)} == {move for move in board.legal_moves if board.san(move).endswith("#")}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (chapter(KNIGHT, "{ Win a piece. } 1. h4 Ne2+ 2. Kh2 Nxc1", ChapterMode="gamebook"), "which side"),
        (chapter(KNIGHT, "{ Hold the draw. } 1. Kf1", Termination="draw in 20"), "against a computer"),
    ],
)
def test_a_chapter_whose_side_or_goal_would_be_a_guess_is_named(text, why):
    [problem] = read(text + MATE_IN_THREE).problems
    assert why in str(problem.why)
