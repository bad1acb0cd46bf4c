"""Why a move is refused, in words that help a beginner."""

from typing import Any, NamedTuple

import chess
from chess import piece_name, square_name

from server.games.chess.spelling import Algebraic
from server.games.customs import one_of
from server.games.refusal import Code, Refusal
from server.words import Sentence, joined, tr


class _PieceWords(NamedTuple):
    """A piece stands in a sentence only as a whole phrase, since its article and its ending depend on the language."""

    opening: Sentence  # to begin a sentence with
    within: Sentence
    how_it_moves: Sentence
    none_left: Sentence
    none_can_reach: Sentence
    none_there_can_reach: Sentence


_PIECES = {
    "pawn": _PieceWords(
        tr("The pawn on {square}"),
        tr("the pawn on {square}"),
        tr("A pawn moves one square forward, or two from where it starts, and captures one square diagonally."),
        tr("The side to move has no pawn."),
        tr("No pawn can reach {target}."),
        tr("There is no pawn there that can reach {target}."),
    ),
    "knight": _PieceWords(
        tr("The knight on {square}"),
        tr("the knight on {square}"),
        tr("A knight moves two squares one way and one square sideways."),
        tr("The side to move has no knight."),
        tr("No knight can reach {target}."),
        tr("There is no knight there that can reach {target}."),
    ),
    "bishop": _PieceWords(
        tr("The bishop on {square}"),
        tr("the bishop on {square}"),
        tr("A bishop moves along diagonals."),
        tr("The side to move has no bishop."),
        tr("No bishop can reach {target}."),
        tr("There is no bishop there that can reach {target}."),
    ),
    "rook": _PieceWords(
        tr("The rook on {square}"),
        tr("the rook on {square}"),
        tr("A rook moves along ranks and files."),
        tr("The side to move has no rook."),
        tr("No rook can reach {target}."),
        tr("There is no rook there that can reach {target}."),
    ),
    "queen": _PieceWords(
        tr("The queen on {square}"),
        tr("the queen on {square}"),
        tr("A queen moves along ranks, files and diagonals."),
        tr("The side to move has no queen."),
        tr("No queen can reach {target}."),
        tr("There is no queen there that can reach {target}."),
    ),
    "king": _PieceWords(
        tr("The king on {square}"),
        tr("the king on {square}"),
        tr("A king moves one square in any direction."),
        tr("The side to move has no king."),
        tr("No king can reach {target}."),
        tr("There is no king there that can reach {target}."),
    ),
}

# By reason, and as a pair by colour, Black first. `piece` would go from `source` to `target`, and `other` is to blame.
# With a capital, either begins its sentence.
_MESSAGES: dict[str, Sentence | tuple[Sentence, Sentence]] = {
    "no-piece": tr("There is no piece on {source}."),
    "not-your-piece": (
        tr("It is Black's turn, and {piece} is White's."),
        tr("It is White's turn, and {piece} is Black's."),
    ),
    "which-piece": tr("More than one piece can go to {target}. Write one of these: {choices}."),
    "castling-right": tr("The king or that rook has already moved."),
    "castling-blocked": tr("{Other} is in the way."),
    "castling-in-check": tr("A king may not castle while it is attacked."),
    "castling-attacked": tr("The king would cross or land on an attacked square."),
    "same-square": tr("A piece must move to another square."),
    "wrong-way": tr("{Piece} cannot go to {target}."),
    "cannot-jump": tr("{Piece} cannot jump over {other}."),
    "own-piece": tr("{Other} is in the way. A side cannot capture its own piece."),
    "pawn-blocked": tr("{Other} is in the way. A pawn captures only diagonally."),
    "nothing-to-capture": tr("There is nothing to capture on {target}. A pawn moves diagonally only to capture."),
    "no-promotion": tr("Only a pawn that reaches the last rank is promoted."),
    "choose-promotion": tr("Say what the pawn becomes: add Q, R, B or N for a queen, rook, bishop or knight."),
    "into-check": tr("The king may not step onto {target}, which {other} attacks."),
    "in-check": (
        tr("Black is in check, and after that move {other} would attack the king."),
        tr("White is in check, and after that move {other} would attack the king."),
    ),
    "pinned": tr("{Piece} is pinned: {other} would attack the king."),
}
_NO_CASTLING = {
    "kingside": (tr("Black cannot castle kingside."), tr("White cannot castle kingside.")),
    "queenside": (tr("Black cannot castle queenside."), tr("White cannot castle queenside.")),
}

# A reason, and the square of the other piece if one is to blame.
_Fault = tuple[str, chess.Square | None]


def why_not_squares(board: chess.Board, move: chess.Move, **facts: Any) -> Refusal:
    facts |= {"source": square_name(move.from_square), "target": square_name(move.to_square)}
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
    bishops = board.pieces_mask(chess.BISHOP, board.turn) & board.attackers_mask(board.turn, target)
    bishop_could = spelling.piece == chess.PAWN and spelling.sources == chess.BB_FILE_B and bishops
    facts = {"bishop_could": True} if bishop_could else {}
    if likely:
        return why_not_squares(board, chess.Move(likely[0], target, spelling.promotion), **facts)
    name = piece_name(spelling.piece)
    if not board.pieces_mask(spelling.piece, board.turn):
        return _refusal(board, "no-such-piece", _PIECES[name].none_left, piece=name, **facts)
    if sources:
        reason, why = "none-can-reach", _PIECES[name].none_can_reach
    else:
        reason, why = "none-there-can-reach", _PIECES[name].none_there_can_reach
    return _refusal(board, reason, why, piece=name, target=square_name(target), **facts)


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


def _refusal(board: chess.Board, reason: str, why: Sentence | None = None, /, **facts: Any) -> Refusal:
    """`facts` are for programs, and fill the places of the sentences too."""
    found, places = why or _MESSAGES[reason], facts | {"choices": one_of(facts.get("choices", ()))}
    for role, square in ("piece", "source"), ("other", "square"):
        if role in facts and square in facts:
            words = _PIECES[facts[role]]
            places[role] = words.within.filled(square=facts[square])
            places[role.title()] = words.opening.filled(square=facts[square])
    sentences = [(found[board.turn] if isinstance(found, tuple) else found).filled(**places)]
    if "wing" in facts:
        sentences.insert(0, _NO_CASTLING[facts["wing"]][board.turn])
    if reason == "wrong-way":
        sentences.append(_PIECES[facts["piece"]].how_it_moves)
    if "bishop_could" in facts:
        sentences.append(tr("For the bishop, write a capital B."))
    advice = tr("`move {source} {target} q` makes a queen.").filled(**facts) if reason == "choose-promotion" else ""
    code = Code.NOT_YOUR_TURN if reason == "not-your-piece" else Code.ILLEGAL_MOVE
    return Refusal(code, joined(" ", sentences), reason, advice=advice, colour=chess.COLOR_NAMES[board.turn], **facts)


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
