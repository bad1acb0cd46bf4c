"""Why a move is refused, in words that help a beginner."""

from typing import Any

import chess
from chess import piece_name, square_name

from server.games.chess.endings import NAME_OF_COLOUR
from server.games.chess.spelling import Algebraic
from server.games.refusal import Code, Refusal

_HOW_IT_MOVES = {
    "pawn": "a pawn moves one square forward, or two from where it starts, and captures one square diagonally",
    "knight": "a knight moves two squares one way and one square sideways",
    "bishop": "a bishop moves along diagonals",
    "rook": "a rook moves along ranks and files",
    "queen": "a queen moves along ranks, files and diagonals",
    "king": "a king moves one square in any direction",
}

# By reason. The facts name the `piece` that would go from `source` to `target`, an `other` piece on its `square`, and
# the `colour` that is to move.
_MESSAGES = {
    "no-piece": "there is no piece on {source}",
    "not-your-piece": "it is {Colour}'s turn, and the {piece} on {source} is {Opponent}'s",
    "no-such-piece": "{Colour} has no {piece}",
    "none-can-reach": "{Colour} has no {piece} that can reach {target}",
    "none-there-can-reach": "{Colour} has no {piece} there that can reach {target}",
    "which-piece": "more than one piece can go to {target}: say {either}",
    "castling-right": "{Colour} cannot castle {wing}: the king or that rook has already moved",
    "castling-blocked": "{Colour} cannot castle {wing}: the {other} on {square} is in the way",
    "castling-in-check": "{Colour} cannot castle {wing} while the king is attacked",
    "castling-attacked": "{Colour} cannot castle {wing}: the king would cross or land on an attacked square",
    "same-square": "a piece must move to another square",
    "wrong-way": "the {piece} on {source} cannot go to {target}: {how}",
    "cannot-jump": "the {piece} on {source} cannot jump over the {other} on {square}",
    "own-piece": "{Colour}'s own {other} on {square} is in the way",
    "pawn-blocked": "the {other} on {square} is in the way: a pawn captures only diagonally",
    "nothing-to-capture": "there is nothing to capture on {target}: a pawn moves diagonally only to capture",
    "no-promotion": "only a pawn that reaches the last rank is promoted",
    "choose-promotion": "choose the pawn's promotion: `move {source} {target} q` for a queen, "
    "or r, b or n for a rook, bishop or knight",
    "into-check": "the king may not step onto {target}, which the {other} on {square} attacks",
    "in-check": "{Colour} is in check, and after that move the {other} on {square} would attack the king",
    "pinned": "the {piece} on {source} is pinned: the {other} on {square} would attack the king",
}

# A reason, and the square of the other piece if one is to blame.
_Fault = tuple[str, chess.Square | None]


def why_not_squares(board: chess.Board, move: chess.Move) -> Refusal:
    facts = {"source": square_name(move.from_square), "target": square_name(move.to_square)}
    piece = board.piece_at(move.from_square)
    if piece is None:
        return _refusal(board, "no-piece", **facts)
    facts["piece"] = piece_name(piece.piece_type)
    if piece.color != board.turn:
        return _refusal(board, "not-your-piece", **facts)
    reason, other = _blocked(board, piece.piece_type, move) or _badly_promoted(board, move) or _exposed(board, move)
    return _refusal(board, reason, **facts, **_other_piece(board, other))


def why_not_piece(board: chess.Board, spelling: Algebraic) -> Refusal:
    target = spelling.target
    sources = list(chess.SquareSet(spelling.sources & board.pieces_mask(spelling.piece, board.turn)))
    # The piece that the player most likely meant: one that nothing blocks, else one that points the right way.
    likely = (
        [source for source in sources if not _blocked(board, spelling.piece, chess.Move(source, target))]
        or [source for source in sources if _points_at(spelling.piece, board.turn, source, target)]
        or (sources if len(sources) == 1 else [])
    )
    if likely:
        refusal = why_not_squares(board, chess.Move(likely[0], target, spelling.promotion))
    elif not board.pieces_mask(spelling.piece, board.turn):
        refusal = _refusal(board, "no-such-piece", piece=piece_name(spelling.piece))
    else:
        reason = "none-can-reach" if sources else "none-there-can-reach"
        refusal = _refusal(board, reason, piece=piece_name(spelling.piece), target=square_name(target))
    bishops = board.pieces_mask(chess.BISHOP, board.turn) & board.attackers_mask(board.turn, target)
    if spelling.piece == chess.PAWN and spelling.sources == chess.BB_FILE_B and bishops:
        message = f"{refusal.message}; for the bishop, write a capital B"
        return Refusal(refusal.code, message, refusal.reason, advice="", **refusal.facts, bishop_could=True)
    return refusal


