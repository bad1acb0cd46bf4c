"""A game of chess. Its steps are moves in UCI spelling, `draw` and `end`."""

import sys
import textwrap
from collections.abc import Sequence

import chess

from server.games.chess import manual, record
from server.games.chess.moves import find_move
from server.games.chess.rules import SIDES, RuleSet, claimable_draw, draw, in_check, new_board, push, result_of, win
from server.games.chess.score import scores
from server.games.chess.setup import read_setup
from server.games.chess.spelling import looks_like_a_move
from server.games.chess.views import BoardView, describe, plain_rows
from server.games.interface import Answer, Game, GameCommand, Origin, Setup, Supplies, by_name
from server.games.refusal import Code, Refusal, quoted
from server.games.views import Text, View

_CAPTIONS = {
    RuleSet.CAPTURE: "Chess, won by capturing the king.",
    RuleSet.STANDARD: "Chess, standard rules.",
    RuleSet.CHESS960: "Chess960.",
}


class ChessGame(Game):
    __slots__ = ("_board", "_check", "_moves", "_origin", "_rules")

    kind = "chess"

    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._rules = RuleSet(origin.facts["rules"])
        self._board = self._first_position()
        self._moves: list[str] = []
        self._check = in_check(self._board)
        self.result = result_of(self._board, self._check)

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        rules, fen = read_setup(arguments, supplies.chance)
        return Setup(rules.value, {"rules": rules.value, "fen": fen})

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        return cls._MOVE if looks_like_a_move(line) else None

    def replay(self, step: str) -> None:
        if step == "end":
            self.end()
        elif step == "draw":
            self.claim_draw("")
        else:
            self._play(find_move(self._board, step, self._check))

    def move(self, text: str) -> Answer:
        move = find_move(self._board, text, self._check)
        caption = describe(self._board, move)
        step = self._play(move)
        return Answer([BoardView(self._board, self._check, caption, step, self.result is not None)], step)

    def claim_draw(self, _: str) -> Answer:
        if self._rules is RuleSet.CAPTURE:
            raise Refusal(Code.NOT_ALLOWED, "the capture rules have no draw to claim; `end` decides on the scores")
        self.result = claimable_draw(self._board)
        if self.result is None:
            raise Refusal(
                Code.NOT_ALLOWED,
                "nothing to claim: that takes the same position three times, or 50 moves with no capture or pawn move",
            )
        return Answer((), "draw")

    def end(self) -> Answer:
        white, black = scores(plain_rows(self._board)).values()
        how = f"on points, {max(white, black)} to {min(white, black)}"
        self.result = draw(how) if white == black else win(white > black, how)
        return Answer([self._scores()], "end")

    def board(self) -> Sequence[View]:
        last_move = self._moves[-1] if self._moves else None
        return [BoardView(self._board, self._check, _CAPTIONS[self._rules], last_move, self.result is not None)]

    def history(self) -> Sequence[View]:
        san = record.in_san(self._first_position(), self._moves)
        sheet = record.score_sheet(self._first_position(), san)
        return [Text(*sheet or ["No moves yet."], moves=list(self._moves), san=san)]

    def status(self) -> Sequence[View]:
        rules, turn = self._rules.value, chess.COLOR_NAMES[self._board.turn]
        facts = Text(f"rules: {rules}", f"turn: {turn}", rules=rules, turn=turn, fen=self._board.fen(), result=None)
        return [facts, self._scores()]

    def fen(self, _: str) -> Answer:
        fen = self._board.fen()
        return Answer([Text(fen, fen=fen)])

    def pgn(self, _: str) -> Answer:
        sheet = record.score_sheet(self._first_position(), record.in_san(self._first_position(), self._moves))
        lines = record.pgn(self._rules, self._origin, sheet, self.result)
        return Answer([Text(*lines, pgn="\n".join(lines) + "\n")])

    def legal_moves(self, square: str) -> Answer:
        square = square.lower()
        if square and square not in chess.SQUARE_NAMES:
            raise Refusal(Code.BAD_ARGUMENT, f"{quoted(square)} is no square: they run from a1 to h8")
        sources = chess.BB_SQUARES[chess.parse_square(square)] if square else chess.BB_ALL
        moves = [] if self.result else sorted(move.uci() for move in self._board.generate_legal_moves(sources))
        none = "The game is over." if self.result else f"{SIDES[self._board.turn]} has no move from {square}."
        return Answer([Text(*textwrap.wrap(" ".join(moves), 79) or [none], moves=moves)])

    def _play(self, move: chess.Move) -> str:
        step = sys.intern(move.uci())  # all games share a few thousand spellings
        push(self._board, move)
        self._check = in_check(self._board)
        self.result = result_of(self._board, self._check)
        self._moves.append(step)
        return step

    def _first_position(self) -> chess.Board:
        return new_board(self._rules, self._origin.facts["fen"])

    def _scores(self) -> View:
        points = scores(plain_rows(self._board))
        return Text(*(f"{side}: {value}" for side, value in points.items()), scores=points)

    _MOVE = GameCommand(manual.MOVE, move, changes=True)
    commands = by_name(
        _MOVE,
        GameCommand(manual.MOVES, legal_moves),
        GameCommand(manual.DRAW, claim_draw, changes=True),
        GameCommand(manual.FEN, fen),
        GameCommand(manual.PGN, pgn),
    )
    manual = manual.CHESS
