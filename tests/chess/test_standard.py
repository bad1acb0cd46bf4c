import chess
import pytest

from server.games.refusal import Refusal
from tests.support.boards import Table, text_of

THERE_AND_BACK = "Nf3 Nf6 Ng1 Ng8 "


@pytest.mark.parametrize("rules", ["standard", "960"])
@pytest.mark.parametrize(
    ("fen", "moves", "result"),
    [
        (chess.STARTING_FEN, "f3 e5 g4 Qh4#", "0-1 Black wins by checkmate"),
        ("k7/2K5/8/8/8/8/8/1Q6 w - - 0 1", "Qb6", "1/2-1/2 Draw by stalemate"),
        ("k7/8/8/8/8/8/1r6/KN6 w - - 0 1", "Kxb2", "1/2-1/2 Draw by insufficient material"),
        ("k7/7P/8/8/8/8/8/K7 w - - 0 1", "h8=B", "1/2-1/2 Draw by insufficient material"),
        (chess.STARTING_FEN, THERE_AND_BACK * 4, "1/2-1/2 Draw by fivefold repetition"),
        ("k7/8/8/8/8/8/8/KR6 w - - 148 90", "Rb2 Ka7", "1/2-1/2 Draw by the 75-move rule"),
        ("k7/2K5/8/8/8/8/8/1R6 w - - 149 90", "Ra1", "1-0 White wins by checkmate"),
    ],
)
def test_endings_come_with_the_last_move_and_not_before(rules, fen, moves, result):
    table = Table(rules, fen)
    for move in moves.split():
        assert table.outcome is None
        table.play(move)
    assert str(table.game.result) == str(table.replayed().result) == result


def test_a_pinned_pawn_is_no_escape_from_stalemate():
    table = Table("standard", "k7/1pK5/8/1N6/8/8/8/5B2 w - - 0 1")
    table.play("Bg2")
    assert str(table.game.result) == "1/2-1/2 Draw by stalemate"


def test_a_position_that_is_already_mate_starts_finished():
    assert Table("standard", "k7/2K5/8/8/8/8/8/R7 b - - 0 1").outcome == "1-0"


@pytest.mark.parametrize(
    ("fen", "early", "last", "reason"),
    [
        (None, THERE_AND_BACK + "Nf3 Nf6 Ng1", "Ng8", "threefold"),
        ("k7/8/8/8/8/8/8/KR6 w - - 98 90", "Rb2", "Ka7", "50-move"),
        # The first time round White could still castle, so that position was another.
        ("k7/8/8/8/8/8/8/4K2R w K - 0 1", "Rh2 Kb8 Rh1 Ka8 " * 2, "Rh2", "threefold"),
    ],
)
def test_a_draw_is_claimed_once_it_stands_on_the_board(fen, early, last, reason):
    table = Table("standard", fen)
    table.play(early)
    assert table.refusal("", "draw").code == "not-allowed"
    table.play(last)
    assert table.outcome is None
    table.run("draw")
    assert reason in table.game.result.reason
    assert table.replayed().result == table.game.result


def test_960_starts_from_shuffled_positions():
    numbers = {chess.Board(Table("960", seed=seed).fen, chess960=True).chess960_pos() for seed in range(20)}
    assert None not in numbers
    assert len(numbers) > 15


@pytest.mark.parametrize(
    ("rank", "move", "after"),
    [
        ("RK5R", "O-O", "R4RK1"),
        ("RK5R", "b1g1", "R4RK1"),
        ("RK5R", "b1h1", "R4RK1"),
        ("RK5R", "O-O-O", "2KR3R"),
        ("RK5R", "b1a1", "2KR3R"),
        ("RK5R", "b1c1", "R1K4R"),  # one step is a king's move, though castling ends there too
        ("R5KR", "O-O", "R4RK1"),  # the king stays
        ("R4KR1", "f1g1", "R4RK1"),  # they swap
    ],
)
def test_960_castling(rank, move, after):
    table = Table("960", f"4k3/8/8/8/8/8/8/{rank} w KQ - 0 1")
    table.play(move)
    assert table.fen.startswith(f"4k3/8/8/8/8/8/8/{after} b")
    assert text_of(table.replayed().board()) == text_of(table.game.board())


def test_the_history_of_a_game_that_black_begins():
    table = Table("standard", "k7/8/8/8/8/8/8/KR6 b - - 0 12")
    table.play("Ka7 Rb2 Ka6 Ra2")
    assert text_of(table.game.history()).splitlines() == ["12... Ka7", "13. Rb2 Ka6", "14. Ra2+"]


@pytest.mark.parametrize("rules", ["capture", "standard", "960"])
@pytest.mark.parametrize(
    ("fen", "why"),
    [
        ("nonsense", 'fault is in "nonsense"'),
        ("k7/8/8/8/8/8/8/K7 x - - 0 1", 'fault is in "x"'),
        ("k7/8/8/8/8/8/8/K7 w - - -1 1", 'fault is in "-1"'),
        ("k7/8/8/8/8/8/8/K7 w - - 0 " + "9" * 5000, 'fault is in "999'),
        ("8/8/8/8/8/8/8/8 w - - 0 1", "empty"),
        ("8/8/8/8/8/8/8/K7 w - - 0 1", "needs a king"),
        ("k6k/8/8/8/8/8/8/K7 w - - 0 1", "more than one king"),
        ("k6P/8/8/8/8/8/8/K7 w - - 0 1", "pawn"),
        ("k7/8/8/8/8/8/8/K7 w K - 0 1", "castling"),
        ("k7/8/8/8/8/8/8/K7 w - e6 0 1", "en passant"),
        ("8/8/8/8/8/8/k7/K7 w - - 0 1", "check"),
    ],
    ids=lambda value: value[:40],
)
def test_an_impossible_fen_is_refused_with_its_cause(rules, fen, why):
    with pytest.raises(Refusal, match=why) as refused:
        Table(rules, fen)
    assert refused.value.code == "bad-argument"


def test_only_the_capture_rules_start_with_a_king_to_take():
    fen = "k7/8/8/8/8/8/8/R6K w - - 0 1"
    assert "a1a8" in Table("capture", fen).legal
    with pytest.raises(Refusal, match="in check"):
        Table("standard", fen)
