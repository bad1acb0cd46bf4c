"""Members, groups and moderation."""

from collections.abc import Sequence

from server.play.app import App


def handlers(app: App) -> Sequence[object]:
    return []
