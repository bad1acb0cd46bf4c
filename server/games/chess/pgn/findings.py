"""Why a game of a file is skipped, or is not kept just as it came."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from server.games.refusal import Code, Refusal
from server.words import Words


class Fault(StrEnum):
    # The game is skipped.
    ILLEGAL_MOVE = "illegal-move"
    NO_MOVE = "no-move"
    NULL_MOVE = "null-move"
    PIECE_LETTERS = "piece-letters"
    UNKNOWN_VARIANT = "unknown-variant"
    BAD_FEN = "bad-fen"
    BAD_TAG = "bad-tag"
    UNCLOSED_COMMENT = "unclosed-comment"
    BAD_BRACKETS = "bad-brackets"
    MOVES_AFTER_RESULT = "moves-after-result"
    TOO_LONG = "too-long"

    # The game is kept.
    NO_RESULT = "no-result"
    OTHER_RESULT = "other-result"
    ODD_RESULT = "odd-result"
    RIGHTS_DROPPED = "rights-dropped"
    VARIATION_DROPPED = "variation-dropped"
    NOTES_DROPPED = "notes-dropped"
    NESTED_BRACE = "nested-brace"
    SECOND_TAG = "second-tag"
    KING_OR_ROOK = "king-or-rook"
    BAD_BYTES = "bad-bytes"

    # It belongs to no game.
    STRAY_TEXT = "stray-text"


class Finding(NamedTuple):
    reason: Fault
    text: Words  # whole sentences, which may begin with the move that they are about
    found: str = ""  # the file's own text that is at fault, short and safe to show
    languages: Sequence[str] = ()  # that its piece letters may be in, by their English names


class Unplayable(Refusal):
    """A game, or one of its variations."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(Code.BAD_ARGUMENT, finding.text, finding.reason.value)
        self.finding = finding
