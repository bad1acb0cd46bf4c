"""Judging the goals that take one move. A move is right unless a fault is found, so every right answer counts."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import chess

from server.games.learn.exercise import Goal, after
from server.games.learn.frames import BoardShape, Frame, arrow, attacks_on, circles, double_step, frame, reach
from server.words import Words, tr

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


class Fault(NamedTuple):
    why: Words
    frames: Sequence[Frame]


def fault_of(goal: Goal, board: chess.Board, move: chess.Move) -> Fault | None:
    return _JUDGES[goal](board, move)


def clues(goal: Goal, board: chess.Board) -> list[BoardShape]:
    """What the task speaks of: the attack on a piece or the king, or Black's last move."""
    if goal in (Goal.ESCAPE, Goal.PROTECT):
        waiting = after(board, chess.Move.null())
        return [arrow(each, "bad") for each in waiting.generate_legal_captures() if _gain(waiting, each) > 0]
    if step := double_step(board):
        return [arrow(step, "bad")]
    return attacks_on(board, _king(board, chess.WHITE), chess.BLACK) if goal is Goal.LEAVE_CHECK else []


def _shown(why: Words, board: chess.Board, shapes: Iterable[BoardShape]) -> Fault:
    return Fault(why, [frame(board, shapes)])


def _answered(why: Words, board: chess.Board, replies: Sequence[chess.Move]) -> Fault:
    """Black's replies are pointed out, and the first is played."""
    arrows = [arrow(each, "bad") for each in replies]
    return Fault(why, [frame(board, arrows), frame(after(board, replies[0]), arrows[:1])])


def _king(board: chess.Board, colour: chess.Color) -> chess.Bitboard:
    return board.pieces_mask(chess.KING, colour)


def _taken(board: chess.Board, move: chess.Move) -> int:
    return WORTH.get(board.piece_type_at(move.to_square) or 0, 0)


def _gain(board: chess.Board, capture: chess.Move) -> int:
    """What it wins, once both sides have taken back on that square for as long as that pays."""
    moved = after(board, capture)
    replies = moved.generate_legal_captures(to_mask=chess.BB_SQUARES[capture.to_square])
    return _taken(board, capture) - max([0, *(_gain(moved, each) for each in replies)])


def _capture(board: chess.Board, move: chess.Move) -> Fault | None:
    if board.is_capture(move):
        return None
    return _shown(tr("That captures nothing."), after(board, move), circles(board.occupied_co[chess.BLACK], "hint"))


def _capture_most(board: chess.Board, move: chess.Move) -> Fault | None:
    best = max(board.generate_legal_captures(), key=lambda each: _taken(board, each))
    if not board.is_capture(move) or _taken(board, move) == _taken(board, best):
        return _capture(board, move)
    why = tr("The piece on {square} is worth more.", square=chess.square_name(best.to_square))
    return Fault(why, [frame(after(board, move)), frame(board, [arrow(move, "bad"), arrow(best, "hint")])])


def _capture_safely(board: chess.Board, move: chess.Move) -> Fault | None:
    return _capture(board, move) or _keep_safe(board, move)


def _keep_safe(board: chess.Board, move: chess.Move) -> Fault | None:
    moved = after(board, move)
    reply = max(moved.generate_legal_captures(), key=lambda each: _gain(moved, each), default=None)
    if reply is None or _gain(moved, reply) <= 0:
        return None
    if board.is_capture(move) and reply.to_square == move.to_square:
        why = tr("That piece was protected: Black takes back on {square}.")
    elif moved.is_attacked_by(chess.WHITE, reply.to_square):
        why = tr("Black captures on {square}. You can take back, but you lose more than you get.")
    else:
        why = tr("Black captures on {square}, and you cannot take back.")
    return _answered(why.filled(square=chess.square_name(reply.to_square)), moved, [reply])


