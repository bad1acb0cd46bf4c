"""The packs on offer: those that the server started with, and those added since, which replace any of the same name."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from infra.locks import KeyedLocks
from server.games.interface import Game, Material, PackRules, Supplies
from server.games.text import fold
from server.play.denials import Denial, Why
from server.play.live.materials import Materials
from server.play.people.actor import LONG, Actor
from server.play.people.roster import tidy
from server.store.audit import Deed, LogEntry
from server.store.packs import PackDao, StoredPack
from server.store.progress import ProgressDao

MOST_PACKS = 200
LONGEST_PACK_NAME = 60


class Pack(NamedTuple):
    name: str
    game: type[Game]
    material: Material
    is_stored: bool  # and so can be removed

    @property
    def key(self) -> str:
        return fold(self.name)[:191]

    @property
    def rules(self) -> PackRules:
        assert self.game.packs
        return self.game.packs


def read_pack_name(text: str) -> str:
    if not 1 <= len(name := tidy(text)) <= LONGEST_PACK_NAME:
        raise Denial(Why.PACK_NAME_LENGTH, most=LONGEST_PACK_NAME)
    return name


async def store_pack(
    dao: PackDao,
    materials: Materials,
    offered: Mapping[str, str],
    name: str,
    kind: str,
    parts: Sequence[str],
    by: str | None = None,
) -> bool:
    """Returns whether it replaces one. It grants nothing: `by` is the organiser, for the log.

    `offered` has the kinds of the packs that a server offers, by key. Homework names a pack and not its kind, so no
    pack may take the name of one of another kind.
    """
    key, stored = fold(name := read_pack_name(name)), {each.key: each.kind for each in await dao.all()}
    if stored.get(key, offered.get(key, kind)) != kind:
        raise Denial(Why.OTHER_KIND_OF_PACK, name=name)
    if key not in stored and len(stored) >= MOST_PACKS:
        raise Denial(Why.TOO_MANY_PACKS, most=MOST_PACKS)
    await materials.keep(material := await asyncio.to_thread(Material.of, parts))
    log = [LogEntry(by, Deed.PACK_ADD, detail=name)] if by else []
    await dao.put(StoredPack(key, name, kind, material.digest, len(parts)), log)
    return key in stored


class Packs:
    def __init__(
        self,
        dao: PackDao,
        progress: ProgressDao,
        materials: Materials,
        kinds: Mapping[str, type[Game]],
        supplies: Mapping[str, Supplies],
    ) -> None:
        self._dao = dao
        self._progress = progress
        self._materials = materials
        self._kinds = kinds
        self._supplies = supplies
        self._in_memory: list[Material] = []  # `Materials` refers to them weakly, so this saves loading them again
        self._tasks: WeakKeyDictionary[Material, Sequence[str | None]] = WeakKeyDictionary()
        self._listing_tasks = KeyedLocks()

    async def all(self) -> dict[str, Pack]:
        """By key. The shell and other servers add packs too, so the database is asked each time."""
        packs = [
            Pack(name, game, material, is_stored=False)
            for kind, game in self._kinds.items()
            for name, material in self._supplies[kind].shelf.items()
            if game.packs
        ]
        for each in await self._dao.all():
            if (game := self._kinds.get(each.kind)) and game.packs:
                packs.append(Pack(each.name, game, await self._materials.get(each.digest), is_stored=True))
        self._in_memory = [each.material for each in packs]
        return {each.key: each for each in packs}

    async def find(self, name: str) -> Pack:
        if (pack := (await self.all()).get(fold(tidy(name))[:191])) is None:
            raise Denial(Why.NO_SUCH_PACK, name=name)
        return pack

    async def supplies(self, actor: Actor, kind: str) -> Supplies:
        """What a new game of any kind may draw on."""
        if not self._kinds[kind].packs:
            return self._supplies[kind]
        added = {each.name: each.material for each in (await self.all()).values() if each.game.kind == kind}
        taken = {*map(fold, added)}
        shelf = {name: each for name, each in self._supplies[kind].shelf.items() if fold(name) not in taken} | added
        return replace(self._supplies[kind], shelf=shelf, solved=await self._progress.solved(actor.user.id))

    async def tasks(self, actor: Actor, pack: Pack) -> Sequence[str | None]:
        """One for each part. It is None for one that cannot be played."""
        async with self._listing_tasks[pack.material.digest]:
            if pack.material not in self._tasks:
                listing = actor.runner_for(LONG).run(lambda: [*map(pack.rules.task, pack.material.parts)])
                self._tasks[pack.material] = await listing
        return self._tasks[pack.material]
