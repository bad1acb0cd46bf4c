"""Changes to the packs. A teacher changes only those that they made.

A change within a pack stores the whole of it anew, and only over the content that it was made from. If another program
was quicker, the change is made again on what that has stored, so neither is lost.
"""

import hashlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import Struct

from infra.locks import KeyedLocks
from server.games.interface import Game
from server.games.refusal import Code, Refusal
from server.play import topics
from server.play.hub import Hub
from server.play.people.actor import Actor
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.teaching.packs import Pack, Packs, key_of, read_pack_name, store_pack
from server.store.assignments import AssignmentDao
from server.store.audit import Deed, LogEntry
from server.store.packs import PackDao, Removal
from server.words import tr

T = TypeVar("T")

_LARGEST_TO_ADD_TO = 1000  # since each addition stores the whole pack anew
_ATTEMPTS = 20  # each that fails means that someone else's change was stored
_WHY_NOT_REMOVED = {
    Removal.NO_SUCH_PACK: Reason.NO_SUCH_PACK,
    Removal.NOT_THEIRS: Reason.NOT_THEIR_PACK,
    Removal.SET_BY_OTHERS: Reason.PACK_SET_BY_OTHERS,
}
_STALE = tr("That exercise has just been moved, changed or removed, so nothing was done. Look, and try again.")
_IN_THE_BOX = tr('"{name}" comes with the server. Copy it, and change the copy.')
_NOT_TO_COPY = tr('"{name}" is a course, which cannot be copied or changed.')
_NAME_TAKEN = tr('There is a pack "{name}" already. Choose another name.')
_HAS_IT = tr('"{name}" has this already, as number {number}. You can change it there.')
_NONE_LEFT = tr("A pack needs an exercise that can be played. Remove the whole pack instead.")


class Spot(Struct, frozen=True, forbid_unknown_fields=True):
    """An exercise as someone saw it. Whatever they ask of it is refused once another stands there."""

    number: int
    mark: str


def spot_in(parts: Sequence[str], number: int) -> Spot:
    """The mark also counts its twins, or removing one of two in a row would leave the other to a second press."""
    part = parts[number - 1]
    return Spot(number, hashlib.sha256(f"{parts.count(part)} {part}".encode()).hexdigest()[:12])


def _require_at(parts: Sequence[str], spots: Sequence[Spot]) -> None:
    if not all(1 <= each.number <= len(parts) and spot_in(parts, each.number) == each for each in spots):
        raise Refusal(Code.STALE, _STALE, "exercise-changed")


