"""An organiser's changes to the packs."""

import contextlib
from collections.abc import AsyncIterator, Mapping, Sequence

from infra.locks import KeyedLocks
from infra.time_slices import LongJobs, TimeSlices
from server.games.interface import Game
from server.games.text import fold
from server.play.denials import Denial, Why
from server.play.live.materials import Materials
from server.play.people.actor import LONG, Actor
from server.play.people.roles import Roles
from server.play.teaching.packs import Pack, Packs, read_pack_name, store_pack
from server.store.audit import Deed, LogEntry
from server.store.packs import PackDao

_LARGEST_TO_ADD_TO = 1000  # since each addition stores the whole pack anew


class Shelving:
    def __init__(
        self, dao: PackDao, packs: Packs, materials: Materials, kinds: Mapping[str, type[Game]], roles: Roles
    ) -> None:
        self._dao = dao
        self._packs = packs
        self._materials = materials
        self._kinds = kinds
        self._roles = roles
        self._turns = TimeSlices("packs")
        self._changing = KeyedLocks()

    async def listing(self, actor: Actor) -> list[tuple[Pack, int]]:
        """Each with the number of those whose homework it is."""
        await self._roles.require_organiser(actor)
        counts = await self._dao.assignee_counts()
        return [(pack, counts.get(key, 0)) for key, pack in (await self._packs.all()).items()]

    @contextlib.asynccontextmanager
    async def reading(self, actor: Actor) -> AsyncIterator[LongJobs]:
        """For taking in a file and reading it, beside the moves."""
        await self._roles.require_organiser(actor)
        with self._turns.for_long_jobs(actor.user.id) as jobs:
            yield jobs

    async def add(self, actor: Actor, name: str, kind: str, parts: Sequence[str]) -> bool:
        """Returns whether it replaces one."""
        await self._roles.require_organiser(actor)
        offered = {key: pack.game.kind for key, pack in (await self._packs.all()).items()}
        return await store_pack(self._dao, self._materials, offered, name, kind, parts, actor.user.id)

    async def add_position(self, actor: Actor, name: str, position: str, solution: str) -> tuple[str, int]:
        """At the end of the pack, which is made if need be. Returns its name and the exercise's number."""
        await self._roles.require_organiser(actor)
        key = fold(name := read_pack_name(name))
        async with self._changing[key]:
            pack = (await self._packs.all()).get(key)
            kinds = [pack.game] if pack else self._kinds.values()
            game = next((each for each in kinds if each.packs and each.packs.compose), None)
            if not (game and game.packs and game.packs.compose):
                raise Denial(Why.OTHER_KIND_OF_PACK, name=name)
            name, parts = (pack.name, [*pack.material.parts]) if pack else (name, [])
            if len(parts) >= _LARGEST_TO_ADD_TO:
                raise Denial(Why.PACK_FULL, most=_LARGEST_TO_ADD_TO)
            if (part := await actor.runner_for(LONG).run(game.packs.compose, position, solution)) not in parts:
                await self.add(actor, name, game.kind, parts := [*parts, part])
            return name, parts.index(part) + 1

    async def remove(self, actor: Actor, name: str) -> Pack:
        await self._roles.require_organiser(actor)
        if not (pack := await self._packs.find(name)).is_stored:
            raise Denial(Why.PACK_NOT_STORED, name=pack.name)
        await self._dao.remove(pack.key, [LogEntry(actor.user.id, Deed.PACK_REMOVE, detail=pack.name)])
        return pack
