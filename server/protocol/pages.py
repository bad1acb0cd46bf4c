"""What a page is sent. It gets the typed replies and events as they are, but games in a shape of its own."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import asdict

from server.games.chess.base import ChessBase
from server.games.interface import Game
from server.games.registry import GAMES
from server.games.views import View, seen_by
from server.play.events import ClocksCorrected, ClocksRestarted, EngineStalled, Event, Stepped
from server.play.games import Snapshot
from server.protocol.caller import GameBegins, InFront
from server.protocol.chess_steps import ChessFront, ChessStep, ComputerStalled, chess_front, chess_standing, chess_step
from server.protocol.logins import Resumed
from server.protocol.messages import News, news_of

encode = msgspec.json.Encoder(enc_hook=str).encode  # the hook words a sentence

_ON_THE_CHESS_PAGE = {game.kind for game in GAMES if issubclass(game, ChessBase)}
_MOST_WRITTEN = 400  # half-moves put into SAN while the game's lock is held, and so while its players wait


class GameShown(News, tag="step"):
    """Any game but chess, after a step or as a whole. The fields of its views stand beside these."""

    kind: str
    game: int
    step: int
    result: str | None


class FrontShown(msgspec.Struct):
    front: InFront | None


# What `reply` makes of each, for the pages' types.
SHAPES = {
    InFront: ChessFront | GameShown,
    Snapshot: ChessStep | GameShown,
    Stepped: ChessStep | GameShown,
    Resumed: FrontShown,
}


def view(game: Game) -> Sequence[View]:
    """What a page is shown of a game that comes to its front."""
    return game.for_a_page(_MOST_WRITTEN) if isinstance(game, ChessBase) else game.board()


def front(shown: InFront | None, name: str | None = None) -> ChessFront | dict[str, object] | None:
    """`name` is what the user has saved the game as."""
    if shown is None:
        return None
    snapshot = shown.snapshot
    return chess_front(snapshot, name) if snapshot.game.kind in _ON_THE_CHESS_PAGE else _flat(snapshot, snapshot.side)


def reply(value: object) -> object:
    match value:
        case Stepped() | Snapshot():
            return (chess_step if value.game.kind in _ON_THE_CHESS_PAGE else _flat)(value, value.side)
        case InFront():
            return front(value)
        case Resumed():
            return {"front": front(value.shown)}
        case list() | tuple():
            return _fields(value)
    return value


def event(event: Event, side: int | None) -> object:
    match event:
        case Stepped():
            return (
                chess_step(event, side)
                if event.game.kind in _ON_THE_CHESS_PAGE
                else {"event": "step", **_flat(event, side)}
            )
        case ClocksRestarted(game, match) | ClocksCorrected(game, match):
            return chess_standing(game, match, side)  # no other game for two has a page
        case EngineStalled():
            return ComputerStalled(event.why.message)
        case GameBegins(game, InFront() as shown) if game.kind not in _ON_THE_CHESS_PAGE:  # which opens afresh
            follows = shown.replaces and shown.replaces.game
            return {"event": "start", **_flat(shown.snapshot, shown.snapshot.side), "follows": follows}
    return news_of(event)


def _flat(shown: Snapshot | Stepped, side: int | None) -> dict[str, object]:
    game, views = shown.game, [each for each in (*shown.views, shown.match, shown.result) if each]
    return asdict(GameShown(game.kind, game.number, game.step, None)) | _fields(seen_by(side, views))


def _fields(views: Iterable[View]) -> dict[str, object]:
    """A view that shows pages more than it shows programs has `page_fields`."""
    return {name: each for view in views for name, each in getattr(view, "page_fields", view.fields)().items()}
