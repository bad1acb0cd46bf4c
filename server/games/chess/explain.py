"""Why a move is refused, in words that help a beginner."""

import chess
from chess import piece_name, square_name

from server.games.chess.endings import NAME_OF_COLOUR
from server.games.chess.spelling import Algebraic
from server.games.refusal import Code, Refusal

_HOW_IT_MOVES = {
    chess.PAWN: "a pawn moves one square forward, or two from where it starts, and captures one square diagonally",
    chess.KNIGHT: "a knight moves two squares one way and one square sideways",
    chess.BISHOP: "a bishop moves along diagonals",
    chess.ROOK: "a rook moves along ranks and files",
    chess.QUEEN: "a queen moves along ranks, files and diagonals",
    chess.KING: "a king moves one square in any direction",
}


def why_not_squares(board: chess.Board, move: chess.Move) -> Refusal:
    source = square_name(move.from_square)
    piece = board.piece_at(move.from_square)
    if piece is None:
        return _illegal(f"there is no piece on {source}")
    if piece.color != board.turn:
        owner, mover = NAME_OF_COLOUR[piece.color], NAME_OF_COLOUR[board.turn]
        return Refusal(
            Code.NOT_YOUR_TURN, f"it is {mover}'s turn, and the {_piece_on(board, move.from_square)} is {owner}'s"
        )
    return _illegal(_blocked(board, piece.piece_type, move) or _badly_promoted(board, move) or _exposed(board, move))


def why_not_piece(board: chess.Board, spelling: Algebraic) -> Refusal:
    name, target = piece_name(spelling.piece), spelling.target
    sources = list(chess.SquareSet(spelling.sources & board.pieces_mask(spelling.piece, board.turn)))
    # The piece that the player most likely meant: one that nothing blocks, else one that points the right way.
    likely = (
        [source for source in sources if not _blocked(board, spelling.piece, chess.Move(source, target))]
        or [source for source in sources if _points_at(spelling.piece, board.turn, source, target)]
        or (sources if len(sources) == 1 else [])
    )
    if likely:
        message = why_not_squares(board, chess.Move(likely[0], target, spelling.promotion)).message
    elif not board.pieces_mask(spelling.piece, board.turn):
        message = f"{NAME_OF_COLOUR[board.turn]} has no {name}"
    else:
        which = f"{name} there" if not sources else name
        message = f"{NAME_OF_COLOUR[board.turn]} has no {which} that can reach {square_name(target)}"
    bishops = board.pieces_mask(chess.BISHOP, board.turn) & board.attackers_mask(board.turn, target)
    if spelling.piece == chess.PAWN and spelling.sources == chess.BB_FILE_B and bishops:
        message += "; for the bishop, write a capital B"
    return _illegal(message)


def why_not_castling(board: chess.Board, kingside: bool) -> Refusal:
    side, king = board.turn, board.king(board.turn)
    assert king is not None
    home = chess.BB_RANK_1 if side == chess.WHITE else chess.BB_RANK_8
    prefix = f"{NAME_OF_COLOUR[side]} cannot castle {'kingside' if kingside else 'queenside'}"
    rooks = [rook for rook in chess.SquareSet(board.clean_castling_rights() & home) if (rook > king) == kingside]
    if not rooks:
        return _illegal(f"{prefix}: the king or that rook has already moved")
    king_to, rook_to = (
        chess.square(file, chess.square_rank(king))
        for file in ((chess.FILE_G, chess.FILE_F) if kingside else (chess.FILE_C, chess.FILE_D))
    )
    way = chess.between(king, king_to) | chess.between(rooks[0], rook_to)
    way |= chess.BB_SQUARES[king_to] | chess.BB_SQUARES[rook_to]
    if others := way & board.occupied & ~chess.BB_SQUARES[king] & ~chess.BB_SQUARES[rooks[0]]:
        return _illegal(f"{prefix}: the {_piece_on(board, chess.lsb(others))} is in the way")
    if board.is_check():
        return _illegal(f"{prefix} while the king is attacked")
    return _illegal(f"{prefix}: the king would cross or land on an attacked square")


