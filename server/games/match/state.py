"""How a game between two stands apart from its board: players, clocks and open offers. These are views too."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from server.games.actions import Offer
from server.games.match.results import NAME_OF_SIDE
from server.games.match.terms import Terms
from server.games.views import Sided, Style, View
from server.words import Words, tr, trn


class ComputerSeat(NamedTuple):
    side: int
    level: int


class TournamentGame(NamedTuple):
    """A game's place in a tournament. Such a game cannot be aborted, taken back or adjourned."""

    tournament: int
    name: str
    format: str
    round: int
    board: int
    noshow_s: int  # that each side has for its first move; 0 for no limit
    paired_ms: int | None  # in play time. None if the players were not yet back from a restart


class MatchInfo(NamedTuple):
    """What never changes in a game."""

    players: Sequence[str]
    terms: Terms
    ratings: Sequence[str] | None  # as they stood at its start
    computer: ComputerSeat | None
    tournament: TournamentGame | None
    bots: Sequence[int]  # the sides that bots have
    challenge: int | None  # the token of the one that it came from
    started_ms: int
    in_simul: bool

    def is_host(self, side: int | None) -> bool:
        """Whether that side plays this as one of many boards at once."""
        return self.in_simul and side == 0


class StepKind(StrEnum):
    MOVE = "move"
    OFFER = "offer"
    DECLINE = "decline"
    TAKEBACK = "takeback"
    ADJOURN = "adjourn"
    WAIT = "wait"
    RESUME = "resume"
    PAUSE = "pause"
    UNPAUSE = "unpause"
    CLOCK = "clock"
    END = "end"


class ClockState(Enum):
    NONE = auto()  # the game has no clock, or is over
    NOT_STARTED = auto()  # until both sides have moved
    RUNNING = auto()  # for the side to move
    PAUSED = auto()


class Pause(StrEnum):
    """Why clocks stand still. The first three are stored as steps, and only the server knows of the others."""

    ADJOURNED = "adjourned"  # no moves, until both sides are at the board
    ORGANISER = "organiser"  # no moves, until an organiser says so
    ABSENCE = "absence"  # until both sides are at the board
    RESTART = "restart"  # the same, or for two minutes after the first is
    STORAGE = "storage"  # the database is away


NO_PAUSE = frozenset[Pause]()
STORED_PAUSES = frozenset({Pause.ADJOURNED, Pause.ORGANISER, Pause.ABSENCE})
PAUSES_OF_MOVES = frozenset({Pause.ADJOURNED, Pause.ORGANISER})
PAUSES_UNTIL_BOTH_COME = frozenset({Pause.ADJOURNED, Pause.ABSENCE})


