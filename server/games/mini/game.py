"""A mini-game, alone or between two. Its steps are those of chess."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from types import MappingProxyType
from typing import Any

from server.games.chess.base import LOOKING, MOVE, ChessBase
from server.games.chess.game import UNDO, SoloGame
from server.games.chess.match import BoardMatch
from server.games.chess.showing import Goal
from server.games.interface import Answer, Best, Game, Manual, Origin, Setup, Shelf, ShelfCommand, Supplies, by_name
from server.games.layout import labelled
from server.games.match.terms import Terms
from server.games.mini import setup
from server.games.mini.box import BOX, BY_VARIANT, GOALS, KIND, Box
from server.games.mini.rules import STOPPED, can_never_meet
from server.games.refusal import Code, Refusal
from server.games.views import View, Worded
from server.words import Words, joined, tr

_MANUAL = Manual(
    "start mini [NAME]",
    tr("play a game for beginners, with a few chess pieces"),
    joined(
        "\n",
        [
            tr(
                "`minis` lists them. Alone you move both sides. For an opponent, say `start computer 1 mini pawns` or "
                "`challenge ID mini pawns`. For one of your own, say `mini GOAL fen FEN`."
            ),
            tr(
                "Pieces move as in chess, with no check, castling or en passant, and a king is an ordinary piece. "
                "Whoever has no move loses. The same position for the third time is a draw, and so are 50 moves each "
                "with no capture or pawn move."
            ),
        ],
    ),
)


def _list_minis(shelf: Shelf, bests: Sequence[Best], _: str) -> Sequence[View]:
    return [Worded(BOX, _box_lines)]


def _box_lines(box: Box) -> Iterable[Words]:
    yield tr("Mini-games, for `start mini NAME`:")
    yield from (line for each in box.minis for line in labelled(each.name, each.sentence, 15))
    yield tr("Goals, for `start mini GOAL fen FEN`:")
    yield from (line for each in box.goals for line in labelled(each.goal, each.sentence, 15))


class MiniBase(ChessBase):
    __slots__ = ()

    kind = KIND
    page = ChessBase.kind
    manual = _MANUAL
    rules_version = 1
    rule_sets = setup.VARIANTS

    @property
    def goal(self) -> Goal:
        return BY_VARIANT.get(self._origin.facts["variant"]) or GOALS[self._rules.name]

    def stop(self) -> Answer:
        self.result = STOPPED
        return Answer((), "end")


class MiniMatch(MiniBase, BoardMatch):
    variants = MappingProxyType({word: word for word in BY_VARIANT})

    @classmethod
    def checked_terms(cls, terms: Terms) -> Terms:
        return setup.checked_terms(terms)

    @classmethod
    def first_facts(cls, terms: Terms, chance: Random) -> Mapping[str, Any]:
        return setup.first_facts(terms)

    @classmethod
    def has_computer(cls, terms: Terms) -> bool:
        return True

    def can_win(self, side: int) -> bool:
        return not can_never_meet(self._board)


class MiniGame(MiniBase, SoloGame):
    __slots__ = ()

    for_two = MiniMatch
    shelf_commands = (ShelfCommand(Manual("minis", tr("list the mini-games")), _list_minis),)
    commands = by_name(MOVE, UNDO, *LOOKING)

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        return solo_setup(MiniMatch.read_terms(arguments))

    @classmethod
    def begin(cls, origin: Origin) -> Game:
        return MiniMatch(origin) if "match" in origin.facts else cls(origin)


def solo_setup(terms: Terms) -> Setup:
    if replace(terms, clock=None, side=None) != terms:
        message = tr("Alone you move both sides, with no clock.")
        raise Refusal(Code.BAD_ARGUMENT, message, "usage", advice=tr("`help mini` says how to get an opponent."))
    return Setup(terms.variant, setup.first_facts(terms))