def which_piece(board: chess.Board, moves: list[chess.Move]) -> Refusal:
    choices = " or ".join(sorted(board.san(move) for move in moves))
    return _illegal(f"more than one piece can go to {square_name(moves[0].to_square)}: say {choices}")


def _illegal(message: str) -> Refusal:
    return Refusal(Code.ILLEGAL_MOVE, message)


def _piece_on(board: chess.Board, square: chess.Square) -> str:
    return f"{piece_name(board.piece_type_at(square) or chess.PAWN)} on {square_name(square)}"


def _points_at(piece: chess.PieceType, side: chess.Color, source: chess.Square, target: chess.Square) -> bool:
    """Whether the piece could go there if the others stood just right."""
    if piece == chess.PAWN:
        forward = (target - source) * (1 if side == chess.WHITE else -1)
        at_start = chess.square_rank(source) == (chess.RANK_2 if side == chess.WHITE else chess.RANK_7)
        captures = chess.BB_PAWN_ATTACKS[side][source] & chess.BB_SQUARES[target]
        return bool(forward == 8 or (forward == 16 and at_start) or captures)
    alone = chess.BaseBoard.empty()
    alone.set_piece_at(source, chess.Piece(piece, side))
    return target in alone.attacks(source)


def _blocked(board: chess.Board, piece: chess.PieceType, move: chess.Move) -> str | None:
    """What stops the piece itself, whatever happens to the king."""
    source, target = move.from_square, move.to_square
    if source == target:
        return "a piece must move to another square"
    if not _points_at(piece, board.turn, source, target):
        return f"the {_piece_on(board, source)} cannot go to {square_name(target)}: {_HOW_IT_MOVES[piece]}"
    if in_the_way := chess.between(source, target) & board.occupied:
        nearest = chess.lsb(in_the_way) if source < target else chess.msb(in_the_way)
        return f"the {_piece_on(board, source)} cannot jump over the {_piece_on(board, nearest)}"
    if board.color_at(target) == board.turn:
        return f"{NAME_OF_COLOUR[board.turn]}'s own {_piece_on(board, target)} is in the way"
    if piece == chess.PAWN:
        straight = chess.square_file(source) == chess.square_file(target)
        if straight and board.piece_at(target):
            return f"the {_piece_on(board, target)} is in the way: a pawn captures only diagonally"
        if not straight and not board.is_capture(move):
            return f"there is nothing to capture on {square_name(target)}: a pawn moves diagonally only to capture"
    return None


def _badly_promoted(board: chess.Board, move: chess.Move) -> str | None:
    is_pawn = board.pawns & chess.BB_SQUARES[move.from_square]
    if not (is_pawn and chess.BB_BACKRANKS & chess.BB_SQUARES[move.to_square]):
        return "only a pawn that reaches the last rank is promoted" if move.promotion else None
    if move.promotion in (None, chess.PAWN, chess.KING) and not board.is_into_check(move):
        example = f"move {square_name(move.from_square)} {square_name(move.to_square)} q"
        return f"choose the pawn's promotion: `{example}` for a queen, or r, b or n for a rook, bishop or knight"
    return None


def _exposed(board: chess.Board, move: chess.Move) -> str:
    after = board.copy(stack=False)
    after.push(move)
    king = after.king(board.turn)
    assert king is not None
    attacker = _piece_on(after, chess.lsb(after.attackers_mask(after.turn, king)))
    if king == move.to_square:
        return f"the king may not step onto {square_name(king)}, which the {attacker} attacks"
    if board.is_check():
        return f"{NAME_OF_COLOUR[board.turn]} is in check, and after that move the {attacker} would attack the king"
    return f"the {_piece_on(board, move.from_square)} is pinned: the {attacker} would attack the king"
