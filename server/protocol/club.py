"""Who is here, lists of games, players and the ladder."""

from collections.abc import Sequence

from server.play.app import App
from server.protocol.fronts import Fronts


def handlers(app: App, fronts: Fronts) -> Sequence[object]:
    return []
