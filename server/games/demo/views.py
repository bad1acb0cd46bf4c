"""A teacher's board as the class sees it, and what its teacher is told besides."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, cast

import chess
from msgspec import Struct, to_builtins

from server.games.chess.diagram import Diagram
from server.games.chess.record import move_number
from server.games.chess.tree import PASS, Chapter, Node
from server.games.chess.views import BoardView
from server.games.demo.boards import legal_in, push, to_answer
from server.games.demo.study import Study
from server.games.layout import wrapped
from server.games.views import Sided, Style
from server.words import Words, joined, tr, trn

_PASSES = (tr("Black passes."), tr("White passes."))  # by chess.Color


class Asking(StrEnum):
    OPEN = "open"
    CLOSED = "closed"  # and not revealed: the teacher has gone elsewhere since it was asked
    REVEALED = "revealed"


class Part(StrEnum):
    """Of what is said under the board."""

    SHAPES = "shapes"
    COMMENT = "comment"
    QUESTION = "question"


class Tally(Struct, frozen=True):
    move: str
    san: str
    count: int


class Asked(NamedTuple):
    """The last question in a position."""

    number: int | None
    asking: Asking | None
    revealed: Sequence[Tally]
    board: chess.Board

    def tally(self, counts: Iterable[tuple[str, int]]) -> list[Tally]:
        return [Tally(move, self.board.san(chess.Move.from_uci(move)), count) for move, count in counts]


class DemoBoard(Struct):
    """All that the class is told. Nothing in it lies ahead of the position."""

    fen: str
    turn: str
    legal: Sequence[str]  # as an answer
    check: bool
    ply: int  # from the chapter's first position
    last_move: str | None
    played: str | None  # that move with its number, as in 3... Nf6
    caption: Words  # and in words
    ending: Words | None
    turned: bool
    shapes: Sequence[str] = ()
    comment: str = ""
    asking: Asking | None = None
    answers: Sequence[Tally] = ()  # once they are revealed, commonest first


class DemoPlace(Struct):
    """For the teacher alone. A page keeps its tree up to date by `nodes`, and reads it anew for another `version`."""

    node: int
    chapter: int  # its root
    version: int
    nodes: Sequence[Node]  # this one, after the pass that has led to it, if any
    next: Sequence[str]  # in SAN, the main move first
    out_of_turn: Sequence[str]  # the moves that the teacher may make besides the legal ones
    shows_comments: bool
    rules: str


class ChapterName(Struct):
    root: int
    title: str


class DemoTree(Struct):
    version: int
    chapters: Sequence[ChapterName]
    chapter: Chapter


class DemoShown(Struct):
    """What a page gets, beside `GameShown`."""

    demo: DemoBoard
    place: DemoPlace | None = None


def position_at(study: Study, at: int) -> tuple[chess.Board, BoardView, DemoBoard]:
    node, played = study.nodes[at], None
    board = study.board(at if node.parent is None else node.parent)
    diagram, caption = Diagram(board), tr("The first position.") if node.parent is None else _PASSES[board.turn]
    if node.parent is not None:
        played = f"{move_number(board.ply())} {node.san}"
        if node.move != PASS:
            diagram.play(chess.Move.from_uci(node.move))
        push(board, node.move)
    legal, check, last_move = legal_in(to_answer(board)), board.is_check(), node.move if diagram.caption else None
    drawn = BoardView(board, diagram, check, diagram.caption or caption, last_move, over=not legal)
    ending = None if legal else tr("Checkmate.") if check else tr("Stalemate.") if _has_a_king(board) else None
    turn, ply, turned = chess.COLOR_NAMES[board.turn], study.places[at].ply, study.chapter_of(at).turned
    words = joined("", [cast(Words, drawn.caption)])  # as a Struct, a `Caption` would be sent field by field
    return board, drawn, DemoBoard(board.fen(), turn, legal, check, ply, last_move, played, words, ending, turned)


def _has_a_king(board: chess.Board) -> bool:
    return type(board) is chess.Board and board.king(board.turn) is not None


class DemoView(Sided):
    """As it stands it is the teacher's, if it has a `place`. With `only`, its lines tell of just that part."""

    __slots__ = ("board", "drawn", "only", "place")

    def __init__(self, drawn: BoardView, board: DemoBoard, place: DemoPlace | None, only: Part | None = None) -> None:
        self.drawn = drawn
        self.board = board
        self.place = place
        self.only = only

    def seen_by(self, side: int) -> "DemoView":
        return DemoView(self.drawn, self.board, None, self.only)

    def about(self, part: Part) -> "DemoView":
        return DemoView(self.drawn, self.board, self.place, part)

    def lines(self, style: Style) -> Sequence[str]:
        if self.only:
            return [line for each in self._remarks(self.only) or [_NOTHING[self.only]] for line in wrapped(each)]
        remarks = [self.board.ending, *(each for part in Part for each in self._remarks(part))]
        if self.place and self.place.next:
            remarks.append(tr("Next: {moves}", moves=", ".join(self.place.next)))
        picture = self.drawn.text(style, self.board.turned).splitlines()
        return [*picture, *(line for each in remarks if each for line in wrapped(each))]

    def fields(self) -> Mapping[str, object]:
        board = self.board
        return {
            **self.drawn.fields(),
            "ply": board.ply,
            "arrows": [shape[1:] for shape in board.shapes],
            "comment": self._comment,
            "turned": board.turned,
            "asking": board.asking,
            **({"answers": to_builtins(board.answers)} if board.asking is Asking.REVEALED else {}),
            **({"next": self.place.next} if self.place else {}),
        }

    def page_fields(self) -> Mapping[str, object]:
        return {"demo": self.board, "place": self.place}

    @property
    def _comment(self) -> str:
        return self.place.nodes[-1].comment if self.place else self.board.comment

    def _remarks(self, part: Part) -> Sequence[Words]:
        board = self.board
        if part is Part.SHAPES and board.shapes:
            marked = ", ".join("-".join(filter(None, (shape[1:3], shape[3:]))) for shape in board.shapes)
            return [tr("Marked on the board: {squares}.", squares=marked)]
        if part is Part.COMMENT and self._comment:
            return [self._comment if board.comment else tr("For you alone: {comment}", comment=self._comment)]
        if part is Part.QUESTION and board.asking is Asking.OPEN:
            return [_ASKED if self.place else tr("What would you play? Type your move: only the teacher sees it.")]
        if part is Part.QUESTION and board.asking is Asking.REVEALED:
            return [tally_line(each.san, each.count) for each in board.answers]
        return []


_ASKED = tr("The class is asked for a move. `answers` shows theirs, and `reveal` ends the question.")
_NOTHING = {
    Part.SHAPES: tr("Nothing is marked on the board."),
    Part.COMMENT: tr("This position shows no comment."),
    Part.QUESTION: tr("Nobody has answered."),
}


class TeachersOnly:
    """Of a step that changes nothing for the class. It is not `Sided`, so they never hear of it."""

    def __init__(self, view: DemoView) -> None:
        self.lines, self.fields, self.page_fields = view.lines, view.fields, view.page_fields


def tally_line(san: str, count: int) -> Words:
    return trn("{move}: {count} answer", "{move}: {count} answers", move=san, count=count)
