"""What is asked and done at every move, in fewer steps than python-chess takes. Anything rare goes to python-chess.

The two `plainly` functions give only a sure yes, and leave castling, promotion and en passant in doubt.
"""

import chess
from chess import BB_BACKRANKS, BB_KING_ATTACKS, BB_KNIGHT_ATTACKS, BB_PAWN_ATTACKS, BB_SQUARES, SQUARES

_NEAR = [BB_KING_ATTACKS[at] | BB_KNIGHT_ATTACKS[at] for at in SQUARES]
_STRAIGHTS_THROUGH = [chess.BB_RANK_ATTACKS[at][0] | chess.BB_FILE_ATTACKS[at][0] for at in SQUARES]
_DIAGONALS_THROUGH = [chess.BB_DIAG_ATTACKS[at][0] for at in SQUARES]
_LINES_THROUGH = [_STRAIGHTS_THROUGH[at] | _DIAGONALS_THROUGH[at] for at in SQUARES]
_OFF_THE_LINES_THROUGH = [chess.BB_ALL & ~lines for lines in _LINES_THROUGH]
_BETWEEN = [[chess.between(one, other) for other in SQUARES] for one in SQUARES]
_DOUBLE_STEP_RANKS = (chess.BB_RANK_5, chess.BB_RANK_4)  # by chess.Color
_BEFORE_PROMOTION = (chess.BB_RANK_2, chess.BB_RANK_7)
# All games share these, where each would otherwise keep its own.
SPELLINGS = [[source + target for target in chess.SQUARE_NAMES] for source in chess.SQUARE_NAMES]


def in_check(board: chess.Board) -> bool:
    turn = board.turn
    king = (board.kings & board.occupied_co[turn]).bit_length() - 1  # -1 once it is captured
    return king >= 0 and _is_attacked(board, king, board.occupied_co[not turn], board.occupied)


def _is_attacked(board: chess.Board, at: chess.Square, foes: chess.Bitboard, occupied: chess.Bitboard) -> bool:
    """`foes` are pieces of the side that is not to move."""
    if (near := foes & _NEAR[at]) and near & (
        BB_KNIGHT_ATTACKS[at] & board.knights
        | BB_PAWN_ATTACKS[board.turn][at] & board.pawns
        | BB_KING_ATTACKS[at] & board.kings
    ):
        return True
    far = foes & (
        _LINES_THROUGH[at] & board.queens
        | _STRAIGHTS_THROUGH[at] & board.rooks
        | _DIAGONALS_THROUGH[at] & board.bishops
    )
    while far:
        foe = far.bit_length() - 1
        if not _BETWEEN[at][foe] & occupied:
            return True
        far ^= BB_SQUARES[foe]
    return False


def plainly_legal(board: chess.Board, move: chess.Move, check: bool) -> bool:
    """`check` is whether the side to move may be in check: True is always safe, and a little slower."""
    own, start, end = board.occupied_co[board.turn], move.from_square, move.to_square
    source, target, occupied = BB_SQUARES[start], BB_SQUARES[end], board.occupied
    if move.promotion or target & own or not source & own:
        return False
    if source & board.pawns:
        if target & occupied:
            reaches = BB_PAWN_ATTACKS[board.turn][start] & target
        elif (ahead := end - start if board.turn else start - end) == 16:
            reaches = target & _DOUBLE_STEP_RANKS[board.turn] and not _BETWEEN[start][end] & occupied
        else:
            reaches = ahead == 8
        reaches = reaches and not target & BB_BACKRANKS
    elif source & board.knights:
        reaches = BB_KNIGHT_ATTACKS[start] & target
    elif source & board.kings:
        return BB_KING_ATTACKS[start] & target != 0 and not _is_attacked(board, end, occupied ^ own, occupied ^ source)
    else:
        lines = _DIAGONALS_THROUGH if source & board.bishops else _STRAIGHTS_THROUGH if source & board.rooks else None
        reaches = (lines or _LINES_THROUGH)[start] & target and not _BETWEEN[start][end] & occupied
    if not reaches:
        return False
    king = (board.kings & own).bit_length() - 1
    if not (check or source & _LINES_THROUGH[king]):  # so it cannot be pinned
        return True
    after = occupied ^ source | target
    return not _is_attacked(board, king, after ^ own ^ source ^ target, after)


def plainly_has_a_move(board: chess.Board, check: bool) -> bool:
    """A step by a pawn that cannot be pinned, or else by the king."""
    own, occupied = board.occupied_co[board.turn], board.occupied
    king = (board.kings & own).bit_length() - 1
    if not check:
        pawns = board.pawns & own & _OFF_THE_LINES_THROUGH[king]
        ahead = pawns << 8 if board.turn else pawns >> 8
        if ahead & occupied != ahead:
            return True
    for square in chess.scan_reversed(BB_KING_ATTACKS[king] & ~own):
        if not _is_attacked(board, square, occupied ^ own, occupied ^ BB_SQUARES[king]):
            return True
    return False


