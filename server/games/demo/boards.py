"""The positions that a teacher's board takes, which is any, and the moves in them."""

import chess

from server.games.chess.moves import find_spelled
from server.games.chess.rules import RuleSet
from server.games.chess.setup import read_fen
from server.games.chess.spelling import read_spelling
from server.games.chess.tree import PASS
from server.games.chess.variants import CHESS_VARIANTS
from server.games.mini.rules import MiniBoard
from server.games.mini.rules import find_move as find_mini_move
from server.games.mini.setup import VARIANTS as MINI_VARIANTS
from server.games.refusal import Refusal

VARIANTS = {**CHESS_VARIANTS, **MINI_VARIANTS}


def any_position(text: str, rules: str = RuleSet.STANDARD.value) -> tuple[str, str]:
    """Its rules and its FEN, less any right to castle or take en passant that it rules out."""
    board = read_fen(VARIANTS[rules].new_board, " ".join(text.strip("\"'").split()))
    if rules == RuleSet.STANDARD and _is_960(board):
        return any_position(text, RuleSet.CHESS960.value)
    board.castling_rights = board.clean_castling_rights()
    if board.status() & chess.Status.INVALID_EP_SQUARE:
        board.ep_square = None
    return rules, board.fen()


def _is_960(board: chess.Board) -> bool:
    """Editors leave KQkq standing whatever the position, so only a start of Chess960 is taken for one."""
    return board.chess960_pos() not in (None, 518) and board.castling_rights != board.clean_castling_rights()


def push(board: chess.Board, move: str) -> None:
    if move == PASS:
        chess.Board.push(board, chess.Move.null())  # a mini-game's own would look for its goal
    else:
        board.push(chess.Move.from_uci(move))
    board.clear_stack()


def find_move(board: chess.Board, text: str) -> chess.Move:
    if isinstance(board, MiniBoard):
        return find_mini_move(board, text, check=False)
    return find_spelled(board, read_spelling(text))


def out_of_turn(board: chess.Board) -> chess.Board | None:
    """With the other side to move, if a king is missing. Such a position shows how pieces move, and nobody waits."""
    if type(board) is not chess.Board or all(board.kings & side for side in board.occupied_co):
        return None
    push(other := board.copy(stack=False), PASS)
    return other


def to_answer(board: chess.Board) -> chess.Board:
    """A side with no pieces is passed over."""
    return board if board.occupied_co[board.turn] else out_of_turn(board) or board


def find_either_sides(board: chess.Board, text: str) -> tuple[bool, chess.Move]:
    """Whether the side to move must pass first, and the move."""
    try:
        return False, find_move(board, text)
    except Refusal as refusal:
        if (other := out_of_turn(board)) is None:
            raise
        try:
            return True, find_move(other, text)
        except Refusal as second:
            raise (refusal if board.occupied_co[board.turn] else second) from None


def legal_in(board: chess.Board | None) -> list[str]:
    return [move.uci() for move in board.generate_legal_moves()] if board else []
