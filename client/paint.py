"""Messages as a terminal shows them. Boards and maps are found by the line formats that the protocol fixes."""

import re
from collections.abc import Iterator, Sequence

from wcwidth import wrap

from client.front import Front
from client.link import Message
from client.sokoban import MAP_ROW
from client.words import tr

Line = list[tuple[str, str]]  # prompt_toolkit's pairs of style and text

STYLES = ("plain", "labels", "unicode")

# In colour both sides get solid figures, told apart by their ink. U+FE0E keeps the pawn from turning into an emoji.
_FIGURES = dict(zip("kqrbnpKQRBNP.", [*"♔♕♖♗♘♙♚♛♜♝♞", "♟\ufe0e", "·"], strict=True))
_SQUARES = ("bg:#af875f", "bg:#875f00")
_MOVED_SQUARES = ("bg:#87af5f", "bg:#5f8700")
_CLOCK_LINE = re.compile(r"(?:white|black) clock: [0-9:.]+")
_TILES = {
    "#": "#808080 bg:#585858",
    "O": "ansired",
    "o": "bold ansiyellow",
    "0": "bold ansigreen",
    "P": "bold ansicyan",
    " ": "",
}
_LINE_STYLES = {
    "result: ": "bold",
    "winners: ": "bold",
    "cleared: ": "bold ansigreen",
    "warning: ": "ansiyellow",
    "hint: ": "bold",
    "stuck: ": "ansiyellow",
}
_LOW_ON_TIME_MS = 10_000


def wrapped(piece: tuple[str, str], width: int) -> list[Line]:
    """Broken between words. One that is too long, such as a solution, is left to the terminal and so copies whole."""
    style, text = piece
    if 2 * len(text) <= width or (text.isascii() and len(text) <= width):
        return [[piece]]
    indent = " " * (len(text) - len(text.lstrip(" ")))
    lines = wrap(
        text,
        max(width, 1),
        line_break="ascii",
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [[(style, line)] for line in lines]


class Painter:
    def __init__(self, front: Front, colour: bool, unicode: bool) -> None:
        self.style = "unicode" if colour and unicode else "labels"
        self._front = front
        self._colour = colour

    def paint(self, message: Message, width: int) -> list[Line]:
        if message["type"] == "raw":
            return [[("", line)] for line in message["lines"]]
        if message["type"] == "event":
            return [[(self._ink("ansicyan"), "* "), *line] for line in self._body(message, width - 2)]
        lines = list(self._body(message, width))
        if error := message.get("error"):
            lines += wrapped((self._ink("ansired"), f"error: {error['message']} ({error['code']})"), width)
        return lines

    def map_row(self, row: str) -> Line:
        return [("", row)] if self.style == "plain" else [(self._ink(_TILES[tile]), tile) for tile in row]

    def note(self, text: str) -> Line:
        return [(self._ink("ansiyellow"), text)]

    def clocks(self) -> Line:
        """Empty in a game without them. A > marks the one that runs."""
        front, line = self._front, []
        for side, ms in front.clocks_ms().items():
            running, low = side == front.running, ms < _LOW_ON_TIME_MS
            time = f"{ms // 60_000}:{ms // 1000 % 60:02}" + (f".{ms // 100 % 10}" if low else "")
            style = ("reverse ansired" if low else "reverse") if running else ""
            name, colour = front.players[side], tr("white") if side == "white" else tr("black")
            if front.computer and front.side not in (side, None):
                name = tr("Computer level {level}", level=front.computer)
            text = f"{'>' if running else ' '} {name} ({colour}) {time} "
            line += [(self._ink(style), text), ("", " ")]
        return line

    def _body(self, message: Message, width: int) -> Iterator[Line]:
        lines: list[str] = [line for line in message["lines"] if line != message.get("prompt")]
        board = message.get("board") if self.style != "plain" else None
        if message.get("clocks") and not message.get("result"):  # they tick above the prompt
            lines = [line for line in lines if not _CLOCK_LINE.fullmatch(line)]
        at = 0
        while at < len(lines):
            if board and lines[at : at + 8] == board:
                yield from self._chessboard(board, message.get("last_move") or "", self._side_in(message))
                at += 8
                continue
            if "map" in message and MAP_ROW.fullmatch(lines[at]):
                yield self.map_row(lines[at])
            elif lines[at] == message.get("fen"):  # it is there to be copied
                yield [("", lines[at])]
            else:
                style = next((style for start, style in _LINE_STYLES.items() if lines[at].startswith(start)), "")
                yield from wrapped((self._ink(style), lines[at]), width)
            at += 1

    def _side_in(self, message: Message) -> str | None:
        side: str | None = message.get("side", self._front.side if message.get("game") == self._front.game else None)
        return side

    def _chessboard(self, rows: Sequence[str], last_move: str, side: str | None) -> Iterator[Line]:
        moved, way = (last_move[:2], last_move[2:4]), -1 if side == "black" else 1
        for y in range(8)[::way]:
            rank = str(8 - y)
            squares = [
                self._square(piece, (_MOVED_SQUARES if file + rank in moved else _SQUARES)[(x + y) % 2])
                for x, (file, piece) in enumerate(zip("abcdefgh", rows[y], strict=True))
            ]
            yield [("", f"{rank} "), *squares[::way]]
        yield [("", "  " + "".join(f" {file} " for file in "abcdefgh"[::way]))]

    def _square(self, piece: str, background: str) -> tuple[str, str]:
        figures = self.style == "unicode"
        if not self._colour:
            return "", f" {_FIGURES[piece] if figures else piece} "
        if piece == ".":
            return background, "   "
        ink = "#000000" if piece.isupper() else "#ffffff"
        return f"{background} {ink}", f" {_FIGURES[piece.upper()] if figures else piece} "

    def _ink(self, style: str) -> str:
        return style if self._colour else ""
