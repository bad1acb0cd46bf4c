"""Pictures of the board that a page shows one after another: an example, an answer, or why a move will not do."""

from collections.abc import Iterable, Sequence
from typing import Literal

import chess
from msgspec import Struct, field

from server.games.learn.exercise import after, stars_on

Look = Literal["good", "bad", "hint"]


class BoardShape(Struct, frozen=True):
    """An arrow, or a circle if it ends where it begins."""

    source: str = field(name="from")
    to: str
    look: Look


class Frame(Struct, frozen=True):
    fen: str
    stars: Sequence[str]
    last_move: str | None
    checked: Sequence[str]  # the squares of kings in check
    shapes: Sequence[BoardShape]


def names_of(squares: chess.Bitboard) -> list[str]:
    return sorted(map(chess.square_name, chess.scan_forward(squares)))


def frame(board: chess.Board, shapes: Iterable[BoardShape] = ()) -> Frame:
    stars, pieces = stars_on(board), board.copy(stack=False)
    for square in chess.scan_forward(stars):
        pieces.remove_piece_at(square)
    kings = chess.scan_forward(pieces.kings)
    checked = [chess.square_name(each) for each in kings if pieces.is_attacked_by(not pieces.color_at(each), each)]
    last_move = board.peek() if board.move_stack else double_step(board)
    return Frame(pieces.fen(), names_of(stars), last_move.uci() if last_move else None, checked, [*shapes])


def double_step(board: chess.Board) -> chess.Move | None:
    """Black's last move, where the position tells that it was one."""
    return chess.Move(board.ep_square + 8, board.ep_square - 8) if board.ep_square else None


def arrow(move: chess.Move, look: Look) -> BoardShape:
    return BoardShape(chess.square_name(move.from_square), chess.square_name(move.to_square), look)


def circles(squares: chess.Bitboard, look: Look) -> list[BoardShape]:
    return [BoardShape(name, name, look) for name in names_of(squares)]


def attacks_on(board: chess.Board, squares: chess.Bitboard, by: chess.Color) -> list[BoardShape]:
    return [
        arrow(chess.Move(source, target), "bad")
        for target in chess.scan_forward(squares)
        for source in board.attackers(by, target)
    ]


def reach(board: chess.Board, source: chess.Square) -> list[BoardShape]:
    """Where a piece can go: one arrow for each direction, as far as it gets."""
    targets = {move.to_square for move in board.generate_legal_moves(chess.BB_SQUARES[source])}
    on_the_way = {square for target in targets for square in chess.scan_forward(chess.between(source, target))}
    return [arrow(chess.Move(source, target), "good") for target in sorted(targets - on_the_way)]


def played_out(board: chess.Board, moves: Iterable[chess.Move]) -> list[Frame]:
    """Each move is first an arrow, and then made."""
    frames = []
    for move in moves:
        frames.append(frame(board, [arrow(move, "good" if board.turn else "bad")]))
        board = after(board, move)
    return [*frames, frame(board)]
