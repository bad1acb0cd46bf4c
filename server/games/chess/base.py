"""What every form of chess shares: a board, the moves that led to it, and the ways to look at them."""

import textwrap
from collections.abc import Mapping, Sequence
from types import MappingProxyType

import chess

from server.games.chess import manual, record
from server.games.chess.diagram import Diagram
from server.games.chess.endings import NAME_OF_COLOUR, on_points
from server.games.chess.moves import find_move
from server.games.chess.rules import RuleSet, new_board, position_on, result_of
from server.games.chess.score import scores
from server.games.chess.shortcuts import in_check, push
from server.games.chess.spelling import looks_like_a_move
from server.games.chess.views import BoardView
from server.games.interface import Answer, Game, GameCommand, Origin
from server.games.match.results import MatchResult
from server.games.refusal import Code, Refusal, quoted
from server.games.text import counted, whole_number
from server.games.views import Text, View

# All games share these, where each would otherwise keep its own.
_SPELLINGS = [[source + target for target in chess.SQUARE_NAMES] for source in chess.SQUARE_NAMES]
_LONGEST_VARIATION = 200
NO_NOTES: Mapping[int, str] = MappingProxyType({})
_CAPTIONS = {
    RuleSet.CAPTURE: "Chess, won by capturing the king.",
    RuleSet.STANDARD: "Chess, standard rules.",
    RuleSet.CHESS960: "Chess960.",
}


class ChessBase(Game):
    __slots__ = ("_diagram", "_moves", "_origin", "_position", "_rules", "_scribe")

    kind = "chess"
    manual = manual.CHESS
    # Under 1 a flag drew only for lack of material, and not by the moves that were left. Under 2 the search of those
    # moves had no bound.
    rules_version = 3

    result: MatchResult | None
    _diagram: Diagram | None  # None until someone looks, so that a replay draws nothing
    _scribe: tuple[list[str], chess.Board] | None  # the moves written in SAN so far, and the board after them

    def __init__(self, origin: Origin) -> None:
        self._origin, self._rules = origin, RuleSet(origin.facts["rules"])
        self.set_up()

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        return MOVE if looks_like_a_move(line) else None

    @property
    def first_fen(self) -> str:
        return str(self._origin.facts["fen"])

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
        self._position = position_on(self._first_position())
        self._moves: list[str] = []
        self._diagram = self._scribe = None
        self.result = result_of(self._position)

    def move(self, text: str) -> Answer:
        position, diagram = self._position, self._diagram or self._drawn()
        step = self._play(find_move(position.board, text, position.check))
        over = self.result is not None
        return Answer([BoardView(position.board, diagram, position.check, diagram.caption, step, over)], step)

    def end(self) -> Answer:
        points = self._scores()
        self.result = on_points(*points.values())
        return Answer([_score_lines(points)], "end")

    def board(self) -> Sequence[View]:
        return [self._board_view(_CAPTIONS[self._rules])]

    def history(self) -> Sequence[View]:
        san = self._san()
        sheet = record.score_sheet(self._first_position(), san)
        return [Text(*sheet or ["No moves yet."], moves=list(self._moves), san=list(san), first_fen=self.first_fen)]

    def write_out(self, most: int) -> bool:
        """Put so many more moves into SAN, and say whether all are done. `history` and `pgn` then take little time."""
        # A page asks after every move, so each move is written out only once.
        san, board = self._scribe = self._scribe or ([], self._first_position())
        san += record.in_san(board, self._moves[len(san) : len(san) + most])
        board.clear_stack()
        return len(san) == len(self._moves)

    def status(self) -> Sequence[View]:
        rules, turn = self._rules.value, chess.COLOR_NAMES[self._board.turn]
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
            raise Refusal(Code.BAD_ARGUMENT, f"{quoted(square)} is no square: they run from a1 to h8")
        sources = chess.BB_SQUARES[chess.parse_square(square)] if square else chess.BB_ALL
        moves = [] if self.result else sorted(move.uci() for move in self._board.generate_legal_moves(sources))
        none = "The game is over." if self.result else f"{NAME_OF_COLOUR[self._board.turn]} has no move from {square}."
        return Answer([Text(*textwrap.wrap(" ".join(moves), 79) or [none], moves=moves)])

    def position(self, text: str) -> Answer:
        ply, board, diagram = self._after(text)
        caption = diagram.caption or "The first position."
        view = BoardView(board, diagram, in_check(board), caption, self._moves[ply - 1] if ply else None, over=True)
        line = f"After {ply} of {counted(len(self._moves), 'half-move')}."
        return Answer([view, Text(line, looking_at=ply, **self._legal_to_try(board))])

    def try_moves(self, text: str) -> Answer:
        word, *tried = text.split() or [""]
        if not self.may_be_studied:
            raise Refusal(Code.NOT_ALLOWED, "other moves can be tried once the game is over", "still-being-played")
        if not 1 <= len(tried) <= _LONGEST_VARIATION:
            raise Refusal(Code.BAD_ARGUMENT, f"give a number of half-moves, and then 1 to {_LONGEST_VARIATION} moves")
        (ply, board, diagram), san = self._after(word), []
        for each in tried:
            san.append(board.san(move := find_move(board, each, in_check(board))))
            diagram.play(move)
            push(board, move)
        view = BoardView(board, diagram, in_check(board), diagram.caption, move.uci(), over=True)
        line = f"After {counted(ply, 'half-move')}, and then {' '.join(san)}. Nothing is stored."
        return Answer([view, Text(line, looking_at=ply, tried=san, **self._legal_to_try(board))])

    def _after(self, plies: str) -> tuple[int, chess.Board, Diagram]:
        ply = whole_number(plies)
        if ply is None or ply > len(self._moves):
            raise Refusal(Code.BAD_ARGUMENT, f"give a number of half-moves, from 0 to {len(self._moves)}")
        board = self._first_position()
        diagram = Diagram(board)
        for move in map(chess.Move.from_uci, self._moves[:ply]):
            diagram.play(move)
            push(board, move)
        return ply, board, diagram

    def _legal_to_try(self, board: chess.Board) -> dict[str, list[str]]:
        return {"legal": [move.uci() for move in board.legal_moves]} if self.may_be_studied else {}

    def _play(self, move: chess.Move) -> str:
        step = move.uci() if move.promotion else _SPELLINGS[move.from_square][move.to_square]
        self._position.play(move)
        if self._diagram:
            self._diagram.play(move)
        self.result = result_of(self._position)
        self._moves.append(step)
        return step

    def _san(self) -> Sequence[str]:
        self.write_out(len(self._moves))
        assert self._scribe
        return self._scribe[0]

    def _first_position(self) -> chess.Board:
        return new_board(self._rules, self.first_fen)

    def _board_view(self, caption: str) -> View:
        last_move = self._moves[-1] if self._moves else None
        return BoardView(self._board, self._drawn(), self._position.check, caption, last_move, self.result is not None)

    def _drawn(self) -> Diagram:
        self._diagram = self._diagram or Diagram(self._board)
        return self._diagram

    def _scores(self) -> dict[str, float]:
        return scores(self._drawn().rows())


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
