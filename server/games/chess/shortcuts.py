"""Quick yeses for the three questions asked at every move. Anything in doubt goes to python-chess.

They rest on one fact: from afar, only a bishop, rook or queen on a line through a king can attack it or pin a
piece to it. `plainly_legal` and `plainly_has_a_move` hold only for a side that is not in check.
"""

import chess

_NEAR = [chess.BB_KING_ATTACKS[at] | chess.BB_KNIGHT_ATTACKS[at] for at in chess.SQUARES]
_STRAIGHTS_THROUGH = [chess.BB_RANK_ATTACKS[at][0] | chess.BB_FILE_ATTACKS[at][0] for at in chess.SQUARES]
_DIAGONALS_THROUGH = [chess.BB_DIAG_ATTACKS[at][0] for at in chess.SQUARES]
_OFF_THE_LINES_THROUGH = [chess.BB_ALL & ~(_STRAIGHTS_THROUGH[at] | _DIAGONALS_THROUGH[at]) for at in chess.SQUARES]
_DOUBLE_STEP_RANKS = (chess.BB_RANK_5, chess.BB_RANK_4)  # by chess.Color


def plainly_safe(board: chess.Board, king: chess.Square) -> bool:
    foes = board.occupied_co[not board.turn]
    straight, diagonal = foes & _STRAIGHTS_THROUGH[king], foes & _DIAGONALS_THROUGH[king]
    return not (
        foes & _NEAR[king]
        or (straight and straight & (board.rooks | board.queens))
        or (diagonal and diagonal & (board.bishops | board.queens))
    )


def plainly_legal(board: chess.Board, move: chess.Move) -> bool:
    own = board.occupied_co[board.turn]
    source, target = chess.BB_SQUARES[move.from_square], chess.BB_SQUARES[move.to_square]
    if move.promotion or target & own or not source & own:
        return False
    king = (board.kings & own).bit_length() - 1
    if king == move.from_square:
        return bool(chess.BB_KING_ATTACKS[king] & target) and not board.attackers_mask(not board.turn, move.to_square)
    if (line := chess.BB_RAYS[king][move.from_square]) and line & (board.bishops | board.rooks | board.queens) & ~own:
        return False
    if not source & board.pawns:
        return bool(board.attacks_mask(move.from_square) & target)
    if target & board.occupied:
        return bool(chess.BB_PAWN_ATTACKS[board.turn][move.from_square] & target & ~chess.BB_BACKRANKS)
    one, two = (source << 8, source << 16) if board.turn == chess.WHITE else (source >> 8, source >> 16)
    if target == two:
        return bool(target & _DOUBLE_STEP_RANKS[board.turn]) and not one & board.occupied
    return target == one and not target & chess.BB_BACKRANKS


def plainly_has_a_move(board: chess.Board) -> bool:
    own = board.occupied_co[board.turn]
    pawns = board.pawns & own & _OFF_THE_LINES_THROUGH[(board.kings & own).bit_length() - 1]
    ahead = pawns << 8 if board.turn == chess.WHITE else pawns >> 8
    return ahead & board.occupied != ahead
