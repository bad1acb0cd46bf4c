"""Reading a move as people type it, before any board is consulted."""

import re
from functools import lru_cache
from typing import NamedTuple

import chess

from server.games.refusal import Code, Refusal, shortened
from server.words import joined, tr

_LONGEST = 40
_PASSES = ("--", "0000", "z0", "@@@@")
_FLAGS = re.IGNORECASE | re.ASCII
_MARKS = r"(?:e\.?p\.?)?[+#!?]*"
_PROMOTION = r"(?:[=/(]?(?P<promotion>[qrbnkp]|queen|rook|bishop|knight|king|pawn)\)?)?"
_CASTLING = re.compile(rf"[o0]-?[o0](?P<long>-?[o0])?{_MARKS}", _FLAGS)
_SQUARES = re.compile(rf"(?P<source>[a-h][1-8])[-x:]?(?P<target>[a-h][1-8]){_PROMOTION}{_MARKS}", _FLAGS)
_ALGEBRAIC = re.compile(
    rf"(?P<piece>[nbrqkp])?(?P<file>[a-h])?(?P<rank>[1-8])?(?P<takes>[-x:])?(?P<target>[a-h][1-8]){_PROMOTION}{_MARKS}",
    _FLAGS,
)
_BISHOP_BY_RANK = re.compile(r"B(?P<rank>[1-8])x?(?P<target>[a-h][1-8])[+#!?]*")
# Wider than what can be read, so that `e2e9` is told about squares and not about commands.
_ATTEMPT = re.compile(r"[a-z]{1,3}\d(?:[-x: ]*[a-z]\d.*|[^a-z].*|[a-z]?)|[o0]-[o0].*", _FLAGS)

_PIECES = {word: piece for piece in chess.PIECE_TYPES for word in (chess.piece_symbol(piece), chess.piece_name(piece))}


class Castling(NamedTuple):
    kingside: bool


class Algebraic(NamedTuple):
    piece: chess.PieceType
    sources: chess.Bitboard
    target: chess.Square
    promotion: chess.PieceType | None
    or_b_pawn: bool = False  # `bc4`: the b-pawn if it can take there, else a bishop


class BishopOrSquares(NamedTuple):
    """`B2c3`: in SAN the bishop on rank 2 where two could go there, and otherwise b2 to c3."""

    rank: chess.Bitboard
    squares: chess.Move


Spelling = chess.Move | Castling | Algebraic | BishopOrSquares


def looks_like_a_move(line: str) -> bool:
    return len(line) <= _LONGEST and (
        _read(line) is not None or line.lower() in _PASSES or _ATTEMPT.fullmatch(line) is not None
    )


def read_spelling(text: str) -> Spelling:
    if len(text) > _LONGEST:
        text = " ".join(text.split())
    if len(text) <= _LONGEST and (spelling := _read(text)) is not None:
        return spelling
    if text.lower() in _PASSES:
        raise Refusal(Code.BAD_ARGUMENT, tr("Nobody may pass: a piece must move."), "no-passing")
    problem = tr('"{text}" is not a move.', text=shortened(text)) if text else tr("Which move?")
    how = tr("Write it as e4, Nf3 or g1f3. Squares run from a1 to h8.")
    raise Refusal(Code.BAD_ARGUMENT, joined(" ", [problem, how]), "unreadable-move")


@lru_cache(maxsize=8192)
def _read(text: str) -> Spelling | None:
    if match := _BISHOP_BY_RANK.fullmatch(text):
        squares = chess.Move(_square(text[:2]), _square(match["target"]))
        return BishopOrSquares(chess.BB_RANKS[int(match["rank"]) - 1], squares)
    text = "".join(text.split())
    if match := _SQUARES.fullmatch(text):
        return chess.Move(_square(match["source"]), _square(match["target"]), _promotion(match))
    if match := _CASTLING.fullmatch(text):
        return Castling(kingside=not match["long"])
    if match := _ALGEBRAIC.fullmatch(text):
        return _algebraic(match)
    return None


def _algebraic(match: re.Match[str]) -> Algebraic:
    target, promotion = _square(match["target"]), _promotion(match)
    letter, file = match["piece"] or "p", match["file"]
    # Case matters only where a b could be either: b-pawns take on the a- and c-files, and bishops never promote.
    could_be_pawn = letter in "bB" and not file and match["target"][0] in "acAC"
    if could_be_pawn and (promotion or (letter == "b" and match["takes"])):
        letter, file = "p", "b"
    piece = _PIECES[letter.lower()]
    sources = chess.BB_FILES[chess.FILE_NAMES.index(file.lower())] if file else chess.BB_ALL
    if piece == chess.PAWN and not file:
        own_file = chess.BB_FILES[chess.square_file(target)]
        sources = chess.BB_ALL ^ own_file if match["takes"] in ("x", "X", ":") else own_file
    if match["rank"]:
        sources &= chess.BB_RANKS[int(match["rank"]) - 1]
    return Algebraic(piece, sources, target, promotion, or_b_pawn=could_be_pawn and letter == "b")


def _square(name: str) -> chess.Square:
    return chess.parse_square(name.lower())


def _promotion(match: re.Match[str]) -> chess.PieceType | None:
    return _PIECES[match["promotion"].lower()] if match["promotion"] else None
