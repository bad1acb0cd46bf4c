"""Changes to the packs. A teacher changes only those that they made."""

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
from server.store.assignments import AssignmentDao
from server.store.audit import Deed, LogEntry
from server.store.packs import PackDao, Removal

_LARGEST_TO_ADD_TO = 1000  # since each addition stores the whole pack anew
_ATTEMPTS = 20  # each that fails means that someone else's change was stored
_WHY_NOT_REMOVED = {
    Removal.NO_SUCH_PACK: Reason.NO_SUCH_PACK,
    Removal.NOT_THEIRS: Reason.NOT_THEIR_PACK,
    Removal.SET_BY_OTHERS: Reason.PACK_SET_BY_OTHERS,
}


class Listed(NamedTuple):
    pack: Pack
    assigned: int  # to so many of the reader's pupils
    is_theirs: bool  # to change
    is_set_by_others: bool  # told only to the teacher who made it


class Exercise(NamedTuple):
    game: type[Game]
    part: str


class PackEditor:
    def __init__(
        self,
        dao: PackDao,
        assignments: AssignmentDao,
        packs: Packs,
        kinds: Mapping[str, type[Game]],
        roles: Roles,
        hub: Hub,
    ) -> None:
        self._dao = dao
        self._assignments = assignments
        self._packs = packs
        self._kinds = kinds
        self._roles = roles
        self._hub = hub
        self._changing = KeyedLocks()

    async def listing(self, actor: Actor) -> list[Listed]:
        reach, packs = await self._roles.reach(actor), await self._packs.all()
        counts = await self._assignments.counts(None if reach.pupil_ids is None else sorted(reach.pupil_ids))
        own = [key for key, pack in packs.items() if reach.owns(pack.owner)]
        elsewhere = await self._assignments.set_by_others(reach.teacher, own) if reach.teacher else set()
        return [Listed(pack, counts[key], key in own, key in elsewhere) for key, pack in packs.items()]

    async def require_name(self, actor: Actor, name: str) -> list[Pack]:
        """That they may store a pack under it, as things stand. Returns the one that has it now, if any does."""
        reach = await self._roles.reach(actor)
        packs = await self._packs.named([key_of(name)], loaded=False)
        for pack in packs:
            await reach.require_pack(pack.key)
        return packs

    async def add(
        self, actor: Actor, name: str, kind: str, parts: Sequence[str], only_over: Sequence[str] | None = None
    ) -> bool:
        """As `store_pack`."""
        teacher = (await self._roles.reach(actor)).teacher
        offered = {key: pack.game.kind for key, pack in self._packs.built_in.items()}
        replaces = await store_pack(self._dao, offered, name, kind, parts, actor.user.id, only_over, teacher)
        self._hub.changed(topics.PACKS)
        return replaces

    async def compose(self, actor: Actor, name: str, position: str, solution: str) -> Exercise:
        """For the pack of that name, or for a new one. Nothing is stored."""
        packs = await self.require_name(actor, name := read_pack_name(name))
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
        reach = await self._roles.reach(actor)
        if not (pack := await self._packs.find(name, loaded=False)).is_stored:
            raise Reason.PACK_NOT_STORED.refusal(name=pack.name)
        log = [LogEntry(actor.user.id, Deed.PACK_REMOVE, detail=pack.name)]
        if why_not := _WHY_NOT_REMOVED.get(await self._dao.remove(pack.key, log, reach.teacher)):
            raise why_not.refusal(name=pack.name)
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
