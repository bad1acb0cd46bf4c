"""What is said above and below the board. Nearly every move is told so, so each sentence is translated only once."""

from functools import lru_cache

import chess
from msgspec import Struct

from server.words import Language, Sentence, joined, readers_language, reading_in, tr, trc


class Template(dict[Language, str]):
    """A sentence by language, translated when it is first wanted."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence

    def __missing__(self, language: Language) -> str:
        with reading_in(language):
            return self.setdefault(language, str(self._sentence))

    def __deepcopy__(self, memo: object) -> "Template":
        return self  # copies of a game share it


# A piece has a name for each part that it can play in the sentence, so that a translator can inflect it.
_MOVERS = {
    chess.WHITE: (
        trc("the piece that moves", "White's pawn"),
        trc("the piece that moves", "White's knight"),
        trc("the piece that moves", "White's bishop"),
        trc("the piece that moves", "White's rook"),
        trc("the piece that moves", "White's queen"),
        trc("the piece that moves", "White's king"),
    ),
    chess.BLACK: (
        trc("the piece that moves", "Black's pawn"),
        trc("the piece that moves", "Black's knight"),
        trc("the piece that moves", "Black's bishop"),
        trc("the piece that moves", "Black's rook"),
        trc("the piece that moves", "Black's queen"),
        trc("the piece that moves", "Black's king"),
    ),
}
_TAKEN = (
    trc("the piece that is taken", "the pawn"),
    trc("the piece that is taken", "the knight"),
    trc("the piece that is taken", "the bishop"),
    trc("the piece that is taken", "the rook"),
    trc("the piece that is taken", "the queen"),
    trc("the piece that is taken", "the king"),
)
_PROMOTED = {
    chess.KNIGHT: trc("what a pawn becomes", "a knight"),
    chess.BISHOP: trc("what a pawn becomes", "a bishop"),
    chess.ROOK: trc("what a pawn becomes", "a rook"),
    chess.QUEEN: trc("what a pawn becomes", "a queen"),
}
_MOVES = {  # by whether it takes, and whether it promotes
    (False, False): tr("{piece} moves from {source} to {target}."),
    (True, False): tr("{piece} moves from {source} to {target} and takes {taken}."),
    (False, True): tr("{piece} moves from {source} to {target} and becomes {promoted}."),
    (True, True): tr("{piece} moves from {source} to {target} and takes {taken} and becomes {promoted}."),
}
_EN_PASSANT = tr("{piece} moves from {source} to {target} and takes the pawn en passant.")
_SQUARES = {"source": "{0}", "target": "{1}"}  # which `Caption` fills in

# These are indexed by `chess.Color`.
EN_PASSANT = [Template(_EN_PASSANT.filled(piece=_MOVERS[colour][0], **_SQUARES)) for colour in (False, True)]
KINGSIDE = (Template(tr("Black castles kingside.")), Template(tr("White castles kingside.")))
QUEENSIDE = (Template(tr("Black castles queenside.")), Template(tr("White castles queenside.")))
_TO_MOVE = (tr("Black to move."), tr("White to move."))
_IN_CHECK = (tr("Check: Black's king is attacked."), tr("Check: White's king is attacked."))
_CAN_BE_CAPTURED = (
    tr("Black's king is attacked, and can be captured."),
    tr("White's king is attacked, and can be captured."),
)


class Caption(Struct, frozen=True, gc=False):
    """`str` words it, as it does a sentence, but much faster."""

    template: Template
    source: str = ""
    target: str = ""

    def __str__(self) -> str:
        return self.template[readers_language()].format(self.source, self.target)


@lru_cache(maxsize=256)
def move_template(colour: chess.Color, kind: chess.PieceType, taken: int | None, promotion: int | None) -> Template:
    sentence = _MOVES[taken is not None, promotion is not None].filled(
        piece=_MOVERS[colour][kind - 1],
        taken=taken and _TAKEN[taken - 1],
        promoted=promotion and _PROMOTED[promotion],
        **_SQUARES,
    )
    return Template(sentence)


@lru_cache(maxsize=256)
def whose_turn(turn: chess.Color, check: bool, can_capture_the_king: bool, language: Language) -> str:
    said = [_TO_MOVE[turn], *[_IN_CHECK[turn]] * check, *[_CAN_BE_CAPTURED[not turn]] * can_capture_the_king]
    with reading_in(language):
        return str(joined(" ", said))
