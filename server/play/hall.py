"""What all sessions share."""

from collections.abc import Sequence
from random import Random, SystemRandom

from infra.workers import WorkerPool
from server.games.interface import Game
from server.play.live import LiveGames
from server.store.store import Store


class Hall:
    def __init__(
        self, store: Store, workers: WorkerPool, games: Sequence[type[Game]], chance: Random | None = None
    ) -> None:
        self.store = store
        self.workers = workers
        self.kinds = {game.kind: game for game in games}
        self.live = LiveGames(store.games, self.kinds)
        self.chance = chance or SystemRandom()