def legal_spellings(board: chess.Board, check: bool) -> list[str]:
    """Every legal move in UCI, in no order."""
    if check or type(board) is not chess.Board:
        return [move.uci() for move in board.generate_legal_moves()]
    turn, occupied, pawns = board.turn, board.occupied, board.pawns
    own, foes = board.occupied_co[turn], board.occupied_co[not turn]
    king = (board.kings & own).bit_length() - 1
    rare = own & (_pinned(board, king, foes) | pawns & (_BEFORE_PROMOTION[turn] if board.ep_square is None else own))
    moves = [move.uci() for move in board.generate_legal_moves(rare)] if rare else []
    if any(not _BETWEEN[king][rook] & occupied for rook in chess.scan_reversed(board.castling_rights & own)):
        moves += [move.uci() for move in board.generate_castling_moves()]
    for square in chess.scan_reversed(BB_KING_ATTACKS[king] & ~own):
        if not _is_attacked(board, square, foes, occupied):
            moves.append(SPELLINGS[king][square])
    pieces, empty = own ^ rare ^ BB_SQUARES[king], ~occupied
    while pieces:
        pieces ^= (source := BB_SQUARES[start := pieces.bit_length() - 1])
        if source & pawns:
            ahead = (source << 8 if turn else source >> 8) & empty
            ahead |= (ahead << 8 if turn else ahead >> 8) & empty & _DOUBLE_STEP_RANKS[turn]
            targets = ahead | BB_PAWN_ATTACKS[turn][start] & foes
        else:
            targets = board.attacks_mask(start) & ~own
        spellings = SPELLINGS[start]
        while targets:
            targets ^= BB_SQUARES[end := targets.bit_length() - 1]
            moves.append(spellings[end])
    return moves


def _pinned(board: chess.Board, king: chess.Square, foes: chess.Bitboard) -> chess.Bitboard:
    """The pieces of either side that stand alone between the king and a foe on its line."""
    straight, diagonal = board.rooks | board.queens, board.bishops | board.queens
    pinned = 0
    for foe in chess.scan_reversed(foes & (_STRAIGHTS_THROUGH[king] & straight | _DIAGONALS_THROUGH[king] & diagonal)):
        if (between := _BETWEEN[king][foe] & board.occupied).bit_count() == 1:
            pinned |= between
    return pinned


def san_and_push(board: chess.Board, move: chess.Move) -> str:
    """As `push`, and the move in SAN."""
    start, end, turn = move.from_square, move.to_square, board.turn
    kind, takes = board.piece_type_at(start) or 0, "x" if BB_SQUARES[end] & board.occupied else ""
    if kind == chess.PAWN:
        letter, is_plain = chess.FILE_NAMES[start % 8] if takes else "", not move.promotion and end != board.ep_square
    else:
        rivals = board.pieces_mask(kind, turn) ^ BB_SQUARES[start]
        letter, is_plain = " PNBRQK"[kind], not (rivals and rivals & board.attackers_mask(turn, end))
    if not is_plain or type(board) is not chess.Board or (kind == chess.KING and board.castling_rights):
        san = board.san_and_push(move)
        board.clear_stack()
        return san
    push(board, move)
    mark = ("#" if board.is_checkmate() else "+") if in_check(board) else ""
    return f"{letter}{takes}{chess.SQUARE_NAMES[end]}{mark}"


def push(board: chess.Board, move: chess.Move) -> None:
    """Play a legal move, never a null one, on a board whose move stack nobody needs.

    Most of `Board.push` goes into being able to take the move back.
    """
    start, end = move.from_square, move.to_square
    source, target = BB_SQUARES[start], BB_SQUARES[end]
    both, turn = source | target, board.turn
    if move.promotion or end == board.ep_square or (board.castling_rights and both & board.kings):
        board.push(move)
        board.clear_stack()
        return
    if target & board.occupied:
        board.remove_piece_at(end)
        board.halfmove_clock = 0
    else:
        board.halfmove_clock += 1
    board.ep_square = None
    if source & board.pawns:
        board.pawns ^= both
        board.halfmove_clock = 0
        if abs(end - start) == 16:
            passed = (start + end) // 2
            if BB_PAWN_ATTACKS[turn][passed] & board.pawns & board.occupied_co[not turn]:
                board.ep_square = passed
    elif source & board.knights:
        board.knights ^= both
    elif source & board.bishops:
        board.bishops ^= both
    elif source & board.rooks:
        board.rooks ^= both
    elif source & board.queens:
        board.queens ^= both
    else:
        board.kings ^= both
    board.occupied ^= both
    board.occupied_co[turn] ^= both
    board.castling_rights ^= board.castling_rights & both
    board.turn = not turn
    if not turn:
        board.fullmove_number += 1
