"""What a page is shown of a position is held to python-chess."""

from random import Random

import chess
import pytest

from server.games.chess.rules import CaptureBoard
from server.games.chess.shortcuts import in_check, push
from server.games.chess.showing import frozen, san_and_legal

BOARDS = [
    chess.Board(),
    chess.Board("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"),
    chess.Board("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"),  # en passant would uncover the king
    chess.Board("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"),
    chess.Board("6k1/5ppp/8/8/Q1Q5/8/Q7/K7 w - - 0 1"),
    chess.Board("1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w KQkq - 0 1", chess960=True),
    CaptureBoard("r3k2r/1P1q4/8/1B6/4Q3/8/4p3/R3K2R w KQkq - 0 1"),
]


@pytest.mark.parametrize("first", BOARDS, ids=range(len(BOARDS)))
def test_every_move_has_its_san_and_the_legal_moves_after_it(first):
    for seed in range(2):
        board, played, chance = first.copy(), first.copy(), Random(seed)
        while len(board.move_stack) < 40 and (moves := list(board.legal_moves)):
            for move in moves:
                expected = board.san_and_push(move), sorted(each.uci() for each in board.legal_moves)
                san, legal = san_and_legal(frozen(played), move, in_check(board))
                assert (san, sorted(legal)) == expected, board.fen()
                board.pop()
            board.push(move := chance.choice(moves))
            push(played, move)
