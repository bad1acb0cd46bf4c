"""The core's events in words. Each area registers its own with `lines_of`."""

import math
from collections.abc import Iterable
from functools import singledispatch

from server.console import views
from server.console.messages import WordedEvent
from server.games.match.match import RESUMED
from server.games.views import Worded, seen_by
from server.play import events
from server.play.events import Dismissal, Event
from server.protocol.caller import GameBegins, InFront
from server.protocol.fronts import GameWaits
from server.protocol.game_news import Stopping
from server.protocol.messages import news_of
from server.protocol.session import Notification
from server.words import Words, joined, tr, trn

_DISMISSALS = {
    Dismissal.ACCOUNT_CHANGED: tr("This login has ended: the id has a new password, or was suspended or removed."),
    Dismissal.SUSPENDED: tr("This login has ended: a teacher or organiser has suspended the id."),
    Dismissal.LOGGED_OUT: tr("This browser has been logged out."),
    Dismissal.NO_LOGIN: tr("Nobody has logged in here. Connect again when you are ready."),
}


def worded(notification: Notification) -> WordedEvent:
    event, side = notification.event, notification.side
    match event:
        case events.Stepped():
            return WordedEvent("standing" if event.is_uncounted else "step", views.step(event, side), event.game)
        case events.ClocksRestarted(game, match):
            return WordedEvent("standing", seen_by(side, [RESUMED, match]), game)
        case events.ClocksCorrected(game, match):
            return WordedEvent("standing", seen_by(side, [match]), game)
        case GameBegins(_, InFront() as shown):
            return WordedEvent("start", views.brought(shown).views, shown.snapshot.game)
    news = news_of(event)
    name = str(news.__struct_config__.tag)
    return WordedEvent(name, [Worded(news, lambda _: lines_of(event))], notification.front, notification.bye)


@singledispatch
def lines_of(event: Event) -> Iterable[Words]:
    raise TypeError(f"there are no words for {type(event).__name__}")


@lines_of.register
def _begins(event: GameBegins) -> Iterable[Words]:
    yield tr("Game {game} begins.", game=event.game.number)


@lines_of.register
def _waits(event: GameWaits) -> Iterable[Words]:
    started = event.started
    said = [tr("Game {game} against {name} begins.", game=started.game, name=started.opponent.name)]
    if place := started.tournament:
        said.append(tr("It is your game in the tournament {name}.", name=place.name))
        if place.noshow_s:
            said.append(
                trn(
                    "You have {seconds} second for your first move, or you forfeit.",
                    "You have {seconds} seconds for your first move, or you forfeit.",
                    seconds=place.noshow_s,
                )
            )
    yield joined(" ", [*said, _OPENS.filled(game=started.game)])


_OPENS = tr("`load {game}` opens it.")


@lines_of.register
def _reminder(event: events.Reminder) -> Iterable[Words]:
    match event:
        case events.FinishedMeanwhile(result=result):
            line = tr(
                "Game {game} ({players}) has ended: {outcome} {reason}", outcome=result.outcome, reason=result.words
            )
        case events.Awaited(opponent=name):
            line = tr("Game {game} ({players}): {name} is waiting to go on.", name=name)
        case events.Missed(claim_in_ms=left_ms):
            line = trn(
                "Game {game} ({players}): return within {seconds} second, or your opponent can claim the win.",
                "Game {game} ({players}): return within {seconds} seconds, or your opponent can claim the win.",
                seconds=math.ceil(left_ms / 1000),
            )
        case events.TurnCame(clock_runs=True):
            line = tr("Game {game} ({players}): it is your turn, and your clock runs.")
        case events.TurnCame():
            line = tr("Game {game} ({players}): it is your turn.")
        case _:
            line = tr("Game {game} ({players}): a teacher or organiser lets it go on.")
    line = line.filled(game=event.game, players=" - ".join(event.players))
    yield line if isinstance(event, events.FinishedMeanwhile) else joined(" ", [line, _OPENS.filled(game=event.game)])


@lines_of.register
def _show_changed(event: events.ShowChanged) -> Iterable[Words]:
    if event.game:  # one who was at the board is told of its end by `gone`
        yield tr("{name} is showing you a board. `watch {game}` opens it.", name=event.by, game=event.game)


@lines_of.register
def _set_aside(event: events.SetAside) -> Iterable[Words]:
    yield views.SET_ASIDE.filled(game=event.game)


@lines_of.register
def _gone(event: events.GameGone) -> Iterable[Words]:
    yield event.why.message


@lines_of.register
def _presence(event: events.PresenceChanged) -> Iterable[Words]:
    if event.claim_in_ms is None:
        yield tr("{name} is back.", name=event.name)
    elif event.claim_in_ms:
        yield trn(
            "{name} has left. In {seconds} second, `claim` wins the game.",
            "{name} has left. In {seconds} seconds, `claim` wins the game.",
            name=event.name,
            seconds=math.ceil(event.claim_in_ms / 1000),
        )
    else:
        yield tr("{name} has left. Now, `claim` wins the game.", name=event.name)


@lines_of.register
def _stalled(event: events.EngineStalled) -> Iterable[Words]:
    yield views.stalled(event.why)


@lines_of.register
def _language(event: events.LanguageChanged) -> Iterable[Words]:
    yield tr("Your language has changed. `language` lists them all.")


@lines_of.register
def _dismissed(event: events.Dismissed) -> Iterable[Words]:
    yield _DISMISSALS[event.why]


@lines_of.register
def _stopping(event: Stopping) -> Iterable[Words]:
    if event.has_slept:
        yield tr("The server has been asleep. Connect again: your games are kept.")
    else:
        yield tr("The server is stopping. Your games are kept.")
