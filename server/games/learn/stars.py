"""The shortest way to all the stars, by a breadth-first search on bitboards."""

from collections import deque
from collections.abc import Iterator

import chess

from server.games.learn.exercise import stars_on

_PROMOTIONS = (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)

_Pieces = frozenset[tuple[chess.Square, chess.PieceType]]


def shortest_way(board: chess.Board, *, may_promote: bool) -> list[chess.Move] | None:
    """None if a star is out of reach for good."""
    own = chess.scan_forward(board.occupied_co[chess.WHITE])
    start = frozenset((square, board.piece_type_at(square) or chess.PAWN) for square in own), stars_on(board)
    seen, waiting = {start}, deque([(start, list[chess.Move]())])
    while waiting:
        (pieces, stars), way = waiting.popleft()
        if not stars:
            return way
        for kind, source, target, promotion in _moves(pieces, stars):
            state = pieces - {(source, kind)} | {(target, promotion or kind)}, stars & ~chess.BB_SQUARES[target]
            if state not in seen and (may_promote or not promotion):
                seen.add(state)
                waiting.append((state, [*way, chess.Move(source, target, promotion)]))
    return None


def _moves(
    pieces: _Pieces, stars: chess.Bitboard
) -> Iterator[tuple[chess.PieceType, chess.Square, chess.Square, chess.PieceType | None]]:
    own = sum(chess.BB_SQUARES[square] for square, _ in pieces)
    for source, kind in sorted(pieces):
        for target in chess.scan_forward(_reach(kind, source, own | stars) & ~own):
            for promotion in _PROMOTIONS if kind == chess.PAWN and target >= chess.A8 else (None,):
                yield kind, source, target, promotion


def _reach(kind: chess.PieceType, at: chess.Square, occupied: chess.Bitboard) -> chess.Bitboard:
    if kind == chess.PAWN:
        step = chess.BB_SQUARES[at] << 8 & ~occupied
        return step | (step & chess.BB_RANK_3) << 8 & ~occupied | chess.BB_PAWN_ATTACKS[chess.WHITE][at] & occupied
    if kind in (chess.KNIGHT, chess.KING):
        return (chess.BB_KNIGHT_ATTACKS if kind == chess.KNIGHT else chess.BB_KING_ATTACKS)[at]
    reach = chess.BB_EMPTY if kind == chess.ROOK else chess.BB_DIAG_ATTACKS[at][chess.BB_DIAG_MASKS[at] & occupied]
    if kind != chess.BISHOP:
        reach |= chess.BB_RANK_ATTACKS[at][chess.BB_RANK_MASKS[at] & occupied]
        reach |= chess.BB_FILE_ATTACKS[at][chess.BB_FILE_MASKS[at] & occupied]
    return reach
