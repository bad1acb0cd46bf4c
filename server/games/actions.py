"""What can be done in a game, as values. `Play` and `End` are for any game, and the rest for a game between two."""

from enum import StrEnum

from msgspec import Struct

from server.games.interface import GameCommand


class Offer(StrEnum):
    DRAW = "draw"
    TAKEBACK = "takeback"
    ADJOURN = "adjourn"


class Action(Struct, frozen=True, gc=False, tag=True):
    pass


class Play(Action, frozen=True):
    """One of the game's own commands. Between two it is a move."""

    command: GameCommand
    arguments: str = ""


class End(Action, frozen=True):
    pass


class Resign(Action, frozen=True):
    pass


class Abort(Action, frozen=True):
    pass


class Propose(Action, frozen=True):
    """Make the offer, or agree if the opponent has made it. A draw that can be claimed is claimed."""

    offer: Offer


class Accept(Action, frozen=True):
    """Agree to the opponent's offer. Unlike `Propose` it is refused if that has lapsed."""

    offer: Offer | None = None  # None for the only one


class Decline(Action, frozen=True):
    offer: Offer | None = None  # None for all


class ClaimWin(Action, frozen=True):
    """Against an opponent who has left."""

    only_a_draw: bool = False


class Flag(Action, frozen=True):
    """The side to move is out of time. Only the server says so."""


class NoShow(Action, frozen=True):
    """The side to move has let the time for its first move pass. Only the server says so."""

    both: bool  # the other side is not there either


class Resume(Action, frozen=True):
    """The clocks go on after an adjournment, a restart or a wait. Only the server says so."""


class Wait(Action, frozen=True):
    """The clocks stop until both sides are at the board, though moves are accepted. Only the server says so."""


class Arbitration(Action, frozen=True):
    """What only an organiser may do to a game between two."""


class PauseGame(Arbitration, frozen=True):
    """Stop the clocks and the moves."""


class Unpause(Arbitration, frozen=True):
    then_wait: bool = False  # as `Wait`, since a player is away


class Rule(Arbitration, frozen=True):
    """End the game with this result, or correct the one that it has."""

    ruling: str  # a key of `RULINGS`
    seen: str | None = None  # refuse if it no longer stands so: a key of `RULINGS`, or `UNFINISHED`


class CorrectClock(Arbitration, frozen=True):
    side: int
    added_ms: int  # or taken away
