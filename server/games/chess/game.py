"""Solo chess, in which one id moves both sides. Its steps are moves in UCI spelling, `undo`, `draw` and `end`."""

from collections.abc import Sequence

import chess

from server.games.chess import manual
from server.games.chess.base import LOOKING, MOVE, ChessBase
from server.games.chess.imported import ImportedGame
from server.games.chess.match import ChessMatch, read_computer_game
from server.games.chess.moves import find_move
from server.games.chess.rules import RuleSet, position_on
from server.games.chess.setup import read_setup
from server.games.interface import Answer, Game, GameCommand, Origin, Setup, Supplies, by_name
from server.games.refusal import Code, Refusal
from server.games.views import View
from server.words import tr

_LONGEST_REVERSIBLE_RUN = 150  # half-moves, after which the game is drawn


class ChessGame(ChessBase):
    __slots__ = ("_whole_board",)

    for_two = ChessMatch

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        # The board in play forgets its moves. This one keeps them all, and catches up only for `undo`.
        self._whole_board: chess.Board | None = None

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        word, _, rest = arguments.partition(" ")
        if word.lower() == "computer":
            return read_computer_game(rest, supplies.chance)
        return solo_setup(*read_setup(arguments, supplies.chance))

    @classmethod
    def begin(cls, origin: Origin) -> Game:
        if "imported" in origin.facts:
            return ImportedGame(origin)
        return ChessMatch(origin) if "match" in origin.facts else cls(origin)

    def replay(self, step: str) -> None:
        if step == "end":
            self.end()
        elif step == "undo":
            self._take_back()
        elif step == "draw":
            self.claim_draw("")
        else:
            self._play(find_move(self._position.board, step, self._position.check))

    def retell(self, step: str) -> Sequence[View]:
        return super().retell(step) if step in ("end", "draw", "undo") else self.move(step).views

    def claim_draw(self, _: str) -> Answer:
        if self._rules is RuleSet.CAPTURE:
            message, advice = tr("The capture rules have no draw to claim."), tr("`end` decides on the scores.")
            raise Refusal(Code.NOT_ALLOWED, message, "capture-has-no-draw", advice=advice)
        self.result = self.claimable_draw()
        if self.result is None:
            message = tr(
                "There is no draw to claim: that takes the same position three times, "
                "or 50 moves with no capture or pawn move."
            )
            raise Refusal(Code.NOT_ALLOWED, message, "no-draw-to-claim")
        return Answer((), "draw")

    def undo(self, _: str) -> Answer:
        if not self._moves:
            raise Refusal(Code.NOT_ALLOWED, tr("There is no move to take back."), "nothing-to-take-back")
        self._take_back()
        return Answer([self._board_view(tr("The last move is taken back."))], "undo")

    def _take_back(self) -> None:
        whole = self._whole_board = self._whole_board or self._first_position()
        for move in self._moves[len(whole.move_stack) :]:
            whole.push(chess.Move.from_uci(move))
        whole.pop()
        self._moves.pop()
        recent = whole.copy(stack=min(whole.halfmove_clock, _LONGEST_REVERSIBLE_RUN))
        self._position, self._diagram, self._written = position_on(recent.root()), None, None
        for each in recent.move_stack:
            self._position.play(each)

    commands = by_name(
        MOVE,
        GameCommand(manual.UNDO, undo, changes=True, slow=True),
        GameCommand(manual.DRAW, claim_draw, changes=True),
        *LOOKING,
    )


def solo_setup(rules: RuleSet, fen: str) -> Setup:
    return Setup(rules.value, {"rules": rules.value, "fen": fen})
