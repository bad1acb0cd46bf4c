"""What a page is sent. It gets the typed replies and events as they are, but games in a shape of its own."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from server.games.interface import Game
from server.games.match.results import NAME_OF_SIDE
from server.games.views import View, seen_by
from server.play.events import ClocksCorrected, ClocksRestarted, Event, GameRef, Stepped
from server.play.games import Snapshot
from server.protocol.caller import GameBegins, InFront
from server.protocol.logins import Resumed
from server.protocol.messages import news_of

_ENCODER = msgspec.json.Encoder(enc_hook=str)  # which words a sentence


encode = _ENCODER.encode


def view(game: Game) -> Sequence[View]:
    """What a page is shown of a game that comes to its front."""
    return game.board()


def reply(value: object) -> object:
    match value:
        case InFront():
            return reply(value.snapshot)
        case Resumed():
            return {"front": reply(value.shown)}
        case Snapshot() | Stepped():
            return _shown(value)
        case list() | tuple():
            return {name: each for view in value for name, each in view.fields().items()}
    return value


def event(event: Event, side: int | None) -> object:
    match event:
        case Stepped():
            fields = _game(event.game, side, [*event.views, event.match, event.result], event)
            return {"event": "standing" if event.is_uncounted else "step", **fields}
        case ClocksRestarted() | ClocksCorrected():
            return {"event": "standing", **_game(event.game, side, [event.match], None)}
        case GameBegins(_, InFront() as shown):
            return {"event": "start", **_shown(shown.snapshot), "follows": shown.replaces and shown.replaces.game}
    return news_of(event)


def _shown(value: Snapshot | Stepped) -> Mapping[str, object]:
    return _game(value.game, value.side, [*value.views, value.match, value.result], value)


def _game(
    game: GameRef, side: int | None, views: Iterable[View | None], more: Snapshot | Stepped | None
) -> Mapping[str, object]:
    fields: dict[str, object] = {"kind": game.kind, "game": game.number, "step": game.step}
    for each in seen_by(side, [each for each in views if each]):
        fields.update(each.fields())
    if more and more.rating_changes:
        fields["rating_changes"] = {NAME_OF_SIDE[side]: each._asdict() for side, each in more.rating_changes.items()}
    if isinstance(more, Snapshot) and more.stalled:
        fields["stalled"] = more.stalled.reason
    return fields