def _check(board: chess.Board, move: chess.Move) -> Fault | None:
    if (moved := after(board, move)).is_check():
        return None
    missed = [*reach(after(moved, chess.Move.null()), move.to_square), *circles(_king(moved, chess.BLACK), "bad")]
    return _shown(tr("That is not check: nothing attacks the king."), moved, missed)


def leave_check(board: chess.Board, move: chess.Move) -> Fault | None:
    moved = after(board, move)
    attacks = attacks_on(moved, _king(moved, chess.WHITE), chess.BLACK)
    return _shown(tr("After that move your king is in check."), moved, attacks) if attacks else None


def _mate(board: chess.Board, move: chess.Move) -> Fault | None:
    moved = after(board, move)
    king, replies = _king(moved, chess.BLACK), [*moved.legal_moves]
    if moved.is_stalemate():
        why = tr("Stalemate! Black cannot move but is not in check, so it is only a draw.")
        return _shown(why, moved, _guarded(moved))
    if not (replies and moved.is_check()):
        return _check(board, move)
    if captures := [each for each in replies if chess.BB_SQUARES[each.to_square] & moved.checkers_mask()]:
        return _answered(tr("Black captures the piece that gives check."), moved, captures[:1])
    if escapes := [each for each in replies if chess.BB_SQUARES[each.from_square] & king]:
        why = tr("The king gets away to {square}.", square=chess.square_name(escapes[0].to_square))
        return _answered(why, moved, escapes)
    why = tr("Black puts a piece in the way, on {square}.", square=chess.square_name(replies[0].to_square))
    return _answered(why, moved, replies[:1])


def _guarded(board: chess.Board) -> list[BoardShape]:
    """The squares round Black's king, when it can go to none of them."""
    around = board.attacks_mask(chess.lsb(_king(board, chess.BLACK)))
    return circles(around & ~board.occupied_co[chess.BLACK], "bad")


def _stalemate(board: chess.Board, move: chess.Move) -> Fault | None:
    moved = after(board, move)
    if moved.is_check():
        attacks = attacks_on(moved, _king(moved, chess.BLACK), chess.WHITE)
        return _shown(tr("The king is in check, so that is not stalemate."), moved, attacks)
    if replies := [*moved.legal_moves]:
        why = tr("Black can still move, to {square}.", square=chess.square_name(replies[0].to_square))
        return _answered(why, moved, replies)
    return None


def _castle(board: chess.Board, move: chess.Move) -> Fault | None:
    if board.is_castling(move):
        return None
    why = tr("That is not castling. Move the king two squares towards a rook.")
    sides = [arrow(chess.Move(chess.E1, chess.G1 if rook == chess.H1 else chess.C1), "hint") for rook in _rooks(board)]
    return Fault(why, [frame(after(board, move), [arrow(move, "bad")]), frame(board, sides)])


def _rooks(board: chess.Board) -> Iterable[chess.Square]:
    return chess.scan_forward(board.castling_rights & chess.BB_RANK_1)


def _en_passant(board: chess.Board, move: chess.Move) -> Fault | None:
    if board.is_en_passant(move) or not (step := double_step(board)):
        return None
    why = tr("That is not en passant. Capture on the square that the black pawn has just passed.")
    passed = circles(chess.between(step.from_square, step.to_square), "hint")
    return Fault(why, [frame(after(board, move), [arrow(move, "bad")]), frame(board, passed)])


_JUDGES: dict[Goal, Callable[[chess.Board, chess.Move], Fault | None]] = {
    Goal.CAPTURE: _capture,
    Goal.CAPTURE_MOST: _capture_most,
    Goal.CAPTURE_SAFELY: _capture_safely,
    Goal.ESCAPE: _keep_safe,
    Goal.PROTECT: _keep_safe,
    Goal.CHECK: _check,
    Goal.LEAVE_CHECK: leave_check,
    Goal.MATE: _mate,
    Goal.CASTLE: _castle,
    Goal.EN_PASSANT: _en_passant,
    Goal.STALEMATE: _stalemate,
}
