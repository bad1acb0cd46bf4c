"""An organiser's changes to the packs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from infra.locks import KeyedLocks
from server.games.interface import Game
from server.games.refusal import Refusal
from server.play import topics
from server.play.hub import Hub
from server.play.people.actor import Actor
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.teaching.packs import Pack, Packs, key_of, read_pack_name, store_pack
from server.store.audit import Deed, LogEntry
from server.store.packs import PackDao

_LARGEST_TO_ADD_TO = 1000  # since each addition stores the whole pack anew
_ATTEMPTS = 20  # each that fails means that someone else's change was stored


class Exercise(NamedTuple):
    game: type[Game]
    part: str


class PackEditor:
    def __init__(self, dao: PackDao, packs: Packs, kinds: Mapping[str, type[Game]], roles: Roles, hub: Hub) -> None:
        self._dao = dao
        self._packs = packs
        self._kinds = kinds
        self._roles = roles
        self._hub = hub
        self._changing = KeyedLocks()

    async def listing(self, actor: Actor) -> list[tuple[Pack, int]]:
        """Each with the number of those whose homework it is."""
        await self._roles.require_organiser(actor)
        counts = await self._dao.assignee_counts()
        return [(pack, counts.get(key, 0)) for key, pack in (await self._packs.all()).items()]

    async def add(
        self, actor: Actor, name: str, kind: str, parts: Sequence[str], only_over: Sequence[str] | None = None
    ) -> bool:
        """As `store_pack`."""
        await self._roles.require_organiser(actor)
        offered = {key: pack.game.kind for key, pack in self._packs.built_in.items()}
        replaces = await store_pack(self._dao, offered, name, kind, parts, actor.user.id, only_over)
        self._hub.changed(topics.PACKS)
        return replaces

    async def compose(self, actor: Actor, name: str, position: str, solution: str) -> Exercise:
        """For the pack of that name, or for a new one. Nothing is stored."""
        await self._roles.require_organiser(actor)
        packs = await self._packs.named([key_of(name := read_pack_name(name))], loaded=False)
        for game in [each.game for each in packs] or self._kinds.values():
            if game.packs and game.packs.compose:
                return Exercise(game, await actor.long_work.run(game.packs.compose, position, solution))
        raise Reason.OTHER_KIND_OF_PACK.refusal(name=name)

    async def add_exercise(self, actor: Actor, name: str, exercise: Exercise) -> tuple[str, int]:
        """At the end of the pack, which is made if need be. Returns its name and the exercise's number."""
        async with self._changing[key_of(name)]:
            for _ in range(_ATTEMPTS - 1):
                try:
                    return await self._append(actor, name, exercise)
                except Refusal as refusal:  # another program has changed the pack since it was read
                    if not Reason.PACK_BUSY.matches(refusal):
                        raise
            return await self._append(actor, name, exercise)

    async def remove(self, actor: Actor, name: str) -> Pack:
        await self._roles.require_organiser(actor)
        if not (pack := await self._packs.find(name, loaded=False)).is_stored:
            raise Reason.PACK_NOT_STORED.refusal(name=pack.name)
        if not await self._dao.remove(pack.key, [LogEntry(actor.user.id, Deed.PACK_REMOVE, detail=pack.name)]):
            raise Reason.NO_SUCH_PACK.refusal(name=name)
        self._hub.changed(topics.PACKS)
        return pack

    async def _append(self, actor: Actor, name: str, exercise: Exercise) -> tuple[str, int]:
        packs, (game, part) = await self._packs.named([key_of(name)]), exercise
        name, parts = (packs[0].name, packs[0].material.parts) if packs else (read_pack_name(name), ())
        if len(parts) >= _LARGEST_TO_ADD_TO:
            raise Reason.PACK_FULL.refusal(most=_LARGEST_TO_ADD_TO)
        for pack in packs:
            tasks = await self._packs.tasks(actor, pack)
            if pack.game is game and (task := pack.rules.task(part)) in tasks:
                return name, tasks.index(task) + 1
        await self.add(
            actor, name, game.kind, [*parts, part], [each.material.digest for each in packs if each.is_stored]
        )
        return name, len(parts) + 1
