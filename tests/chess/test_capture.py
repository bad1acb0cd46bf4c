"""The capture rules and the scores. In the pictures Black is in upper case."""

import pytest

from tests.support.boards import FIRST_BOARD, Table, drawn, fields_of, text_of

PINNED = """
    K...R...
    ........
    ........
    ........
    ........
    ........
    ....n..p
    ....k...
"""
CHECKED = PINNED.replace("n", ".")
CASTLES = """
    ....K...
    ........
    ........
    ........
    ........
    ........
    ........
    r...k..r
"""
CORNERED = """
    K.......
    ..k.....
    ........
    ........
    ........
    ........
    ........
    .r......
"""
SCORED = """
    .KR.....
    P.PB....
    .P..Q...
    ........
    .....nq.
    .....p.p
    .....pp.
    ....rk..
"""


def test_the_first_board_and_its_scores():
    game = Table().game
    assert fields_of(game.board())["board"] == FIRST_BOARD
    assert {"white: 38", "black: 38", "turn: white"} <= set(text_of(game.status()).splitlines())


def test_a_check_may_be_ignored_and_taking_the_king_wins():
    table = Table(fen=drawn(CHECKED))
    assert "White's king is attacked" in text_of(table.game.board())
    assert "White's king is attacked" in text_of(table.play("h3").views)
    table.play("Rxe1")
    assert table.outcome == "0-1"
    assert table.legal == []
    assert table.replayed().result == table.game.result


def test_a_pinned_piece_may_move():
    assert "White's king is attacked" in text_of(Table(fen=drawn(PINNED)).play("Nc3").views)
    assert "pinned" in str(Table("standard", drawn(PINNED)).refusal("Nc3"))


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        (drawn(CHECKED), "Ke2"),
        ("k3r3/8/8/8/8/8/4K3/8 w - - 0 1", "Ke1"),  # into its own shadow
        ("k3r3/8/8/8/8/8/4p3/3K4 w - - 0 1", "Kxe2"),  # a guarded piece
        ("8/8/8/8/8/4k3/8/4K3 w - - 0 1", "e1e2"),  # next to the other king
        ("k7/8/8/8/8/4p3/8/4K3 w - - 0 1", "e1d2"),
    ],
)
def test_a_king_may_not_step_onto_an_attacked_square(fen, move):
    refusal = Table(fen=fen).refusal(move)
    assert refusal.code == "illegal-move"
    assert "The king may not step onto" in str(refusal)


def test_checkmate_ends_nothing_until_the_king_is_taken():
    table = Table()
    table.play("f3 e5 g4 Qh4 a3")
    assert table.outcome is None
    table.play("Qxe1")
    assert table.outcome == "0-1"


@pytest.mark.parametrize(
    ("fen", "move", "outcome"),
    [(drawn(CORNERED), "Ra1", "1-0"), ("k7/2K5/8/8/8/8/8/1Q6 w - - 0 1", "Qb6", "1/2-1/2")],
)
def test_a_side_with_no_move_loses_if_attacked_and_otherwise_draws(fen, move, outcome):
    table = Table(fen=fen)
    table.play(move)
    assert table.outcome == outcome


@pytest.mark.parametrize(("file", "why"), [(4, "while it is attacked"), (5, "cross or land"), (6, "or land")])
def test_castling_keeps_its_usual_limits(file, why):
    rows = CASTLES.split()
    rows[3] = ("." * file + "R").ljust(8, ".")
    table = Table(fen=drawn(" ".join(rows), castling="KQ"))
    assert why in str(table.refusal("O-O"))
    assert ("e1c1" in table.legal) == (file != 4)


def test_castling_en_passant_and_promotion_work_as_usual():
    table = Table()
    assert "en passant" in text_of(table.play("e4 a6 e5 d5 exd6").views)
    table.play("a5 dxc7 a4 cxb8=N a3 Nf3 h6 Be2 h5 O-O")
    assert table.fen == "rNbqkbnr/1p2ppp1/8/7p/8/p4N2/PPPPBPPP/RNBQ1RK1 b kq - 1 8"


def test_a_pawn_can_take_the_king_as_it_promotes():
    table = Table(fen="4k3/3P4/8/8/8/8/8/K7 w - - 0 1")
    table.play("dxe8=Q")
    assert table.outcome == "1-0"


def test_neither_repetition_nor_bare_kings_nor_75_moves_end_the_game():
    table = Table(fen="k7/8/8/8/8/8/8/K7 w - - 149 90")
    table.play("Kb1 Kb8 Ka1 Ka8 " * 5)
    assert table.outcome is None
    assert table.refusal("", "draw").code == "not-allowed"


@pytest.mark.parametrize(
    ("fen", "white", "black", "outcome"),
    [
        (drawn(SCORED), "19.5", "20", "0-1"),
        ("k7/8/8/8/P7/P7/P6P/K7 w - - 0 1", "2.5", "0", "1-0"),  # three on a file
        ("k7/p7/8/8/8/8/P7/K7 w - - 0 1", "1", "1", "1/2-1/2"),  # the other side's pawn halves nothing
        ("knn5/8/8/8/8/8/8/KR6 w - - 0 1", "5", "5", "1/2-1/2"),
        ("kb6/8/8/8/8/8/8/KN6 w - - 0 1", "2.5", "3", "0-1"),
    ],
)
def test_end_gives_the_game_to_the_higher_score(fen, white, black, outcome):
    table = Table(fen=fen)
    assert {f"white: {white}", f"black: {black}"} <= set(text_of(table.game.status()).splitlines())
    table.steps.append(table.game.end().step)
    assert table.outcome == table.replayed().result.outcome == outcome
