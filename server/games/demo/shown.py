"""The ways to look at a teacher's board. As they stand here they are the class's, and look only backwards."""

import textwrap
from collections.abc import Sequence

from msgspec.structs import replace

from server.games.chess import record
from server.games.chess.tree import Chapter, Node
from server.games.demo.boards import find_move, to_answer
from server.games.demo.study import Study, pgn_of
from server.games.demo.views import Asked, Asking, DemoView, Tally, position_at
from server.games.interface import Answer, Game, Setup, Supplies
from server.games.refusal import Code, Refusal
from server.games.text import whole_number
from server.games.views import Text, View
from server.words import Words, tr

_ONLY_TO_LOOK_AT = "the class's side of a board takes no step"


class Shown(Game):
    __slots__ = ("_view", "at", "question", "study")

    kind = "demo"
    has_audience = True

    def __init__(self, study: Study, at: int, view: DemoView | None, question: int | None) -> None:
        self.study = study
        self.at = at
        self.question = question  # the number of the last that was asked in this position
        self._view = view
        self.result = None

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        raise TypeError(_ONLY_TO_LOOK_AT)

    def replay(self, step: str) -> None:
        raise TypeError(_ONLY_TO_LOOK_AT)

    def end(self) -> Answer:
        raise TypeError(_ONLY_TO_LOOK_AT)

    @property
    def view(self) -> DemoView:
        assert self._view
        return self._view

    def board(self) -> Sequence[View]:
        return [self.view]

    def status(self) -> Sequence[View]:
        board = self.view.board
        return [Text(f"turn: {board.turn}", f"ply: {board.ply}", turn=board.turn, fen=board.fen, result=None)]

    def history(self) -> Sequence[View]:
        first, *played = self.study.path(self.at)
        san, fen = [node.san for node in played], self.study.chapter_of(first.id).fen
        sheet: Sequence[Words] = record.score_sheet(self.study.board(first.id), san)
        return [Text(*(sheet or [tr("No moves yet.")]), moves=[node.move for node in played], san=san, first_fen=fen)]

    def fen(self, _: str) -> Answer:
        return Answer([Text(self.view.board.fen, fen=self.view.board.fen)])

    def legal_moves(self, square: str) -> Answer:
        moves = sorted(move for move in self.view.board.legal if move.startswith(square.lower()))
        lines: Sequence[Words] = textwrap.wrap(" ".join(moves), 79)
        return Answer([Text(*lines or [tr("There is no such move.")], moves=moves)])

    def position(self, text: str) -> Answer:
        _, drawn, board = position_at(self.study, self.node_at(text))
        return Answer([DemoView(drawn, board, None)])

    def node_at(self, text: str) -> int:
        """On the line, after so many half-moves."""
        if (ply := whole_number(text)) is not None and self.study.places[node := self._along(ply)].ply == ply:
            return node
        most = self.study.places[self._along(len(self.study.nodes))].ply
        message = tr("Give a number of half-moves, from 0 to {most}.", most=most)
        raise Refusal(Code.BAD_ARGUMENT, message, "no-such-ply")

    def pgn(self, _: str) -> Answer:
        lines = [line for chapter in self.chapters() for line in ("", *pgn_of(chapter))][1:]
        return Answer([Text(*lines, pgn="\n".join(lines) + "\n")])

    def chapters(self) -> list[Chapter]:
        """The bare moves: a title, a mark or an earlier comment could give away what follows."""
        nodes = [Node(each.id, each.parent, each.move, each.san) for each in self.study.path(self.at)]
        return [replace(self.study.chapter_of(self.at), title="", nodes=nodes)]

    def read_answer(self, text: str) -> tuple[int, Tally]:
        """The open question's number, and a pupil's move."""
        if self.view.board.asking is not Asking.OPEN or self.question is None:
            message = tr("No question is open. You can move when the teacher asks.")
            raise Refusal(Code.NOT_ALLOWED, message, "no-question")
        move = find_move(board := to_answer(self.study.board(self.at)), text)
        return self.question, Tally(move.uci(), board.san(move), 1)

    def asked(self) -> Asked:
        return Asked(
            self.question, self.view.board.asking, self.view.board.answers, to_answer(self.study.board(self.at))
        )

    def _along(self, ply: int) -> int:
        return self.study.along(self.at, min(ply, self.study.places[self.at].ply))