class MatchState(Struct, Sided, frozen=True):
    info: MatchInfo
    last_step: StepKind | None
    turn: int
    clocks: Sequence[int] | None  # milliseconds left
    clock_settings: int  # how many steps have set a clock. An offer sets none, so the clock runs on through it
    clock: ClockState
    pauses: frozenset[Pause]  # an organiser can pause a game that is adjourned, or has no clock
    can_abort: bool
    over: bool
    offers: Mapping[Offer, int]  # each with the side that made it
    plies: int  # on the board
    first_move_ms: int | None = None  # left before the side to move forfeits. The clocks have not started meanwhile
    side: int | None = None  # of whoever sees this

    @property
    def can_run_out(self) -> bool:
        """Whether the side to move can run out of time. The computer is charged after it has moved."""
        if self.clock is ClockState.RUNNING:
            return self.info.computer is None or self.info.computer.side != self.turn
        return self.first_move_ms is not None

    @property
    def on_the_clock(self) -> bool:
        """Whether a clock runs, or will once both sides have moved or are back from a restart."""
        return self.clock is not ClockState.NONE and not self.pauses & STORED_PAUSES

    @property
    def running_side(self) -> int | None:
        return self.turn if self.clock is ClockState.RUNNING else None

    @property
    def pause(self) -> Pause | None:
        """The one that users are told of. Programs know an absence as `restart`, with `waits_for_both`."""
        if not self.pauses:
            return None
        if Pause.ORGANISER in self.pauses:
            return Pause.ORGANISER
        if Pause.ABSENCE in self.pauses:
            return Pause.RESTART
        if Pause.ADJOURNED in self.pauses:
            return Pause.ADJOURNED
        return min(self.pauses) if self.clock is ClockState.PAUSED or self.first_move_ms is not None else None

    def at(self, spent_ms: int, servers_pause: Pause | None) -> Self:
        """Once the side to move has thought for so long."""
        now = self
        if servers_pause:
            clock = ClockState.PAUSED if self.clock is ClockState.RUNNING else self.clock
            now = replace(now, clock=clock, pauses=self.pauses | {servers_pause})
        if self.first_move_ms is not None:
            return replace(now, first_move_ms=max(0, self.first_move_ms - spent_ms))
        if not (self.clocks and spent_ms):
            return now
        clocks = list(self.clocks)
        clocks[self.turn] = max(0, clocks[self.turn] - spent_ms)
        return replace(now, clocks=clocks)

    def offers_to(self, side: int) -> list[Offer]:
        return [offer for offer, by in self.offers.items() if by != side]

    def seen_by(self, side: int) -> View:
        return replace(self, side=side)

    def lines(self, style: Style) -> Sequence[str]:
        clocks = self.clocks
        lines = [_clock_line(0, clocks[0] // 100), _clock_line(1, clocks[1] // 100)] if clocks else []
        if self.pauses or self.offers or self.info.tournament:
            lines += map(str, self._notices())  # few moves have any
        return lines

    def fields(self) -> Mapping[str, object]:
        info, running = self.info, self.running_side
        fields: dict[str, object] = {
            "players": _by_colour(info.players),
            "ratings": _by_colour(info.ratings),
            "side": None if self.side is None else NAME_OF_SIDE[self.side],
            "terms": info.terms.summary,
            "computer": info.computer and info.computer.level,
            "turn": NAME_OF_SIDE[self.turn],
            "clocks": _by_colour(self.clocks),
            "running": None if running is None else NAME_OF_SIDE[running],
            "paused": self.pause,
            "waits_for_both": Pause.ABSENCE in self.pauses,
            "offers": {} if self.side is None else {offer: NAME_OF_SIDE[by] for offer, by in self.offers.items()},
            "can_abort": self.can_abort,
        }
        if event := info.tournament:
            place = {"number": event.tournament, "name": event.name, "format": event.format}
            place |= {"round": event.round, "board": event.board}
            fields |= {"in_tournament": place, "first_move_ms": self.first_move_ms}
        return fields

    def _notices(self) -> Iterator[Words]:
        players, event = self.info.players, self.info.tournament
        if Pause.ABSENCE in self.pauses:
            yield _WAITS_FOR_ITS_PLAYER if self.info.computer else _WAITS_FOR_BOTH
        elif pause := self.pause:
            yield _PAUSES[pause]
        for offer, by in self.offers.items() if self.side is not None else ():
            decline = f"decline {offer}" if len(self.offers_to(1 - by)) > 1 else "decline"
            yield _OWN_OFFERS[offer] if by == self.side else _OFFERS[offer].filled(name=players[by], decline=decline)
        if self.first_move_ms is not None and not self.pauses:
            yield trn(
                "{name} has {seconds} second for a first move.",
                "{name} has {seconds} seconds for a first move.",
                name=players[self.turn],
                seconds=round(self.first_move_ms / 1000),
            )
        elif event and self.over:
            yield tr(
                "`tournament standings {number}` shows how {name} stands.", number=event.tournament, name=event.name
            )


class Introduction(Struct, Sided, frozen=True):
    info: MatchInfo
    side: int | None = None

    def seen_by(self, side: int) -> View:
        return Introduction(self.info, side)

    def lines(self, style: Style) -> Sequence[str]:
        info = self.info
        remarks = [[*[str(tr("bot"))] * (side in info.bots), *(info.ratings or ())[side : side + 1]] for side in (0, 1)]
        names: list[Words] = [*info.players]
        if computer := info.computer:
            names[computer.side] = tr("Computer level {level}", level=computer.level)
        white, black = [f"{n} ({', '.join(r)})" if r else n for n, r in zip(names, remarks, strict=True)]
        line = str(
            tr("{white} has White and {black} has Black; {terms}.", white=white, black=black, terms=info.terms.words)
        )
        if event := info.tournament:
            place = tr("Round {round} of {name}, board {board}", round=event.round, name=event.name, board=event.board)
            line = f"{event.name if event.format == 'arena' else place}: {line}"
        return [line if self.side is None else f"{line} {_YOU_ARE[self.side]}"]

    def fields(self) -> Mapping[str, object]:
        return {
            **self.info.terms.fields,
            "bots": [NAME_OF_SIDE[side] for side in self.info.bots],
            "result": None,
        }  # a result follows if there is one


_YOU_ARE = (tr("You are White."), tr("You are Black."))
_OWN_OFFERS = {
    Offer.DRAW: tr("You offer a draw."),
    Offer.TAKEBACK: tr("You ask for a takeback."),
    Offer.ADJOURN: tr("You offer to adjourn."),
}
_OFFERS = {
    Offer.DRAW: tr("{name} offers a draw: `draw` accepts, and `{decline}` declines."),
    Offer.TAKEBACK: tr("{name} asks for a takeback: `takeback` accepts, and `{decline}` declines."),
    Offer.ADJOURN: tr("{name} offers to adjourn: `adjourn` accepts, and `{decline}` declines."),
}
_PAUSES = {
    Pause.ADJOURNED: tr("The game is adjourned. It goes on when both players have loaded it."),
    Pause.RESTART: tr("The clocks wait until both players are back, or for two minutes after the first is."),
    Pause.ORGANISER: tr("A teacher or organiser has paused the game."),
    Pause.STORAGE: tr("The clocks stand still while the server cannot store moves."),
}
_WAITS_FOR_BOTH = tr("The clocks wait until both players are at the board.")
_WAITS_FOR_ITS_PLAYER = tr("The clock waits while you are away from the board.")


@lru_cache(maxsize=16384)
def _clock_line(side: int, tenths: int) -> str:
    """M:SS.s. Give it the time rounded down, as a clock never shows what is not there."""
    return f"{NAME_OF_SIDE[side]} clock: {tenths // 600}:{tenths // 10 % 60:02}.{tenths % 10}"


def _by_colour(pair: Sequence[object] | None) -> Mapping[str, object] | None:
    return None if pair is None else {"white": pair[0], "black": pair[1]}
