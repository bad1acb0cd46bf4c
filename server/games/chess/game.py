"""Solo chess, in which one id moves both sides. Its steps are moves in UCI spelling, `undo`, `draw` and `end`."""

from collections.abc import Sequence

import chess

from server.games.chess import manual
from server.games.chess.base import LOOKING, MOVE, ChessBase
from server.games.chess.imported import ImportedGame
from server.games.chess.match import ChessMatch
from server.games.chess.rules import RuleSet
from server.games.chess.setup import read_setup
from server.games.interface import Answer, Game, GameCommand, Origin, Setup, Supplies, by_name
from server.games.refusal import Code, Refusal
from server.games.views import View
from server.words import tr

_LONGEST_REVERSIBLE_RUN = 150  # half-moves, after which the game is drawn


class SoloGame(ChessBase):
    __slots__ = ("_whole_board",)

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        # The board in play forgets its moves. This one keeps them all, and catches up only for `undo`.
        self._whole_board: chess.Board | None = None

    def replay(self, step: str) -> None:
        if step == "end":
            self.end()
        elif step == "undo":
            self._take_back()
        elif step == "draw":
            self.claim_draw("")
        else:
            self._replay_move(step)

    def retell(self, step: str) -> Sequence[View]:
        return super().retell(step) if step in ("end", "draw", "undo") else self.move(step).views

    def claim_draw(self, _: str) -> Answer:
        if self._rules.name == RuleSet.CAPTURE:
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
        self._position, self._diagram, self._written = self._rules.position_on(recent.root()), None, None
        for each in recent.move_stack:
            self._position.play(each)


UNDO = GameCommand(manual.UNDO, SoloGame.undo, changes=True, slow=True)


class ChessGame(SoloGame):
    __slots__ = ()

    for_two = ChessMatch
    commands = by_name(MOVE, UNDO, GameCommand(manual.DRAW, SoloGame.claim_draw, changes=True), *LOOKING)

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        return solo_setup(*read_setup(arguments, supplies.chance))

    @classmethod
    def begin(cls, origin: Origin) -> Game:
        if "imported" in origin.facts:
            return ImportedGame(origin)
        return ChessMatch(origin) if "match" in origin.facts else cls(origin)


def solo_setup(rules: RuleSet, fen: str) -> Setup:
    return Setup(rules.value, {"rules": rules.value, "fen": fen})
