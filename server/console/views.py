"""The core's values as lines for people and fields for programs. Lines, the WebSocket and the routes share these."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from server.console.messages import Reply
from server.games.match.results import NAME_OF_SIDE
from server.games.refusal import Refusal
from server.games.views import AUDIENCE, Text, View, Worded, seen_by
from server.play.events import Stepped
from server.play.games import Snapshot
from server.protocol.caller import InFront
from server.protocol.game_news import error_fields
from server.protocol.logins import Resumed
from server.protocol.saved_games import Saved
from server.store.ratings import Change
from server.words import Sentence, Words, joined, tr

SET_ASIDE = tr("Game {game} is set aside. `load {game}` brings it back.")
_WAS_RATED = tr("{name} was then rated {rating} ({change}).")
_IS_RATED = tr("{name} is now rated {rating} ({change}).")


def shown(snapshot: Snapshot) -> Sequence[View]:
    views = [view for view in (*snapshot.views, snapshot.match, snapshot.result) if view is not None]
    if snapshot.match and snapshot.rating_changes:
        views.append(_rating_changes(snapshot.match.info.players, snapshot.rating_changes, _WAS_RATED))
    if snapshot.side == AUDIENCE:
        views.append(Text(in_audience=True))
    if snapshot.stalled:
        views.append(Text(stalled(snapshot.stalled), stalled=snapshot.stalled.reason))
    return seen_by(snapshot.side, views)


def stalled(why: Refusal) -> Words:
    return joined(" ", [tr("The computer cannot move yet."), why.with_advice])


def board(snapshot: Snapshot) -> Reply:
    return Reply(shown(snapshot), snapshot.game)


def status(snapshot: Snapshot) -> Reply:
    game = snapshot.game
    return Reply([Text(f"game: {game.number}", f"kind: {game.kind}", f"step: {game.step}"), *shown(snapshot)], game)


def brought(front: InFront, heading: Words | None = None) -> Reply:
    """A game that has come to the front."""
    game, before = front.snapshot.game, []
    if old := front.replaces:
        changed = tr(
            "{pack} has changed, so you go on in it as it is now, with {solved} of {total} solved.",
            pack=old.pack,
            solved=old.solved,
            total=old.total,
        )
        before.append(Text(changed, follows=old.game))
    if front.snapshot.side == AUDIENCE:
        heading = tr("Your teacher is showing you a board. You can move when you are asked to.")
    elif heading is None:
        heading = (tr("Game {game} begins.") if front.is_new else tr("Game {game} is in front.")).filled(
            game=game.number
        )
    after = [clock_warning(front.left_running)] if front.left_running else []
    return Reply([*before, Text(heading) if heading else Text(), *shown(front.snapshot), *after], game)


def resumed(found: Resumed) -> Reply:
    if front := found.shown:
        heading = tr("Game {game} is in front. `help` says what you can do.", game=front.snapshot.game.number)
        return brought(front, heading)
    why = found.warning
    return Reply([Text(warning(why.with_advice), warning=error_fields(why))] if why else [], refusal=found.refusal)


def said(value: Struct, *lines: Words) -> View:
    """For a reply whose lines are plain sentences."""
    return Worded(value, lambda _: lines)


def warning(words: Words) -> Words:
    """Programs read the key, so that is never translated."""
    return joined(": ", ["warning", words])


def step(stepped: Stepped, side: int | None) -> Sequence[View]:
    views, match = stepped.views, stepped.match
    if match:
        views = [*views, match]
    if stepped.result:
        views = [*views, stepped.result]
        if match and stepped.rating_changes:
            views.append(_rating_changes(match.info.players, stepped.rating_changes, _IS_RATED))
    return views if side is None else seen_by(side, views)


def _rating_changes(players: Sequence[str], changes: Mapping[int, Change], line: Sentence) -> View:
    lines = [
        line.filled(name=players[side], rating=new, change=f"{new - old:+}") for side, (old, new) in changes.items()
    ]
    return Text(*lines, rating_changes={NAME_OF_SIDE[side]: change._asdict() for side, change in changes.items()})


def set_aside(game: int) -> View:
    return Text(SET_ASIDE.filled(game=game), set_aside=game)


def clock_warning(game: int) -> View:
    line = tr("Game {game} goes on without you, and so does its clock. `load {game}` returns to it.", game=game)
    return Text(warning(line))


def saved(done: Saved, game: int) -> Reply:
    if done.name:
        line = tr("Game {game} is saved. `load {name}` brings it back.", game=game, name=done.name)
    else:
        line = tr("Game {game} is saved, as it is at every step. `save NAME` names it.", game=game)
    return Reply([said(done, line)])


def exported(game: str | Refusal) -> str:
    """A damaged game leaves a line that readers of PGN skip."""
    return game if isinstance(game, str) else f"% {game}\n\n"
