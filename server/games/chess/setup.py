"""Reading `start [standard|960] [fen FEN]`."""

import re
from collections.abc import Callable
from functools import partial
from random import Random

import chess

from server.games.chess.rules import RuleSet, new_board
from server.games.refusal import Code, Refusal, shortened
from server.words import joined, tr

_ARGUMENTS = re.compile(r"(?:(capture|standard|(?:chess)?960)(?: |$))?(?:(fen)(?: (.*))?)?", re.IGNORECASE | re.ASCII)
_LONGEST_FEN = 120  # a full board with every right and five-digit counters takes 93 characters

_IMPOSSIBLE = {
    chess.Status.EMPTY_BOARD: tr("That position is impossible: the board is empty."),
    chess.Status.MISSING_KING: tr("That position is impossible: each side needs a king."),
    chess.Status.TOO_MANY_KINGS: tr("That position is impossible: a side has more than one king."),
    chess.Status.PAWNS_ON_BACKRANK: tr("That position is impossible: a pawn stands on the first or last rank."),
    chess.Status.TOO_MUCH_MATERIAL: tr(
        "That position is impossible: a side has more pieces than its pawns could have become."
    ),
    chess.Status.INVALID_CASTLING_RIGHTS: tr(
        "That position is impossible: a castling right has no king and rook at home to go with it."
    ),
    chess.Status.INVALID_EP_SQUARE: tr("That position is impossible: no pawn has just passed the en passant square."),
    chess.Status.OPPOSITE_CHECK: tr("That position is impossible: the side that has just moved is in check."),
    chess.Status.IMPOSSIBLE_CHECK: tr("That position is impossible: no move could have given that check."),
}
_CHECKS = chess.Status.OPPOSITE_CHECK | chess.Status.IMPOSSIBLE_CHECK


def read_setup(arguments: str, chance: Random) -> tuple[RuleSet, str]:
    """The rule set and the first position."""
    match = _ARGUMENTS.fullmatch(" ".join(arguments.split()))
    if not match:
        message = tr('There is no game "{wanted}" to start.', wanted=shortened(arguments))
        raise Refusal(Code.BAD_ARGUMENT, message, "usage", advice=tr("`help start` lists the games."))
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
    board = read_fen(partial(new_board, rules), fen)
    faults = board.status()
    if rules is RuleSet.CAPTURE and not _kings_touch(board):
        faults &= ~_CHECKS  # these rules let a check stand
    if faults:
        fault = next((each for each in _IMPOSSIBLE if faults & each), faults)
        message = _IMPOSSIBLE.get(fault) or tr("That position is impossible: it breaks the rules.")
        name = str(fault.name).lower().replace("_", "-")
        raise Refusal(Code.BAD_ARGUMENT, message, "impossible-position", fault=name)
    return board.fen()


def read_fen(make: Callable[[str], chess.Board], fen: str) -> chess.Board:
    if (board := _board_or_none(make, fen)) is None:
        raise _unreadable(make, fen)
    return board


def _board_or_none(make: Callable[[str], chess.Board], fen: str) -> chess.Board | None:
    try:
        return make(fen) if len(fen) <= _LONGEST_FEN else None
    except ValueError:
        return None


def _unreadable(make: Callable[[str], chess.Board], fen: str) -> Refusal:
    """It names the first part at fault, since python-chess says what is wrong only in English."""
    parts = fen.split(maxsplit=6)
    faulty = [part for count, part in enumerate(parts, 1) if _board_or_none(make, " ".join(parts[:count])) is None]
    sentences = [
        tr("That position cannot be read."),
        *(tr('The fault is in "{part}".', part=shortened(part)) for part in faulty[:1]),
        tr("Give it as FEN, with its eight ranks of eight squares and the side to move."),
    ]
    return Refusal(Code.BAD_ARGUMENT, joined(" ", sentences), "unreadable-fen")


def _kings_touch(board: chess.Board) -> bool:
    return any(chess.BB_KING_ATTACKS[king] & board.kings for king in chess.scan_forward(board.kings))
