"""Messages as a terminal shows them. Boards are found by the line formats that the protocol fixes."""

import re
from collections.abc import Iterator, Sequence

from client.link import Message

Line = list[tuple[str, str]]  # prompt_toolkit's pairs of style and text

_CHESS_ROW = re.compile(r"[rnbqkpRNBQKP.]{8}")
# Solid figures for both sides, told apart by colour. U+FE0E keeps the pawn from turning into an emoji.
_FIGURES = dict(zip("kqrbnp", ["♚", "♛", "♜", "♝", "♞", "♟\ufe0e"], strict=True))
_SQUARES = ("bg:#af875f", "bg:#875f00")
_MOVED_SQUARES = ("bg:#87af5f", "bg:#5f8700")
_LINE_STYLES = {"result: ": "bold", "warning: ": "ansiyellow"}


class Painter:
    def __init__(self, colour: bool, figures: bool) -> None:
        self._colour = colour
        self._figures = colour and figures  # without colour, only letter case tells the sides apart

    def paint(self, message: Message) -> list[Line]:
        lines = list(self._body(message))
        if message["type"] == "event":
            lines = [[(self._style("ansicyan"), "* "), *line] for line in lines]
        elif message["type"] == "error":
            error = message["error"]
            lines.append([(self._style("ansired"), f"error: {error['message']} ({error['code']})")])
        return lines

    def note(self, text: str) -> Line:
        return [(self._style("ansiyellow"), text)]

    def _body(self, message: Message) -> Iterator[Line]:
        lines: list[str] = message["lines"]
        at = 0
        while at < len(lines):
            if "board" in message and _CHESS_ROW.fullmatch(lines[at]) and lines[at : at + 8] == message["board"]:
                yield from self._chessboard(message["board"], message.get("last_move") or "")
                at += 8
            else:
                style = next((style for start, style in _LINE_STYLES.items() if lines[at].startswith(start)), "")
                yield [(self._style(style), lines[at])]
                at += 1

    def _chessboard(self, rows: Sequence[str], last_move: str) -> Iterator[Line]:
        moved = (last_move[:2], last_move[2:4])
        for y, (rank, row) in enumerate(zip("87654321", rows, strict=True)):
            squares = [
                self._square(piece, (_MOVED_SQUARES if file + rank in moved else _SQUARES)[(x + y) % 2])
                for x, (file, piece) in enumerate(zip("abcdefgh", row, strict=True))
            ]
            yield [("", f"{rank} "), *squares]
        yield [("", "  " + "".join(f" {file} " for file in "abcdefgh"))]

    def _square(self, piece: str, background: str) -> tuple[str, str]:
        if not self._colour:
            return "", f" {piece} "
        if piece == ".":
            return background, "   "
        ink = "#000000" if piece.isupper() else "#ffffff"
        return f"{background} {ink}", f" {_FIGURES[piece.lower()] if self._figures else piece} "

    def _style(self, style: str) -> str:
        return style if self._colour else ""
