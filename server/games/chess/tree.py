"""A game with its variations, comments, marks and arrows: read from PGN, and written as PGN."""

import re
from collections.abc import Iterator, Mapping, Sequence

import chess
from msgspec import Struct
from msgspec.structs import replace

from server.games.chess.pgn.checking import find_written
from server.games.chess.pgn.findings import Finding, Unplayable
from server.games.chess.pgn.reader import read_games
from server.games.chess.pgn.words import NULL_MOVE, glyph
from server.games.chess.pgn.written import Line, WrittenGame
from server.games.chess.record import comment, move_number

PASS = chess.Move.null().uci()
COLOURS = {"green": "G", "red": "R", "yellow": "Y", "blue": "B"}
MOST_SHAPES = 64  # on one position

_CODE = re.compile(r"\[%(\w+)([^\[\]]*)\]")
_SHAPE = re.compile(r"[GRYB](?:[a-h][1-8]){1,2}")


class Node(Struct, frozen=True, omit_defaults=True, gc=False):
    """A position, and the move that led to it. In a list each comes after its parent, and a main move first."""

    id: int
    parent: int | None = None  # None for a first position
    move: str = ""  # in UCI, or `PASS`
    san: str = ""
    marks: tuple[int, ...] = ()  # NAGs
    comment: str = ""
    preface: str = ""  # a comment that opens a variation
    shapes: tuple[str, ...] = ()  # as in PGN: Ge2e4 is a green arrow, and Re4 a red circle


class Chapter(Struct, frozen=True):
    title: str
    rules: str
    fen: str
    nodes: Sequence[Node]
    turned: bool = False  # so that Black is at the bottom


class TreeReader:
    """It numbers nodes on from game to game. A variation that cannot be played is left out, and noted."""

    def __init__(self) -> None:
        self.count = 0
        self.bad_variations: list[Finding] = []

    def nodes(self, game: WrittenGame, board: chess.Board) -> list[Node]:
        """Raises `Unplayable` for a fault in the main line."""
        root = self._annotated(game, Node(self._next_id()), game.main.notes.get(0, ()), board.turn)
        return [root, *self._line(game, game.main, root.id, board)]

    def _line(self, game: WrittenGame, line: Line, parent: int, board: chess.Board) -> list[Node]:
        nodes = []
        for ply, text in enumerate(line.moves, 1):
            move = chess.Move.null() if text == NULL_MOVE else find_written(board, text)
            node, notes = Node(self._next_id(), parent, move.uci(), board.san(move)), line.notes.get(ply, ())
            if ply == 1 and line is not game.main:
                node = replace(node, preface=self._annotated(game, node, line.notes.get(0, ()), board.turn).comment)
            nodes.append(self._annotated(game, node, notes, board.turn))
            for variation in (note for note in notes if isinstance(note, Line)):
                try:
                    nodes += self._line(game, variation, parent, board.copy(stack=False))
                except Unplayable as unplayable:
                    self.bad_variations.append(unplayable.finding)
            board.push(move)
            parent = node.id
        return nodes

    def _next_id(self) -> int:
        self.count += 1
        return self.count - 1

    @staticmethod
    def _annotated(game: WrittenGame, node: Node, notes: Sequence[str | Line], mover: chess.Color) -> Node:
        if not notes:
            return node
        texts = [note for note in notes if isinstance(note, str)]
        texts = [glyph(text, mover).removesuffix("}") if text[0] == "$" else text for text in texts]
        said = game.charset.legible(" ".join(text[1:] for text in texts if text[0] == "{").replace("\n", " "))
        drawn = " ".join(value for name, value in _CODE.findall(said) if name in ("cal", "csl"))
        return replace(
            node,
            marks=tuple(dict.fromkeys(int(text[1:]) for text in texts if text[0] == "$")),
            comment=" ".join(_CODE.sub(" ", said).split()),
            shapes=tuple(dict.fromkeys(_SHAPE.findall(drawn)))[:MOST_SHAPES],
        )


def nodes_in(pgn: str, board: chess.Board) -> list[Node]:
    """Of one game that this program has written."""
    game = next(each for each in read_games(iter([pgn.encode()]), "utf-8") if isinstance(each, WrittenGame))
    return TreeReader().nodes(game, board)


def title_in(tags: Mapping[str, str]) -> str:
    """A study's name for the chapter, or else who played, or the event."""
    known = {name: value for name, value in tags.items() if value.strip("?. ")}
    players = " - ".join(known[side] for side in ("White", "Black") if side in known)
    return known.get("ChapterName") or players or known.get("Event", "")


def movetext_of(nodes: Sequence[Node], first_ply: int) -> str:
    """It is no recursion, since variations that are made by hand can nest without end."""
    children: dict[int | None, list[Node]] = {}
    for node in nodes:
        children.setdefault(node.parent, []).append(node)
    words, needs_number = [*_notes(nodes[0])], True
    ahead: list[str | tuple[Sequence[Node], int]] = [(children.get(nodes[0].id, ()), first_ply)]
    while ahead:
        if isinstance(next_up := ahead.pop(), str):
            words.append(next_up)
            needs_number = True
            continue
        choices, ply = next_up
        if choices:
            main, *others = choices
            words += [comment(main.preface)] * bool(main.preface)
            words += [move_number(ply)] * (needs_number or bool(main.preface) or not ply % 2)
            words += [main.san, *_notes(main)]
            needs_number = words[-1].endswith("}")
            ahead.append((children.get(main.id, ()), ply + 1))
            for other in reversed(others):
                ahead += [")", ([other], ply), "("]
    return " ".join(words)


def _notes(node: Node) -> Iterator[str]:
    yield from (f"${mark}" for mark in node.marks)
    codes = {"csl": [each for each in node.shapes if len(each) == 3], "cal": [e for e in node.shapes if len(e) > 3]}
    drawn = "".join(f"[%{name} {','.join(shapes)}]" for name, shapes in codes.items() if shapes)
    if node.comment or drawn:
        yield comment(f"{node.comment} {drawn}")
