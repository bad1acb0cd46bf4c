"""A tournament's news, as events and for as long as it holds."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from server.games.customs import all_of, decimal
from server.play import events, topics
from server.play.people.actor import Actor
from server.play.tournaments.news import player_topic
from server.play.tournaments.service import Tournaments
from server.protocol.caller import Caller
from server.protocol.messages import Feed, News, news_of
from server.store.tournament_rows import TournamentEnding, Withdrawal
from server.words import Sentence, Words, joined, tr, trn

ENDINGS = {
    TournamentEnding.PLAYED_OUT: tr("It has been played to its end."),
    TournamentEnding.STOPPED: tr("An organiser has stopped it."),
    TournamentEnding.TOO_FEW: tr("Fewer than two players were left."),
    TournamentEnding.NO_PAIRING: tr("No legal pairing was left for another round."),
}


class TournamentNotice(News, tag="tournament", omit_defaults=True):
    tournament: int
    name: str
    round: int
    news: Literal["round-over", "bye", "withdrawn", "finished", "pairing-failed", "nobody-came", "dropped-out"]
    text: Words
    left_ms: int | UnsetType | None = UNSET
    points: float | None = None
    why: Withdrawal | None = None
    ending: TournamentEnding | None = None
    failure: str | None = None
    dropouts: Sequence[str] | None = None


class PlayingIn(Struct):
    tournament: int
    name: str
    own_game: int | None


class OwnTournaments(Struct):
    playing_in: Sequence[PlayingIn]
    notices: Sequence[TournamentNotice]  # those that still hold


class MyTournaments(Feed[OwnTournaments], frozen=True):
    """Every page follows it, so it takes no query."""

    is_urgent = True

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [player_topic(actor.user.id), *([topics.TOURNAMENTS] if actor.seems_staff else [])]


class NewsHandlers:
    def __init__(self, tournaments: Tournaments) -> None:
        self._tournaments = tournaments

    async def my_tournaments(self, caller: Caller, request: MyTournaments) -> OwnTournaments:
        playing, notices = self._tournaments.concerning(caller.actor)
        own = [PlayingIn(e.header.number, e.settings.name, e.games.get(caller.actor.user.id)) for e in playing]
        return OwnTournaments(own, [*map(notice_of, notices)])


@news_of.register
def notice_of(event: events.TournamentNews) -> TournamentNotice:
    notice, text = partial(TournamentNotice, event.tournament, event.name, event.round), _text(event)
    match event:
        case events.RoundOver():
            return notice("round-over", text, left_ms=event.starts_in_ms)
        case events.GivenBye():
            return notice("bye", text, points=whole_if_possible(event.points))
        case events.Withdrawn():
            return notice("withdrawn", text, why=event.why)
        case events.TournamentFinished():
            return notice("finished", text, ending=event.ending)
        case events.PairingFailed():
            return notice("pairing-failed", text, failure=event.cause)
        case events.DroppedOut():
            return notice("dropped-out", text, dropouts=event.names)
    return notice("nobody-came", text)


def _text(event: events.TournamentNews) -> Words:
    after: list[Words] = []
    match event:
        case events.RoundOver(starts_in_ms=int(left_ms)):
            text = with_duration(
                left_ms,
                trn(
                    "Round {round} of {name} is over, and the next begins in {n} second.",
                    "Round {round} of {name} is over, and the next begins in {n} seconds.",
                ),
                trn(
                    "Round {round} of {name} is over, and the next begins in {n} minute.",
                    "Round {round} of {name} is over, and the next begins in {n} minutes.",
                ),
            )
        case events.RoundOver():
            text = tr("Round {round} of {name} is over, and the next begins when an organiser says so.")
        case events.GivenBye(points=points):
            text = tr(
                "You have no game in round {round} of {name}: a bye, which scores {points}.", points=decimal(points)
            )
        case events.Withdrawn(why=Withdrawal.FORFEITS):
            text = tr("You are withdrawn from {name} after two forfeits in a row.")
        case events.Withdrawn():
            text = tr("You are withdrawn from {name} by an organiser.")
        case events.TournamentFinished():
            text, after = tr("Tournament {tournament}, {name}, is over."), [ENDINGS[event.ending]]
        case events.PairingFailed():
            text = tr("Round {round} of {name} is not paired yet. It is being tried again.")
        case events.DroppedOut():
            text = tr("In {name}, two forfeits in a row have withdrawn {names}.", names=all_of(event.names))
        case _:
            text = tr("{name} is paused, as no player was online. Nobody has forfeited.")
    return joined(" ", [text.filled(tournament=event.tournament, name=event.name, round=event.round), *after])


def cause_of_failure(failure: str) -> Words:
    """`failure` is for whoever runs the server, and is English like the log."""
    return tr("Cause: {cause}.", cause=failure)


def with_duration(ms: int, in_seconds: Sentence, in_minutes: Sentence) -> Sentence:
    """The one that suits so long a time, which fills its place `n`."""
    seconds = math.ceil(ms / 1000)
    return in_seconds.filled(n=seconds) if seconds < 120 else in_minutes.filled(n=round(seconds / 60))


def whole_if_possible(points: float) -> float:
    """So that it is written as 1, and not as 1.0."""
    return int(points) if points == int(points) else points
