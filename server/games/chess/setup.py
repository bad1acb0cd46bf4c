"""Reading `start [standard|960] [fen FEN]`."""

import re
from random import Random

import chess

from server.games.chess.rules import RuleSet, new_board
from server.games.refusal import Code, Refusal, quoted

_ARGUMENTS = re.compile(r"(?:(capture|standard|(?:chess)?960)(?: |$))?(?:(fen)(?: (.*))?)?", re.IGNORECASE | re.ASCII)
_LONGEST_FEN = 120  # a full board with every right and five-digit counters takes 93 characters

_IMPOSSIBLE = {
    chess.Status.EMPTY_BOARD: "the board is empty",
    chess.Status.MISSING_KING: "each side needs a king",
    chess.Status.TOO_MANY_KINGS: "a side has more than one king",
    chess.Status.PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.Status.TOO_MUCH_MATERIAL: "a side has more pieces than its pawns could have become",
    chess.Status.INVALID_CASTLING_RIGHTS: "a castling right has no king and rook at home to go with it",
    chess.Status.INVALID_EP_SQUARE: "no pawn has just passed the en passant square",
    chess.Status.OPPOSITE_CHECK: "the side that has just moved is in check",
    chess.Status.IMPOSSIBLE_CHECK: "no move could have given that check",
}
_CHECKS = chess.Status.OPPOSITE_CHECK | chess.Status.IMPOSSIBLE_CHECK


def read_setup(arguments: str, chance: Random) -> tuple[RuleSet, str]:
    """The rule set and the first position."""
    match = _ARGUMENTS.fullmatch(" ".join(arguments.split()))
    if not match:
        raise Refusal(Code.BAD_ARGUMENT, f"cannot start {quoted(arguments)}: `help start` lists the games")
    rules = RuleSet((match[1] or "capture").lower().removeprefix("chess"))
    if match[2]:
        return rules, checked_fen(rules, (match[3] or "").strip("\"'"))
    return rules, first_fen(rules, chance)


def first_fen(rules: RuleSet, chance: Random) -> str:
    if rules is RuleSet.CHESS960:
        return chess.Board.from_chess960_pos(chance.randrange(960)).fen()
    return chess.STARTING_FEN


def checked_fen(rules: RuleSet, fen: str) -> str:
    """The FEN in its canonical spelling, if a game under these rules could reach it."""
    try:
        if len(fen) > _LONGEST_FEN:
            raise ValueError("it is too long")
        board = new_board(rules, fen)
    except ValueError as error:
        cause = str(error).partition(":")[0]  # python-chess goes on to repeat the input
        raise Refusal(Code.BAD_ARGUMENT, f"cannot read that FEN: {cause}", "unreadable-fen") from None
    faults = board.status()
    if rules is RuleSet.CAPTURE and not _kings_touch(board):
        faults &= ~_CHECKS  # these rules let a check stand
    if faults:
        fault = next((each for each in _IMPOSSIBLE if faults & each), faults)
        message = f"that position is impossible: {_IMPOSSIBLE.get(fault, 'it breaks the rules')}"
        name = str(fault.name).lower().replace("_", "-")
        raise Refusal(Code.BAD_ARGUMENT, message, "impossible-position", fault=name)
    return board.fen()


def _kings_touch(board: chess.Board) -> bool:
    return any(chess.BB_KING_ATTACKS[king] & board.kings for king in chess.scan_forward(board.kings))
