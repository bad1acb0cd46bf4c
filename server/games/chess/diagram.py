"""The plain board: rank 8 first, Black in upper case and White in lower case."""

import chess

from server.games.chess.captions import EN_PASSANT, KINGSIDE, QUEENSIDE, Caption, move_template

_LETTERS = bytes.maketrans(b"01234569abcde", b".pnbrqkPNBRQK")
_EMPTY = ord(".")
_ROW = 10  # eight squares and CR LF
_PLACES = [(7 - chess.square_rank(square)) * _ROW + chess.square_file(square) for square in chess.SQUARES]

_PIECES = {
    ord(chess.Piece(kind, colour).symbol().swapcase()): (colour, kind)
    for kind in chess.PIECE_TYPES
    for colour in chess.COLORS
}
_CODES = {piece: code for code, piece in _PIECES.items()}
_KINDS = {_EMPTY: None, **{code: kind for code, (_, kind) in _PIECES.items()}}
_NAMES = chess.SQUARE_NAMES


def plain_rows(board: chess.BaseBoard) -> list[str]:
    """Ten times faster than `str(board)`, which would cost as much as the rest of a move.

    A bitboard written in binary and read as hexadecimal has one digit for each square. Four of those add up to
    a digit that holds the piece's type, plus 8 for Black.
    """
    digits = (
        int(f"{board.pawns | board.bishops | board.queens:b}", 16)
        | int(f"{board.knights | board.bishops | board.kings:b}", 16) << 1
        | int(f"{board.rooks | board.queens | board.kings:b}", 16) << 2
        | int(f"{board.occupied_co[chess.BLACK]:b}", 16) << 3
    )
    squares = (b"%064x" % digits).translate(_LETTERS).decode()[::-1]
    return [
        squares[56:], squares[48:56], squares[40:48], squares[32:40],
        squares[24:32], squares[16:24], squares[8:16], squares[:8],
    ]  # fmt: skip


class Diagram:
    """A drawn board that follows a game, since moving a letter is much cheaper than drawing again."""

    __slots__ = ("caption", "drawing")

    def __init__(self, board: chess.BaseBoard) -> None:
        self.drawing = bytearray("\r\n".join(plain_rows(board)), "ascii")
        self.caption: Caption | None = None  # the last move that it has followed

    def rows(self) -> list[str]:
        return self.drawing.decode().split("\r\n")

    def play(self, move: chess.Move) -> None:
        """Follow a legal move."""
        drawing, source, target = self.drawing, _PLACES[move.from_square], _PLACES[move.to_square]
        piece, taken = drawing[source], drawing[target]
        colour, kind = _PIECES[piece]
        if kind == chess.KING and (abs(source - target) == 2 or taken == _CODES[colour, chess.ROOK]):
            self._castle(colour, source, target)
            return
        drawing[source], drawing[target] = _EMPTY, piece
        template = move_template(colour, kind, _KINDS[taken], move.promotion)
        if kind == chess.PAWN:
            if taken == _EMPTY and (target - source) % _ROW:
                drawing[source - source % _ROW + target % _ROW] = _EMPTY
                template = EN_PASSANT[colour]
            elif move.promotion:
                drawing[target] = _CODES[colour, move.promotion]
        self.caption = Caption(template, _NAMES[move.from_square], _NAMES[move.to_square])

    def _castle(self, colour: chess.Color, king: int, target: int) -> None:
        """The target is the rook's square in Chess960, and otherwise where the king lands."""
        drawing, a_file, kingside = self.drawing, king - king % _ROW, target > king
        rook = target if drawing[target] != _EMPTY else a_file + 7 * kingside
        drawing[king] = drawing[rook] = _EMPTY
        drawing[a_file + (chess.FILE_G if kingside else chess.FILE_C)] = _CODES[colour, chess.KING]
        drawing[a_file + (chess.FILE_F if kingside else chess.FILE_D)] = _CODES[colour, chess.ROOK]
        self.caption = Caption((KINGSIDE if kingside else QUEENSIDE)[colour])