def why_not_castling(board: chess.Board, kingside: bool) -> Refusal:
    side, king = board.turn, board.king(board.turn)
    assert king is not None
    home = chess.BB_RANK_1 if side == chess.WHITE else chess.BB_RANK_8
    wing = "kingside" if kingside else "queenside"
    rooks = [rook for rook in chess.SquareSet(board.clean_castling_rights() & home) if (rook > king) == kingside]
    if not rooks:
        return _refusal(board, "castling-right", wing=wing)
    king_to, rook_to = (
        chess.square(file, chess.square_rank(king))
        for file in ((chess.FILE_G, chess.FILE_F) if kingside else (chess.FILE_C, chess.FILE_D))
    )
    way = chess.between(king, king_to) | chess.between(rooks[0], rook_to)
    way |= chess.BB_SQUARES[king_to] | chess.BB_SQUARES[rook_to]
    if others := way & board.occupied & ~chess.BB_SQUARES[king] & ~chess.BB_SQUARES[rooks[0]]:
        return _refusal(board, "castling-blocked", wing=wing, **_other_piece(board, chess.lsb(others)))
    return _refusal(board, "castling-in-check" if board.is_check() else "castling-attacked", wing=wing)


def which_piece(board: chess.Board, moves: list[chess.Move]) -> Refusal:
    choices = sorted(board.san(move) for move in moves)
    return _refusal(board, "which-piece", target=square_name(moves[0].to_square), choices=choices)


def _refusal(board: chess.Board, reason: str, **facts: Any) -> Refusal:
    message = _MESSAGES[reason].format(
        **facts,
        Colour=NAME_OF_COLOUR[board.turn],
        Opponent=NAME_OF_COLOUR[not board.turn],
        how=_HOW_IT_MOVES.get(facts.get("piece", "")),
        either=" or ".join(facts.get("choices", ())),
    )
    code = Code.NOT_YOUR_TURN if reason == "not-your-piece" else Code.ILLEGAL_MOVE
    return Refusal(code, message, reason, colour=chess.COLOR_NAMES[board.turn], **facts)


def _other_piece(board: chess.Board, square: chess.Square | None) -> dict[str, str]:
    if square is None:
        return {}
    return {"other": piece_name(board.piece_type_at(square) or chess.PAWN), "square": square_name(square)}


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


def _blocked(board: chess.Board, piece: chess.PieceType, move: chess.Move) -> _Fault | None:
    """What stops the piece itself, whatever happens to the king."""
    source, target = move.from_square, move.to_square
    if source == target:
        return "same-square", None
    if not _points_at(piece, board.turn, source, target):
        return "wrong-way", None
    if in_the_way := chess.between(source, target) & board.occupied:
        return "cannot-jump", chess.lsb(in_the_way) if source < target else chess.msb(in_the_way)
    if board.color_at(target) == board.turn:
        return "own-piece", target
    if piece == chess.PAWN:
        straight = chess.square_file(source) == chess.square_file(target)
        if straight and board.piece_at(target):
            return "pawn-blocked", target
        if not straight and not board.is_capture(move):
            return "nothing-to-capture", None
    return None


def _badly_promoted(board: chess.Board, move: chess.Move) -> _Fault | None:
    is_pawn = board.pawns & chess.BB_SQUARES[move.from_square]
    if not (is_pawn and chess.BB_BACKRANKS & chess.BB_SQUARES[move.to_square]):
        return ("no-promotion", None) if move.promotion else None
    if move.promotion in (None, chess.PAWN, chess.KING) and not board.is_into_check(move):
        return "choose-promotion", None
    return None


def _exposed(board: chess.Board, move: chess.Move) -> _Fault:
    after = board.copy(stack=False)
    after.push(move)
    king = after.king(board.turn)
    assert king is not None
    attacker = chess.lsb(after.attackers_mask(after.turn, king))
    if king == move.to_square:
        return "into-check", attacker
    return "in-check" if board.is_check() else "pinned", attacker
