"""Finding the one legal move that a spelling means on a board."""

import chess

from server.games.chess import explain
from server.games.chess.shortcuts import plainly_legal
from server.games.chess.spelling import Algebraic, BishopOrSquares, Castling, Spelling, read_spelling


def find_move(board: chess.Board, text: str, check: bool) -> chess.Move:
    """The move in python-chess's own form, so that all spellings of it are stored alike."""
    spelling = read_spelling(text)
    if isinstance(spelling, chess.Move) and plainly_legal(board, spelling, check):
        return spelling
    return find_spelled(board, spelling)


def can_reach(fen: str, letter: str, square: str) -> bool:
    """Whether the side to move has a legal move there, with a piece of that English letter."""
    piece, target = chess.Piece.from_symbol(letter).piece_type, chess.parse_square(square)
    return bool(_candidates(chess.Board(fen, chess960=True), Algebraic(piece, chess.BB_ALL, target, None)))


def find_spelled(board: chess.Board, spelling: Spelling) -> chess.Move:
    if isinstance(spelling, chess.Move):
        return _by_squares(board, spelling)
    if isinstance(spelling, Castling):
        return _castling(board, spelling.kingside)
    if isinstance(spelling, BishopOrSquares):
        return _bishop_or_squares(board, spelling)
    return _by_piece(board, spelling)


def _bishop_or_squares(board: chess.Board, spelling: BishopOrSquares) -> chess.Move:
    moves = _candidates(board, Algebraic(chess.BISHOP, chess.BB_ALL, spelling.squares.to_square, None))
    on_the_rank = [move for move in moves if chess.BB_SQUARES[move.from_square] & spelling.rank]
    return on_the_rank[0] if len(moves) > len(on_the_rank) == 1 else _by_squares(board, spelling.squares)


def _by_squares(board: chess.Board, move: chess.Move) -> chess.Move:
    is_king = board.kings & chess.BB_SQUARES[move.from_square]
    if is_king and (kingside := _castling_side(board, move)) is not None:
        return _castling(board, kingside)
    if not board.is_legal(move):
        raise explain.why_not_squares(board, move)
    return move


def _castling_side(board: chess.Board, move: chess.Move) -> bool | None:
    """True or False if the king goes onto its own rook, or leaps to where castling would put it."""
    source, target = move.from_square, move.to_square
    home = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    if move.promotion or not home & board.occupied_co[board.turn] & chess.BB_SQUARES[source]:
        return None
    if board.clean_castling_rights() & home & chess.BB_SQUARES[target]:
        return target > source
    leaps = chess.square_distance(source, target) > 1 and (board.chess960 or source in (chess.E1, chess.E8))
    if leaps and home & (chess.BB_FILE_C | chess.BB_FILE_G) & chess.BB_SQUARES[target]:
        return chess.square_file(target) == chess.FILE_G
    return None


def _castling(board: chess.Board, kingside: bool) -> chess.Move:
    for move in board.generate_castling_moves():
        if board.is_kingside_castling(move) == kingside:
            return move
    raise explain.why_not_castling(board, kingside)


def _by_piece(board: chess.Board, spelling: Algebraic) -> chess.Move:
    moves = _candidates(board, spelling)
    if spelling.or_b_pawn:
        moves = _candidates(board, spelling._replace(piece=chess.PAWN, sources=chess.BB_FILE_B)) or moves
    if len(moves) > 1:
        raise explain.which_piece(board, moves)
    if not moves:
        raise explain.why_not_piece(board, spelling)
    return moves[0]


def _candidates(board: chess.Board, spelling: Algebraic) -> list[chess.Move]:
    sources = spelling.sources & board.pieces_mask(spelling.piece, board.turn)
    # Without its own pieces, or a king could castle by naming its rook's square.
    target = chess.BB_SQUARES[spelling.target] & ~board.occupied_co[board.turn]
    return [move for move in board.generate_legal_moves(sources, target) if move.promotion == spelling.promotion]
