"""Which blunders make puzzles."""

import chess
import pytest

from server.games.puzzle.mistakes import Theme, Turn, is_upheld, propose, repeats, selection, turns_of
from server.games.puzzle.solving import Solving, Verdict

BACK_RANK = "6k1/5ppp/8/8/8/8/5PPP/RR4K1 w - - 0 1"
LOOSE_ROOK = "6k1/5pp1/7p/3r4/8/1B5P/5PP1/6K1 w - - 0 1"
LADDER = "7k/8/8/8/8/8/1R6/R5K1 w - - 0 1"
FORK = "r3k3/5ppp/8/3N4/8/8/5PPP/6K1 w - - 0 1"


def found(fen, played, **more):
    return [each for each in propose([Turn(fen, False, None, played, **more)]) if each.is_proved or is_upheld(each)]


@pytest.mark.parametrize(
    ("fen", "played", "theme", "key"),
    [
        (LOOSE_ROOK, "g1h2", Theme.FREE_PIECE, "b3d5"),
        (FORK, "h2h3", Theme.TWO_MOVES_AHEAD, "d5c7"),
        ("2r3k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w - - 0 1", "h2h3", Theme.MATE_IN_TWO, "d2d8"),
    ],
)
def test_the_one_good_move_is_the_solution(fen, played, theme, key):
    [mistake] = found(fen, played)
    assert (mistake.theme, mistake.solution[0]) == (theme, key)
    assert found(fen, key) == []


@pytest.mark.parametrize(
    ("fen", "played"),
    [
        pytest.param("6k1/5pp1/7p/3r4/8/1BN4P/5PP1/6K1 w - - 0 1", "g1h2", id="two pieces can take it"),
        pytest.param("1q4k1/4qpp1/7p/3r4/8/1B5P/5PP1/6K1 w - - 0 1", "g2g3", id="lost anyway"),
        pytest.param("6k1/5pp1/7p/3n4/8/1B5P/QQ3PP1/6K1 w - - 0 1", "g1h2", id="won anyway"),
        pytest.param("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2", "f1a6", id="many moves will do"),
        pytest.param(BACK_RANK, "b1b8", id="the other mate"),
        pytest.param(LADDER, "a1a7", id="as quick a mate"),
    ],
)
def test_no_puzzle_is_made_where(fen, played):
    assert found(fen, played) == []


def test_every_mate_in_one_solves_it():
    [mistake] = found(BACK_RANK, "h2h3")
    for move in ("a1a8", "b1b8"):
        assert Solving(mistake.puzzle()).play(chess.Move.from_uci(move)) is Verdict.SOLVED


def test_a_move_that_an_analysis_has_cleared_is_searched_only_for_a_mate_in_one():
    assert found(LOOSE_ROOK, "g1h2", is_cleared=True) == [] and found(BACK_RANK, "h2h3", is_cleared=True)


def test_a_piece_that_hangs_for_three_turns_is_one_puzzle():
    moves = ["g1h2", "g8h8", "h2g1", "h8h7", "g1h2"]
    first, *later = propose(turns_of(chess.Board(LOOSE_ROOK), moves, 0, frozenset()))
    assert len(later) == 2 and all(repeats(each, [first]) for each in later)


def test_a_pack_has_each_position_once_and_something_of_everyones_with_the_simplest_first():
    [mate], [rook], [fork] = found(BACK_RANK, "h2h3"), found(LOOSE_ROOK, "g1h2"), found(FORK, "h2h3")
    assert selection([[fork, rook], [mate, rook]], 50) == [mate, rook, fork]
    assert selection([[mate, rook], [fork]], 2) == [mate, fork]
