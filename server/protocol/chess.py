"""What only chess has."""

from collections.abc import Sequence

from server.play.app import App
from server.protocol.starting import StartingHandlers


def handlers(app: App, starting: StartingHandlers) -> Sequence[object]:
    return []
