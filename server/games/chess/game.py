"""Solo chess, in which one id moves both sides. Its steps are moves in UCI spelling, `draw` and `end`."""

from collections.abc import Sequence

from server.games.chess import manual
from server.games.chess.base import LOOKING, MOVE, ChessBase
from server.games.chess.imported import ImportedGame
from server.games.chess.match import ChessMatch, read_computer_game
from server.games.chess.moves import find_move
from server.games.chess.rules import RuleSet, claimable_draw
from server.games.chess.setup import read_setup
from server.games.interface import Answer, Game, GameCommand, Origin, Setup, Supplies, by_name
from server.games.refusal import Code, Refusal
from server.games.views import View


class ChessGame(ChessBase):
    __slots__ = ()

    for_two = ChessMatch

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        word, _, rest = arguments.partition(" ")
        if word.lower() == "computer":
            return read_computer_game(rest, supplies.chance)
        rules, fen = read_setup(arguments, supplies.chance)
        return Setup(rules.value, {"rules": rules.value, "fen": fen})

    @classmethod
    def begin(cls, origin: Origin) -> Game:
        if "imported" in origin.facts:
            return ImportedGame(origin)
        return ChessMatch(origin) if "match" in origin.facts else cls(origin)

    def replay(self, step: str) -> None:
        if step == "end":
            self.end()
        elif step == "draw":
            self.claim_draw("")
        else:
            self._play(find_move(self._board, step, self._check))

    def retell(self, step: str) -> Sequence[View]:
        return super().retell(step) if step in ("end", "draw") else self.move(step).views

    def claim_draw(self, _: str) -> Answer:
        if self._rules is RuleSet.CAPTURE:
            raise Refusal(Code.NOT_ALLOWED, "the capture rules have no draw to claim; `end` decides on the scores")
        self.result = claimable_draw(self._board)
        if self.result is None:
            raise Refusal(Code.NOT_ALLOWED, manual.NOTHING_TO_CLAIM, "no-draw-to-claim")
        return Answer((), "draw")

    commands = by_name(MOVE, GameCommand(manual.DRAW, claim_draw, changes=True), *LOOKING)
