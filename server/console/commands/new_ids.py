"""`new-ids` is among the commands of `members`."""

from collections.abc import Sequence

from server.console.commands.command import Command
from server.play.app import App


def table(app: App) -> Sequence[Command]:
    return []
