"""The search's own move generator, held to python-chess."""

from random import Random

import chess
import pytest

from server.games.search.position import after, read_fen, read_uci, write_uci
from server.games.search.rules import rules_named

STARTS = [
    chess.STARTING_FEN,
    "r3k2r/1P4p1/8/2pP4/5p2/8/1p2P1P1/R3K2R w KQkq c6 0 1",
    "8/2p5/8/KP5r/5p1k/8/4P1P1/1R6 b - - 0 1",  # en passant would uncover a check
    "r3k2r/8/8/8/8/8/8/1R2K1R1 w KQkq - 0 1",  # White's rights are void
]


def follow(board, rules, chance, plies, legal_on):
    """Plays at random, with a liking for castling and en passant, and compares at each move."""
    position = read_fen(board.fen(en_passant="fen"), board.chess960)[0]
    for _ in range(plies):
        assert position.squares == "".join(str(board.piece_at(square) or ".") for square in chess.SQUARES)
        legal, ours = legal_on(board), rules_named(rules, position).legal_moves(position)
        assert sorted(write_uci(position, move, board.chess960) for move in ours) == sorted(map(str, legal)), board
        if not legal:
            return
        rare = [move for move in legal if board.is_castling(move) or board.is_en_passant(move)]
        board.push(move := chance.choice(rare if rare and chance.random() < 0.3 else legal))
        position = after(position, read_uci(position, move.uci()))


def in_chess(board):
    return list(board.legal_moves)


def in_a_mini_game(board):
    board.ep_square = None
    return [move for move in board.pseudo_legal_moves if move.promotion in (None, chess.QUEEN)]


@pytest.mark.parametrize("fen", STARTS)
def test_standard_chess(fen):
    for seed in range(15):
        follow(chess.Board(fen), "standard", Random(seed), 60, in_chess)


def test_chess960_with_room_to_castle():
    for seed in range(200):
        board = chess.Board.from_chess960_pos((chance := Random(seed)).randrange(960))
        for square in chess.SquareSet(board.occupied & ~board.kings & ~board.rooks):
            if chance.random() < 0.7:
                board.remove_piece_at(square)
        if board.is_valid():
            follow(board, "960", chance, 12, in_chess)


@pytest.mark.parametrize("rights", ["KQ", "HA", "B", "K", "-"])
def test_castling_rights_are_read_by_wing_or_by_file(rights):
    fen = f"4k3/8/8/8/8/8/8/RR2K2R w {rights} - 0 1"
    assert chess.SquareSet(read_fen(fen, True)[0].castling) == chess.Board(fen, chess960=True).clean_castling_rights()


def test_mini_games_with_any_number_of_kings():
    for seed in range(60):
        board, chance = chess.Board(None), Random(seed)
        for square in chance.sample(range(8, 56), 14):
            board.set_piece_at(square, chess.Piece.from_symbol(chance.choice("PPPNBRQKKpppnbrqkk")))
        follow(board, "all", chance, 40, in_a_mini_game)
