"""Which positions will do for a mini-game."""

from dataclasses import replace

import chess

from server.games.chess.setup import read_fen
from server.games.chess.variants import Variant
from server.games.match.terms import STANDARD, Terms
from server.games.mini import rules
from server.games.mini.box import BY_VARIANT, GOALS, MINIS
from server.games.refusal import Code, Refusal
from server.words import Words, tr, trn

MOST_PIECES = 16  # of each side

_BOARDS = {"promote": rules.PromotionBoard, "first": rules.FirstCaptureBoard, "all": rules.MiniBoard}
VARIANTS = {
    goal: Variant(
        goal, GOALS[goal].sentence, f"Mini-game: {goal}", board,
        rules.MiniPosition, rules.find_move, rules.result_of, claimable_draw=None,
    )
    for goal, board in _BOARDS.items()
}  # fmt: skip

_NO_PIECES = (
    tr("Black has no pieces, so the game would be won before it starts."),
    tr("White has no pieces, so the game would be won before it starts."),
)  # by chess.Color
_STUCK = (
    tr("Black is to move and has no move, so the game would be over before it starts."),
    tr("White is to move and has no move, so the game would be over before it starts."),
)


def checked_terms(terms: Terms) -> Terms:
    """With no name it is the pawn game. With a position of one's own, a name stands for its goal."""
    if terms.rated:
        raise Refusal(Code.BAD_ARGUMENT, tr("A mini-game is never rated."), "rated-is-standard")
    if terms.position is None:
        if terms.variant in GOALS:
            message, advice = tr("A mini-game of your own needs a position."), tr("Add `fen` and a FEN.")
            raise Refusal(Code.BAD_ARGUMENT, message, "usage", advice=advice)
        return replace(terms, variant="pawns") if terms.variant == STANDARD else terms
    if terms.variant == STANDARD:
        message = tr("A mini-game of your own needs a goal.")
        advice = tr("Put `promote`, `first` or `all` before `fen`.")
        raise Refusal(Code.BAD_ARGUMENT, message, "usage", advice=advice)
    goal = BY_VARIANT[terms.variant].goal
    return replace(terms, variant=goal, position=_checked_fen(goal, terms.position))


def first_facts(terms: Terms) -> dict[str, str]:
    fen = terms.position or MINIS[terms.variant].fen
    return {"rules": BY_VARIANT[terms.variant].goal, "fen": fen, "variant": terms.variant}


def _checked_fen(goal: str, text: str) -> str:
    board = read_fen(VARIANTS[goal].new_board, text)
    board.castling_rights, board.ep_square = chess.BB_EMPTY, None
    if not board.occupied:
        raise _unfit("empty-board", tr("The board is empty."))
    for colour in chess.COLORS:
        if not board.occupied_co[colour]:
            raise _unfit("no-pieces", _NO_PIECES[colour])
        if board.occupied_co[colour].bit_count() > MOST_PIECES:
            message = trn(
                "A side may have at most {most} piece.", "A side may have at most {most} pieces.", most=MOST_PIECES
            )
            raise _unfit("too-much-material", message)
    if misplaced := board.pawns & chess.BB_BACKRANKS:
        message = tr("The pawn on {square} must go: no pawn may start on the first or last rank.")
        raise _unfit("pawns-on-backrank", message.filled(square=chess.square_name(chess.lsb(misplaced))))
    if goal == "promote" and not board.pawns:
        raise _unfit("no-pawns", tr("There is no pawn that could reach the far side."))
    if rules.can_never_meet(board):
        raise _unfit("no-way-to-win", tr("Nobody could win, since these bishops can never meet."))
    if not any(board.generate_legal_moves()):
        raise Refusal(Code.BAD_ARGUMENT, _STUCK[board.turn], "position-decided")
    if result := rules.result_of(rules.MiniPosition(board)):
        message = tr("That position is already decided: {ending}.", ending=result.words)
        raise Refusal(Code.BAD_ARGUMENT, message, "position-decided")
    return board.fen()


def _unfit(fault: str, message: Words) -> Refusal:
    return Refusal(Code.BAD_ARGUMENT, message, "impossible-position", fault=fault)
