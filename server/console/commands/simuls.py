"""`simul` and `next`."""

from collections.abc import Sequence

from server.console.commands.command import Command
from server.games.match.kinds import MatchKinds


def table(kinds: MatchKinds) -> Sequence[Command]:
    return []
