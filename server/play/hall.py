"""What all sessions share."""

from collections.abc import Mapping, Sequence
from random import Random, SystemRandom

from infra.workers import WorkerPool
from server.games.interface import Game, Shelf
from server.play.live import LiveGames
from server.play.materials import Materials
from server.store.store import Store


class Hall:
    def __init__(
        self,
        store: Store,
        workers: WorkerPool,
        games: Sequence[type[Game]],
        *,
        shelves: Mapping[str, Shelf] | None = None,
        chance: Random | None = None,
    ) -> None:
        self.store = store
        self.workers = workers
        self.kinds = {game.kind: game for game in games}
        self.shelves = shelves or {}
        self.materials = Materials(
            store.materials, (each for shelf in self.shelves.values() for each in shelf.values())
        )
        self.live = LiveGames(store.games, self.kinds, self.materials)
        self.chance = chance or SystemRandom()

    async def close(self) -> None:
        """Call this once the adapters have closed."""
