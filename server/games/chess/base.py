"""What every form of chess shares: a board, the moves that led to it, and the ways to look at them."""

import textwrap
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import ClassVar

import chess

from server.games.chess import manual, record
from server.games.chess.diagram import Diagram
from server.games.chess.endings import on_points
from server.games.chess.score import scores
from server.games.chess.shortcuts import SPELLINGS
from server.games.chess.showing import ChessHistory, ChessRecord, Frozen, Goal, frozen
from server.games.chess.spelling import looks_like_a_move
from server.games.chess.variants import CHESS_VARIANTS, Variant
from server.games.chess.views import BoardView
from server.games.interface import Answer, Game, GameCommand, Origin
from server.games.match.results import MatchResult
from server.games.refusal import Code, Refusal, shortened
from server.games.text import whole_number
from server.games.views import Text, View
from server.words import Words, tr, trn

_LONGEST_VARIATION = 200
_LONGEST_IN_NOTES = 500  # half-moves of an author's variation
_PASS = chess.Move.null()
NO_NOTES: Mapping[int, str] = MappingProxyType({})
_NO_MOVE = (tr("Black has no move from {square}."), tr("White has no move from {square}."))  # by chess.Color
_SHORTEST_REPETITION = 8  # half-moves, for a position to stand three times


class ChessBase(Game):
    __slots__ = ("_diagram", "_moves", "_origin", "_position", "_rules", "_written")

    kind = "chess"
    manual = manual.CHESS
    # Under 1 a flag drew only for lack of material, and not by the moves that were left. Under 2 the search of those
    # moves had no bound.
    rules_version = 3
    rule_sets: ClassVar[Mapping[str, Variant]] = CHESS_VARIANTS

    result: MatchResult | None
    _diagram: Diagram | None  # None until someone looks, so that a replay draws nothing
    _written: tuple[list[str], chess.Board] | None  # the moves written in SAN so far, and the board after them

    def __init__(self, origin: Origin) -> None:
        self._origin, self._rules = origin, self.rule_sets[origin.facts["rules"]]
        self.set_up()

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        return MOVE if looks_like_a_move(line) else None

    @property
    def first_fen(self) -> str:
        return str(self._origin.facts["fen"])

    @property
    def goal(self) -> Goal | None:
        return None

    @property
    def has_notes(self) -> bool:
        """Comments, marks or variations."""
        return False

    @property
    def may_be_studied(self) -> bool:
        """Not while someone else is playing it."""
        return self.result is not None or "match" not in self._origin.facts

    @property
    def _board(self) -> chess.Board:
        return self._position.board

    def score_so_far(self) -> tuple[chess.Board, list[str]]:
        """The first position, and the moves in UCI spelling."""
        return self._first_position(), [*self._moves]

    def set_up(self) -> None:
        self._position = self._rules.position_on(self._first_position())
        self._moves: list[str] = []
        self._diagram = self._written = None
        self.result = self._rules.result_of(self._position)

    def move(self, text: str) -> Answer:
        position, diagram = self._position, self._diagram or self._drawn()
        board = position.board
        move, before = self._rules.find_move(board, text, position.check), frozen(board)
        step = self._play(move)
        over, can_claim = self.result is not None, board.halfmove_clock >= _SHORTEST_REPETITION and self._can_claim()
        view = BoardView(board, diagram, position.check, diagram.caption, step, over, before, move, can_claim)
        return Answer([view], step)

    def claimable_draw(self) -> MatchResult | None:
        return self._rules.claimable_draw(self._position) if self._rules.claimable_draw else None

    def end(self) -> Answer:
        return self.stop()

    def stop(self) -> Answer:
        """What `end` does, where it is allowed."""
        points = self._scores()
        self.result = on_points(*points.values())
        return Answer([_score_lines(points)], "end")

    def board(self) -> Sequence[View]:
        return [self._board_view(self.goal.sentence if self.goal else self._rules.caption)]

    def for_a_page(self, most: int | None = None) -> Sequence[View]:
        """With `most`, it leaves out the moves unless writing so many more in SAN is enough."""
        is_whole = self.write_out(most or len(self._moves))
        history = ChessHistory(self.first_fen, *(([*self._moves], [*self._san()]) if is_whole else ([], [])))
        tags = self._origin.facts.get("imported", {}).get("tags")
        return [ChessRecord(self._rules.name, self.goal, history, tags, self.has_notes), self._board_view("")]

    def history(self) -> Sequence[View]:
        san = self._san()
        sheet: Sequence[Words] = record.score_sheet(self._first_position(), san)
        return [
            Text(*(sheet or [tr("No moves yet.")]), moves=list(self._moves), san=list(san), first_fen=self.first_fen)
        ]

    def write_out(self, most: int) -> bool:
        """Put so many more moves into SAN, and say whether all are done. `history` and `pgn` then take little time."""
        san, board = self._written = self._written or ([], self._first_position())
        san += record.in_san(board, self._moves[len(san) : len(san) + most])
        return len(san) == len(self._moves)

    def status(self) -> Sequence[View]:
        rules, turn = self._rules.name, chess.COLOR_NAMES[self._board.turn]
        facts = Text(f"rules: {rules}", f"turn: {turn}", rules=rules, turn=turn, fen=self._board.fen(), result=None)
        return [facts, _score_lines(self._scores())]

    def fen(self, _: str) -> Answer:
        fen = self._board.fen()
        return Answer([Text(fen, fen=fen)])

    def pgn(self, _: str) -> Answer:
        lines = self.pgn_lines()
        return Answer([Text(*lines, pgn="\n".join(lines) + "\n")])

    def pgn_lines(self, notes: Mapping[int, str] = NO_NOTES) -> list[str]:
        """`notes` holds PGN to put after half-moves, before any of the game's own."""
        return record.pgn(self._rules, self._origin, self._san(), self.result, notes)

    def legal_moves(self, square: str) -> Answer:
        square = square.lower()
        if square and square not in chess.SQUARE_NAMES:
            message = tr('"{word}" is no square: they run from a1 to h8.', word=shortened(square))
            raise Refusal(Code.BAD_ARGUMENT, message, "no-such-square")
        sources = chess.BB_SQUARES[chess.parse_square(square)] if square else chess.BB_ALL
        moves = [] if self.result else sorted(move.uci() for move in self._board.generate_legal_moves(sources))
        none = tr("The game is over.") if self.result else _NO_MOVE[self._board.turn].filled(square=square)
        lines: Sequence[Words] = textwrap.wrap(" ".join(moves), 79)
        return Answer([Text(*lines or [none], moves=moves)])

    def position(self, text: str) -> Answer:
        view, _ = self.looking_at(ply := self._read_ply(text))
        line = trn(
            "After {ply} of {count} half-move.", "After {ply} of {count} half-moves.", count=len(self._moves), ply=ply
        )
        return Answer([view, Text(line, looking_at=ply, **self._legal_to_try(view))])

    def try_moves(self, text: str) -> Answer:
        word, *tried = text.split() or [""]
        self._check_variation(tried)
        view, san = self.looking_at(ply := self._read_ply(word), tried)
        line = trn(
            "After {ply} half-move, and then {moves}. Nothing is stored.",
            "After {ply} half-moves, and then {moves}. Nothing is stored.",
            ply=ply,
            moves=" ".join(san),
        )
        return Answer([view, Text(line, looking_at=ply, tried=san, **self._legal_to_try(view))])

    def looking_at(
        self, ply: int, tried: Sequence[str] = (), *, by_a_page: bool = False
    ) -> tuple[BoardView, list[str]]:
        """The board after so many half-moves and then the moves to try, and those in SAN.

        A page also follows the variations in a game's notes this way. Those can be longer, and can pass a move.
        """
        follows_notes = by_a_page and bool(tried) and self.has_notes
        if tried:
            self._check_variation(tried, _LONGEST_IN_NOTES if follows_notes else _LONGEST_VARIATION)
        if ply > len(self._moves):
            raise self._no_such_ply()
        position, last, san = self._rules.position_on(board := self._first_position()), None, []
        diagram = Diagram(board)
        for last in map(chess.Move.from_uci, self._moves[:ply]):
            diagram.play(last)
            position.play(last)
        for each in tried:
            if follows_notes and each == _PASS.uci() and not position.check:
                san.append(board.san_and_push(last := _PASS))
                position = self._rules.position_on(board)
                continue
            diagram.play(last := self._rules.find_move(board, each, position.check))
            san.append(board.san(last))
            position.play(last)
        caption, last_move = diagram.caption or tr("The first position."), last.uci() if last else None
        rules_from = _unless_won(board) if self.may_be_studied else None
        return BoardView(board, diagram, position.check, caption, last_move, True, rules_from), san

    def _check_variation(self, tried: Sequence[str], most: int = _LONGEST_VARIATION) -> None:
        if not self.may_be_studied:
            raise Refusal(Code.NOT_ALLOWED, tr("Other moves can be tried once the game is over."), "still-being-played")
        if not 1 <= len(tried) <= most:
            message = trn("Try 1 to {most} move at a time.", "Try 1 to {most} moves at a time.", most=most)
            advice = tr("Give a number of half-moves, and then the moves.")
            raise Refusal(Code.BAD_ARGUMENT, message, "variation-length", advice=advice)

    def _read_ply(self, text: str) -> int:
        if (ply := whole_number(text)) is None:
            raise self._no_such_ply()
        return ply

    def _no_such_ply(self) -> Refusal:
        message = tr("Give a number of half-moves, from 0 to {most}.", most=len(self._moves))
        return Refusal(Code.BAD_ARGUMENT, message, "no-such-ply")

    def _legal_to_try(self, view: BoardView) -> dict[str, Sequence[str]]:
        return {"legal": view.position.legal} if self.may_be_studied else {}

    def _can_claim(self) -> bool:
        return self.result is None and self.claimable_draw() is not None

    def _replay_move(self, step: str) -> None:
        self._play(self._rules.find_move(self._position.board, step, self._position.check))

    def _play(self, move: chess.Move) -> str:
        step = move.uci() if move.promotion else SPELLINGS[move.from_square][move.to_square]
        self._position.play(move)
        if self._diagram:
            self._diagram.play(move)
        self.result = self._rules.result_of(self._position)
        self._moves.append(step)
        return step

    def _san(self) -> Sequence[str]:
        self.write_out(len(self._moves))
        assert self._written
        return self._written[0]

    def _first_position(self) -> chess.Board:
        return self._rules.new_board(self.first_fen)

    def _board_view(self, caption: Words) -> View:
        board, last_move, over = self._board, self._moves[-1] if self._moves else None, self.result is not None
        check, can_claim = self._position.check, self._can_claim()
        return BoardView(board, self._drawn(), check, caption, last_move, over, _unless_won(board), None, can_claim)

    def _drawn(self) -> Diagram:
        self._diagram = self._diagram or Diagram(self._board)
        return self._diagram

    def _scores(self) -> dict[str, float]:
        return scores(self._drawn().rows())


def _unless_won(board: chess.Board) -> Frozen | None:
    """A frozen board would not know that a goal has been reached."""
    return None if board.is_variant_end() else frozen(board)


def _score_lines(points: dict[str, float]) -> View:
    return Text(*(f"{side}: {value}" for side, value in points.items()), scores=points)


MOVE = GameCommand(manual.MOVE, ChessBase.move, changes=True)
# The commands that only look, and so work in every form.
LOOKING = (
    GameCommand(manual.MOVES, ChessBase.legal_moves),
    GameCommand(manual.POSITION, ChessBase.position),
    GameCommand(manual.TRY, ChessBase.try_moves, slow=True),
    GameCommand(manual.FEN, ChessBase.fen),
    GameCommand(manual.PGN, ChessBase.pgn),
)
