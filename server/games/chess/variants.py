"""All that sets one game on a chess board apart from another."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import chess

from server.games.chess.moves import find_move
from server.games.chess.position import Position
from server.games.chess.rules import RuleSet, claimable_draw, new_board, position_on, result_of
from server.games.match.results import MatchResult
from server.words import Words, tr


@dataclass(frozen=True, slots=True)
class Variant:
    name: str  # as stored
    caption: Words
    pgn_tag: str | None
    new_board: Callable[[str], chess.Board]
    position_on: Callable[[chess.Board], Position] = position_on
    find_move: Callable[[chess.Board, str, bool], chess.Move] = find_move
    result_of: Callable[[Position], MatchResult | None] = result_of
    claimable_draw: Callable[[Position], MatchResult | None] | None = claimable_draw

    def __deepcopy__(self, memo: object) -> "Variant":
        return self  # copies of a game share it

    def pgn_tags(self, fen: str) -> dict[str, str]:
        tags = {"Variant": self.pgn_tag} if self.pgn_tag else {}
        if fen != chess.STARTING_FEN or self.name == RuleSet.CHESS960:
            tags |= {"SetUp": "1", "FEN": fen}
        return tags


CHESS_VARIANTS = {
    rules.value: Variant(rules.value, caption, tag, partial(new_board, rules), claimable_draw=claims)
    for rules, caption, tag, claims in (
        (RuleSet.CAPTURE, tr("Chess, won by capturing the king."), "Capture", None),
        (RuleSet.STANDARD, tr("Chess, standard rules."), None, claimable_draw),
        (RuleSet.CHESS960, tr("Chess960."), "Chess960", claimable_draw),
    )
}
