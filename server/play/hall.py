"""What all sessions share."""

import contextlib
from collections.abc import Mapping, Sequence
from random import Random, SystemRandom

from infra.locks import KeyedLocks
from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from infra.workers import WorkerPool
from server.games.interface import Game, Shelf
from server.play.crowd import Crowd
from server.play.limits import Gate, Limits
from server.play.live import LiveGames
from server.play.materials import Materials
from server.play.peers import Peers
from server.play.people.accounts import Accounts
from server.play.people.presence import Presence, Visitor
from server.play.refereeing.engines import Engines
from server.play.refereeing.playtime import LocalPlayTime, PlayTime
from server.play.refereeing.referee import Referees
from server.play.replay import Replays
from server.store.challenges import ANYONE
from server.store.store import Store


class Hall:
    def __init__(
        self,
        store: Store,
        workers: WorkerPool,
        games: Sequence[type[Game]],
        *,
        shelves: Mapping[str, Shelf] | None = None,
        members_only: bool = False,
        engine: str | None = None,
        limits: Limits | None = None,
        chance: Random | None = None,
        time: PlayTime | None = None,
        peers: Peers | None = None,
    ) -> None:
        self.store = store
        self.workers = workers
        self.kinds = {game.kind: game for game in games}
        self.shelves = shelves or {}
        self.chance = chance or SystemRandom()
        self.peers = peers or Peers()
        self.tasks = BackgroundTasks()
        self.crowd = Crowd()
        self.gate = Gate(limits or Limits())
        self.presence = Presence()
        self.accounts = Accounts(store.users, self.presence, self.gate, members_only)
        self.engines = Engines(engine, self.chance)
        self.pairing = KeyedLocks()
        on_shelves = (material for shelf in self.shelves.values() for material in shelf.values())
        self.materials = Materials(store.materials, on_shelves)
        time = time or LocalPlayTime(store.beat, self.tasks)
        self._referees = Referees(store, time, self.engines, self.tasks, self.peers, self.presence)
        self.live = LiveGames(store.games, Replays(store.games, self.kinds, self.materials), self._referees, self.peers)
        self.tasks.start(self.accounts.watch())
        self.tasks.start(self.gate.dismiss_idle_strangers())

    async def online_among(self, user_ids: Sequence[str]) -> set[str]:
        here = {user_id for user_id in user_ids if user_id in self.presence}
        return here | await self.peers.elsewhere([user_id for user_id in user_ids if user_id not in here])

    def see_off(self, visitor: Visitor | None) -> None:
        if visitor and visitor.seeking:
            self.tasks.start(self._withdraw_seek(visitor.user.id))

    async def close(self) -> None:
        """Call this once the adapters have closed."""
        await self.tasks.close()
        self._referees.close()
        self.engines.close()
        self.accounts.close()

    async def _withdraw_seek(self, user_id: str) -> None:
        with contextlib.suppress(StorageError):  # nobody is matched with an absent seeker anyway
            for challenge in await self.store.challenges.sent_by(user_id):
                if challenge.opponent == ANYONE and user_id not in self.presence:
                    await self.store.challenges.withdraw(challenge)
