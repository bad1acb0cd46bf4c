import chess
import pytest

from server.games.chess.judgement import Evaluation, judge


def score(text, sign, best):
    number = sign * int(text.lstrip("#"))
    return Evaluation(None, number, best) if text[0] == "#" else Evaluation(number, None, best)


@pytest.mark.parametrize("sign", [1, -1], ids=["white", "black"])
@pytest.mark.parametrize(
    ("before", "after", "judgement"),
    [
        ("#1", "600", "blunder"),
        ("#1", "700", "blunder"),
        ("#1", "900", "mistake"),
        ("#3", "1000", "inaccuracy"),
        ("#1", "#-2", "blunder"),
        ("#1", "#5", None),
        ("-600", "#-1", "blunder"),
        ("-900", "#-1", "mistake"),
        ("-1500", "#-4", "inaccuracy"),
        ("#-5", "#-1", None),
        ("900", "#4", None),
        ("0", "-60", "inaccuracy"),
        ("1500", "1000", None),
    ],
)
def test_a_move_is_judged_from_its_movers_side(sign, before, after, judgement):
    board = chess.Board(f"4k3/p7/8/8/8/8/P7/4K3 {'w' if sign > 0 else 'b'} - - 0 1")
    move, best = ("a2a3", "a2a4") if sign > 0 else ("a7a6", "a7a5")
    [judged] = judge(board, [move], [score(before, sign, best), score(after, sign, None)])
    assert judged.judgement == judgement