def can_be_copied(pack: Pack) -> bool:
    """A game that cannot go on in another pack has only its own."""
    return pack.rules.place is not None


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
        return await self._store(actor, name, kind, parts, only_over, is_logged=True)

    async def compose(self, actor: Actor, name: str, position: str, solution: str) -> Exercise:
        """For the pack of that name, or for a new one. Nothing is stored."""
        packs = await self.require_name(actor, name := read_pack_name(name))
        for game in [each.game for each in packs] or self._kinds.values():
            if game.packs and game.packs.compose:
                return Exercise(game, await actor.long_work.run(game.packs.compose, position, solution))
        raise Reason.OTHER_KIND_OF_PACK.refusal(name=name)

    async def add_exercise(
        self, actor: Actor, name: str, exercise: Exercise, *, or_twin: bool = True
    ) -> tuple[str, int]:
        """At the end of the pack, which is made if need be. Returns its name and the exercise's number.

        One that is there already is not added again. Without `or_twin`, it is refused if it differs in its texts.
        """
        return await self._in_turn(name, partial(self._append, actor, name, exercise, or_twin=or_twin))

    async def require_staff(self, actor: Actor) -> None:
        await self._roles.reach(actor)

    async def open(self, actor: Actor, name: str, spots: Sequence[Spot] = ()) -> tuple[Pack, bool]:
        """Any of the staff may look into any pack. Returns it loaded, and whether they may change it."""
        reach, pack = await self._roles.reach(actor), await self._packs.find(name)
        await actor.long_work.run(_require_at, pack.material.parts, spots)
        return pack, pack.is_stored and reach.owns(pack.owner)

    async def open_to_change(self, actor: Actor, name: str, spots: Sequence[Spot]) -> Pack:
        pack, may_change = await self.open(actor, name)
        if not pack.is_stored:
            why = _IN_THE_BOX if can_be_copied(pack) else _NOT_TO_COPY
            raise Refusal(Code.NOT_ALLOWED, why.filled(name=pack.name), "pack-in-the-box")
        if not may_change:
            raise Reason.NOT_THEIR_PACK.refusal()
        await actor.long_work.run(_require_at, pack.material.parts, spots)
        return pack

    async def replace_exercise(self, actor: Actor, name: str, spot: Spot, part: str) -> None:
        async def replaced(pack: Pack) -> list[str]:
            return [*pack.material.parts[: spot.number - 1], part, *pack.material.parts[spot.number :]]

        await self._change(actor, name, [spot], replaced)

    async def move_exercise(self, actor: Actor, name: str, spot: Spot, to: int) -> None:
        """It is left out of the log, which putting a pack in order would fill."""

        async def moved(pack: Pack) -> list[str]:
            if not 1 <= to <= pack.size:
                raise Reason.NO_SUCH_EXERCISE.refusal(pack=pack.name, number=to)
            parts = [*pack.material.parts]
            parts.insert(to - 1, parts.pop(spot.number - 1))
            return parts

        await self._change(actor, name, [spot], moved, is_logged=False)

    async def remove_exercises(self, actor: Actor, name: str, spots: Sequence[Spot]) -> None:
        async def pruned(pack: Pack) -> list[str]:
            gone = {each.number for each in spots}
            parts = [part for number, part in enumerate(pack.material.parts, 1) if number not in gone]
            await _require_playable(actor, pack, parts)
            return parts

        await self._change(actor, name, spots, pruned)

    async def copy(self, actor: Actor, name: str, new_name: str, only: Sequence[Spot] = ()) -> str:
        """Of all of it, unless some are named. It replaces no pack. Returns the copy's name."""
        (pack, _), new_name = await self.open(actor, name, only), read_pack_name(new_name)
        if not can_be_copied(pack):
            raise Refusal(Code.NOT_ALLOWED, _NOT_TO_COPY.filled(name=pack.name), "pack-in-the-box")
        whole = pack.material.parts
        parts = [whole[number - 1] for number in sorted({each.number for each in only})] or whole
        await _require_playable(actor, pack, parts)

        async def store() -> None:
            if await self._packs.named([key_of(new_name)], loaded=False):
                raise Refusal(Code.BAD_ARGUMENT, _NAME_TAKEN.filled(name=new_name), "pack-name-taken")
            await self.add(actor, new_name, pack.game.kind, parts, only_over=[])

        await self._in_turn(new_name, store)
        return new_name

    async def remove(self, actor: Actor, name: str) -> Pack:
        reach = await self._roles.reach(actor)
        if not (pack := await self._packs.find(name, loaded=False)).is_stored:
            raise Reason.PACK_NOT_STORED.refusal(name=pack.name)
        log = [LogEntry(actor.user.id, Deed.PACK_REMOVE, detail=pack.name)]
        if why_not := _WHY_NOT_REMOVED.get(await self._dao.remove(pack.key, log, reach.teacher)):
            raise why_not.refusal(name=pack.name)
        self._hub.changed(topics.PACKS)
        return pack

    async def _store(
        self,
        actor: Actor,
        name: str,
        kind: str,
        parts: Sequence[str],
        only_over: Sequence[str] | None,
        *,
        is_logged: bool,
    ) -> bool:
        teacher, by = (await self._roles.reach(actor)).teacher, actor.user.id if is_logged else None
        offered = {key: pack.game.kind for key, pack in self._packs.built_in.items()}
        replaces = await store_pack(self._dao, offered, name, kind, parts, by, only_over, teacher)
        self._hub.changed(topics.PACKS)
        return replaces

    async def _in_turn(self, name: str, read_and_store: Callable[[], Awaitable[T]]) -> T:
        async with self._changing[key_of(name)]:
            for _ in range(_ATTEMPTS - 1):
                try:
                    return await read_and_store()
                except Refusal as refusal:  # another program has changed the pack since it was read
                    if not Reason.PACK_BUSY.matches(refusal):
                        raise
            return await read_and_store()

    async def _change(
        self,
        actor: Actor,
        name: str,
        spots: Sequence[Spot],
        changed: Callable[[Pack], Awaitable[list[str]]],
        *,
        is_logged: bool = True,
    ) -> None:
        async def read_and_store() -> None:
            pack = await self.open_to_change(actor, name, spots)
            if (parts := await changed(pack)) != [*pack.material.parts]:
                await self._store(actor, pack.name, pack.game.kind, parts, [pack.material.digest], is_logged=is_logged)

        await self.require_staff(actor)  # so that nobody else waits in the pack's queue
        await self._in_turn(name, read_and_store)

    async def _append(self, actor: Actor, name: str, exercise: Exercise, *, or_twin: bool) -> tuple[str, int]:
        packs, (game, part) = await self._packs.named([key_of(name)]), exercise
        name, parts = (packs[0].name, packs[0].material.parts) if packs else (read_pack_name(name), ())
        if len(parts) >= _LARGEST_TO_ADD_TO:
            raise Reason.PACK_FULL.refusal(most=_LARGEST_TO_ADD_TO)
        for pack in packs:
            tasks = await self._packs.tasks(actor, pack)
            if pack.game is game and (task := pack.rules.task(part)) in tasks:
                number = tasks.index(task) + 1
                if not or_twin and parts[number - 1] != part:
                    raise Refusal(Code.BAD_ARGUMENT, _HAS_IT.filled(name=name, number=number), "exercise-in-pack")
                return name, number
        await self.add(
            actor, name, game.kind, [*parts, part], [each.material.digest for each in packs if each.is_stored]
        )
        return name, len(parts) + 1


async def _require_playable(actor: Actor, pack: Pack, parts: Sequence[str]) -> None:
    if not await actor.long_work.run(any, map(pack.rules.task, parts)):
        raise Refusal(Code.NOT_ALLOWED, _NONE_LEFT, "last-exercise")
