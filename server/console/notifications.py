"""The core's events in words."""

import math

from server.console import teaching_views, tournament_views, views
from server.console.messages import Notification
from server.console.refusals import error_fields
from server.games.interface import UNCOUNTED
from server.games.match.match import RESUMED
from server.games.match.results import NAME_OF_SIDE
from server.games.text import counted
from server.games.views import Text, seen_by
from server.play import events
from server.play.events import Dismissal, Event, GameRef

_DISMISSALS = {
    Dismissal.ACCOUNT_CHANGED: (
        "logout",
        "This login has ended: the id has a new password, or was suspended or removed.",
    ),
    Dismissal.SUSPENDED: ("logout", "This login has ended: an organiser has suspended the id."),
    Dismissal.LOGGED_OUT: ("logout", "This browser has been logged out."),
    Dismissal.NO_LOGIN: ("timeout", "Nobody has logged in here. Connect again when you are ready."),
}


class Wording:
    """The hub gives an event to all its subscribers in a row, so keeping the last one's words serves them all."""

    _event: Event | None = None
    _side: int | None
    _notification: Notification

    def of(self, event: Event, side: int | None, front: GameRef | None) -> Notification:
        """`side` and `front` are the session's. They matter only to an event of the game in front."""
        if event is not self._event or side != self._side:
            self._event, self._side, self._notification = event, side, _word(event, side, front)
        return self._notification


def waiting(event: events.GameStarted) -> Notification:
    line = f"Game {event.game} against {event.opponent.name} begins."
    fields: dict[str, object] = {"waiting": event.game, "other_kind": event.kind}
    if place := event.tournament:
        line += f" It is your game in the tournament {place.name}."
        if place.noshow_s:
            line += f" You have {counted(place.noshow_s, 'second')} for your first move, or you forfeit."
        fields["other_tournament"] = {"number": place.tournament, "name": place.name, "noshow": place.noshow_s}
    return Notification("waiting", [Text(f"{line} `load {event.game}` opens it.", **fields)])


def _word(event: Event, side: int | None, front: GameRef | None) -> Notification:
    match event:
        case events.Stepped(game, step):
            return Notification("standing" if step and step[0] == UNCOUNTED else "step", views.step(event, side), game)
        case events.ClocksRestarted(game, match):
            return Notification("standing", seen_by(side, [RESUMED, match]), game)
        case events.ClocksCorrected(game, match):
            return Notification("standing", seen_by(side, [match]), game)
        case events.SetAside(game):
            return Notification("gone", [views.set_aside(game)])
        case events.GameGone(_, why):
            return Notification("gone", [Text(why.message, why=error_fields(why))])
        case events.PresenceChanged(_, name, None):
            return Notification("presence", [Text(f"{name} is back.", absent=None)], front)
        case events.PresenceChanged(absent, name, int(left_ms)):
            line = f"{name} has left. {f'In {_seconds(left_ms)}' if left_ms else 'Now'}, `claim` wins the game."
            return Notification("presence", [Text(line, absent=NAME_OF_SIDE[absent], claim_in_ms=left_ms)], front)
        case events.EngineStalled(why):
            return Notification("engine", [views.stalled(why)], front)
        case events.Said(name, text):
            return Notification("talk", [Text(f"{name} says: {text}", said={"name": name, "text": text})], front)
        case events.TalkMissed(said, more):
            lines = [f"In game {each.game}, {each.name} said: {each.text}" for each in said]
            lines += ["More was said earlier. `talk NUMBER` shows all of a game's talk."] * more
            return Notification("missed-talk", [Text(*lines, talk=[*map(views.talk_fields, said)], more=more)])
        case events.Announced(by, text):
            return Notification(
                "announcement", [Text(f"{by} announces: {text}", announcement={"by": by, "text": text})]
            )
        case events.Reported(game, by, text):
            line = f"{by} reports game {game}{f': {text}' if text else '.'}"
            return Notification("report", [Text(line, report={"game": game, "by": by, "text": text})])
        case events.HomeworkSet():
            return Notification("homework", [teaching_views.homework_set(event)])
        case events.AnalysisProgress():
            return Notification("analysing", [teaching_views.analysis_progress(event)])
        case events.AnalysisDone():
            return Notification("analysis", [teaching_views.analysis(event)])
        case events.AnalysisFailed(game, why):
            line = f"Game {game} could not be analysed: {why}"
            return Notification("analysis-failed", [Text(line, analysed=game, why=error_fields(why))])
        case events.TournamentNews():
            return Notification("tournament", [tournament_views.news(event)])
        case events.Reminder():
            return Notification("elsewhere", [_reminder(event)])
        case events.ChallengeOpened(challenge):
            line, fields = views.invitation(challenge), views.challenge_fields(challenge)
            return Notification(
                "challenge", [Text(line, challenge=fields), *views.replaced(challenge, "their earlier one")]
            )
        case events.ChallengeClosed(challenge, declined):
            by = (challenge.opponent if declined and challenge.opponent else challenge.challenger).name
            line = f"{by} declines your challenge." if declined else f"{by} withdraws the challenge."
            return Notification("declined" if declined else "withdrawn", [Text(line, by=by, id=challenge.id)])
        case events.Dismissed(why):
            name, line = _DISMISSALS[why]
            return Notification(name, [Text(line, why={"reason": why})], bye=True)
    raise TypeError(f"there are no words for {type(event).__name__}")


def _reminder(event: events.Reminder) -> Text:
    game, opens = f"Game {event.game} ({' - '.join(event.players)})", f"`load {event.game}` opens it."
    fields = {"other_game": event.game, "other_kind": event.kind, "other_players": event.players}
    match event:
        case events.FinishedMeanwhile(result=result):
            ending = result.fields()
            return Text(f"{game} has ended: {result}", **fields, news="finished", other_result=ending)
        case events.Awaited(opponent=name):
            return Text(f"{game}: {name} is waiting to go on. {opens}", **fields, news="awaited", opponent=name)
        case events.HaltLifted():
            return Text(f"{game}: an organiser lets it go on. {opens}", **fields, news="resumed")
        case events.Missed(claim_in_ms=left_ms):
            line = f"{game}: return within {_seconds(left_ms)}, or your opponent can claim the win. {opens}"
            return Text(line, **fields, news="missed", return_within_ms=left_ms)
    clock_runs = isinstance(event, events.TurnCame) and event.clock_runs
    line = f"{game}: it is your turn{', and your clock runs' if clock_runs else ''}. {opens}"
    return Text(line, **fields, news="turn", clock_runs=clock_runs)


def _seconds(ms: int) -> str:
    return counted(math.ceil(ms / 1000), "second")
