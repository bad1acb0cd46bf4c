"""Events about a user's games, other than their steps, and about the connection itself."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from server.games.match.results import NAME_OF_SIDE
from server.games.refusal import Refusal
from server.play import events
from server.protocol.caller import GameBegins
from server.protocol.fronts import GameWaits
from server.protocol.messages import News, news_of
from server.words import Words


def error_fields(refusal: Refusal) -> dict[str, object]:
    """A refusal, as a program gets it."""
    reason = {"reason": refusal.reason, **refusal.facts} if refusal.reason else {}
    advice = {"advice": refusal.advice} if refusal.advice else {}
    return {"code": refusal.code.value, "message": refusal.with_advice, **advice, **reason}


class Begun(News, tag="start"):
    kind: str
    game: int
    follows: int | UnsetType = UNSET  # the game that it takes over from, whose pack has changed


class TournamentPlace(Struct):
    number: int
    name: str
    noshow: int


class Waiting(News, tag="waiting", omit_defaults=True):
    waiting: int
    other_kind: str
    on_the_clock: bool  # in the game in front
    other_tournament: TournamentPlace | None = None


class Elsewhere(News, tag="elsewhere", omit_defaults=True):
    other_game: int
    other_kind: str
    other_players: Sequence[str]
    news: Literal["turn", "missed", "awaited", "resumed", "finished"]
    clock_runs: bool | UnsetType = UNSET
    return_within_ms: int | UnsetType = UNSET
    opponent: str | UnsetType = UNSET
    other_result: Mapping[str, object] | UnsetType = UNSET
    other_ending: Words | UnsetType = UNSET


class Gone(News, tag="gone", omit_defaults=True):
    set_aside: int | None = None
    why: Mapping[str, object] | None = None


class Presence(News, tag="presence"):
    absent: str | None
    claim_in_ms: int | UnsetType = UNSET


class EngineStalled(News, tag="engine"):
    stalled: str | None


class Why(Struct):
    reason: events.Dismissal


class LoggedOut(News, tag="logout"):
    why: Why


class TimedOut(News, tag="timeout"):
    why: Why


class Shutdown(News, tag="shutdown"):
    pass


class Stopping(events.Event, frozen=True):
    has_slept: bool = False  # and goes on, but cannot tell who is still connected


@news_of.register
def _begun(event: GameBegins) -> Begun:
    return Begun(event.game.kind, event.game.number)


@news_of.register
def _waiting(event: GameWaits) -> Waiting:
    started, place = event.started, event.started.tournament
    tournament = place and TournamentPlace(place.tournament, place.name, place.noshow_s)
    return Waiting(started.game, started.kind, event.is_on_the_clock, tournament)


@news_of.register
def _elsewhere(event: events.Reminder) -> Elsewhere:
    game = event.game, event.kind, event.players
    match event:
        case events.FinishedMeanwhile():
            return Elsewhere(*game, "finished", other_result=event.result.fields(), other_ending=event.result.words)
        case events.Awaited():
            return Elsewhere(*game, "awaited", opponent=event.opponent)
        case events.Missed():
            return Elsewhere(*game, "missed", return_within_ms=event.claim_in_ms)
        case events.TurnCame():
            return Elsewhere(*game, "turn", clock_runs=event.clock_runs)
    return Elsewhere(*game, "resumed")


@news_of.register
def _set_aside(event: events.SetAside) -> Gone:
    return Gone(set_aside=event.game)


@news_of.register
def _gone(event: events.GameGone) -> Gone:
    return Gone(why=error_fields(event.why))


@news_of.register
def _presence(event: events.PresenceChanged) -> Presence:
    return Presence(None) if event.claim_in_ms is None else Presence(NAME_OF_SIDE[event.side], event.claim_in_ms)


@news_of.register
def _stalled(event: events.EngineStalled) -> EngineStalled:
    return EngineStalled(event.why.reason)


@news_of.register
def _dismissed(event: events.Dismissed) -> LoggedOut | TimedOut:
    return (TimedOut if event.why is events.Dismissal.NO_LOGIN else LoggedOut)(Why(event.why))


@news_of.register
def _shutdown(event: Stopping) -> Shutdown:
    return Shutdown()
