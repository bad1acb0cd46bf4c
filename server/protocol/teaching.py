"""Packs, homework and analysis."""

from collections.abc import Sequence

from server.play.app import App
from server.protocol.fronts import Fronts
from server.protocol.runs import OpeningHandlers, Runs
from server.protocol.starting import StartingHandlers


def handlers(app: App, starting: StartingHandlers, runs: Runs, fronts: Fronts) -> Sequence[object]:
    return [OpeningHandlers(app.homework, app.games, app.library, runs, starting, fronts)]
