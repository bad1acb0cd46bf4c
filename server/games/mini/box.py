"""The goals, and the mini-games in the box. A game stores its goal and its position, so these may change."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from server.games.chess.showing import Example, Goal
from server.games.match.terms import VARIANT_NAMES
from server.words import Words, tr

KIND = "mini"


class Mini(Goal):
    name: str
    fen: str


class Box(Struct):
    minis: Sequence[Mini]
    goals: Sequence[Goal]


GOALS = {
    each.goal: each
    for each in (
        Goal(
            "promote",
            tr("Race to the far side"),
            tr("Get a pawn to the far side to win."),
            Example("8/1P6/3p4/8/8/8/8/8 w - - 0 1", "b7b8"),
        ),
        Goal(
            "first",
            tr("First capture"),
            tr("Be the first to take a piece, and you win."),
            Example("r7/2r5/8/B7/8/8/8/8 w - - 0 1", "a5c7"),
        ),
        Goal(
            "all",
            tr("Take them all"),
            tr("Take all of the other side's pieces to win."),
            Example("8/1p6/8/1R6/8/8/8/8 w - - 0 1", "b5b7"),
        ),
    )
}


def _mini(name: str, placement: str, goal: Goal) -> Mini:
    return Mini(goal.goal, goal.title, goal.sentence, goal.example, name, f"{placement} w - - 0 1")


def _against_pawns(title: Words, sentence: Words, placement: str, capture: str) -> Goal:
    return Goal("promote", title, sentence, Example(f"{placement} w - - 0 1", capture, "a2a1"))


MINIS = {
    each.name: each
    for each in (
        _mini("pawns", "8/pppppppp/8/8/8/8/PPPPPPPP/8", replace(GOALS["promote"], title=tr("Pawn game"))),
        _mini(
            "queen-pawns",
            "8/pppppppp/8/8/8/8/8/3Q4",
            _against_pawns(
                tr("Queen against pawns"),
                tr("The queen must take every pawn before one gets to the far side."),
                "8/8/8/8/1p6/8/p2Q4/8",
                "d2b4",
            ),
        ),
        _mini(
            "rook-pawns",
            "8/ppppp3/8/8/8/8/8/7R",
            _against_pawns(
                tr("Rook against pawns"),
                tr("The rook must take every pawn before one gets to the far side."),
                "8/8/8/8/2p5/8/p1R5/8",
                "c2c4",
            ),
        ),
        _mini(
            "bishop-pawns",
            "8/ppp5/8/8/8/8/8/5B2",
            _against_pawns(
                tr("Bishop against pawns"),
                tr("The bishop must take every pawn before one gets to the far side."),
                "8/8/8/8/1p6/8/p2B4/8",
                "d2b4",
            ),
        ),
        _mini(
            "knight-pawns",
            "8/ppp5/8/8/8/8/8/1N6",
            _against_pawns(
                tr("Knight against pawns"),
                tr("The knight must take every pawn before one gets to the far side."),
                "8/8/8/8/2p5/8/p2N4/8",
                "d2c4",
            ),
        ),
        _mini("bishops-rooks", "r6r/8/8/8/8/8/8/2B2B2", replace(GOALS["first"], title=tr("Bishops against rooks"))),
    )
}
BY_VARIANT: Mapping[str, Goal] = {**MINIS, **GOALS}  # by the word for it in a game's terms
BOX = Box([*MINIS.values()], [*GOALS.values()])

VARIANT_NAMES.update({(KIND, word): each.title for word, each in BY_VARIANT.items()})
