"""Chess between two sides, one of which may be the computer. A move's step is its UCI spelling."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from types import MappingProxyType
from typing import Any

import chess

from server.games.chess import record
from server.games.chess.base import LOOKING, MOVE, NO_NOTES, ChessBase
from server.games.chess.endings import side_of
from server.games.chess.rules import (
    RuleSet,
    can_still_win,
    lacks_material,
    new_board,
    position_on,
    result_of,
)
from server.games.chess.setup import checked_fen, first_fen
from server.games.chess.spelling import read_spelling
from server.games.interface import Answer, Origin, by_name
from server.games.match.match import Match, Search
from server.games.match.terms import STANDARD, Terms
from server.games.refusal import Code, Refusal
from server.games.search.choice import choose
from server.games.views import View
from server.words import tr


class BoardMatch(ChessBase, Match):
    """Whatever its rules."""

    def __init__(self, origin: Origin) -> None:
        self._origin, self._rules = origin, self.rule_sets[origin.facts["rules"]]
        Match.__init__(self, origin)

    def set_up(self) -> None:
        super().set_up()
        self._position.keeps_moves = self.info.computer is not None
        self.turn = side_of(self._board.turn)

    def replay_move(self, step: str) -> None:
        self._replay_move(step)

    def retell_move(self, step: str) -> Sequence[View]:
        return self.move(step).views

    def check_notation(self, text: str) -> None:
        read_spelling(text)

    def end(self) -> Answer:
        return self.stop() if self.info.computer else Match.end(self)

    def picture(self) -> Sequence[View]:
        return ChessBase.board(self)

    def board(self) -> Sequence[View]:
        return Match.board(self)

    def status(self) -> Sequence[View]:
        return [*ChessBase.status(self), self._players_and_terms()]

    def pgn_lines(self, notes: Mapping[int, str] = NO_NOTES, *, clocks: bool = True) -> list[str]:
        clocks_ms = [ply.left_ms for ply in self.plies if clocks and ply.left_ms is not None]
        return record.match_pgn(self._rules, self._origin, self.info, self._san(), clocks_ms, self.result, notes)

    def present_board(self) -> chess.Board:
        """A copy. Against the computer it has the moves since the last capture or pawn move, for an engine."""
        return self._board.copy()

    def search(self) -> Search:
        return partial(choose, self.first_fen, [*self._moves], self._rules.name)

    commands = by_name(MOVE, *LOOKING)


class ChessMatch(BoardMatch):
    variants = MappingProxyType({"capture": "capture", "960": "960", "chess960": "960"})
    to_win = "mate"

    @classmethod
    def checked_terms(cls, terms: Terms) -> Terms:
        if terms.position is not None:
            terms = replace(terms, position=_checked_position(RuleSet(terms.variant), terms.position))
        if terms.rated and (terms.position or terms.variant != STANDARD):
            message = tr("Only standard games from the usual position can be rated.")
            raise Refusal(Code.BAD_ARGUMENT, message, "rated-is-standard")
        return terms

    @classmethod
    def first_facts(cls, terms: Terms, chance: Random) -> Mapping[str, Any]:
        return {"rules": terms.variant, "fen": terms.position or first_fen(RuleSet(terms.variant), chance)}

    @classmethod
    def has_computer(cls, terms: Terms) -> bool:
        return terms.variant != RuleSet.CAPTURE

    def can_win(self, side: int) -> bool:
        colour = side == 0
        if self._origin.rules_version == 1:
            return not lacks_material(self._board, colour)
        return can_still_win(self._position, colour, bounded=self._origin.rules_version != 2)


def _checked_position(rules: RuleSet, text: str) -> str | None:
    """None for the usual one."""
    fen = checked_fen(rules, text)
    if result := result_of(position_on(new_board(rules, fen))):
        message = tr("That position is already decided: {ending}.", ending=result.words)
        raise Refusal(Code.BAD_ARGUMENT, message, "position-decided")
    return None if fen == chess.STARTING_FEN and rules is not RuleSet.CHESS960 else fen
