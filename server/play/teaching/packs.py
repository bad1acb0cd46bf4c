"""The packs on offer: those that the server started with, and those added since, which replace any of the same name.

The shell and other servers change packs too, so the database is asked each time. A pack's exercises are loaded only
for a command that needs them.
"""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn
from weakref import WeakKeyDictionary

from infra.locks import KeyedLocks
from server.games.interface import Game, Material, PackRules, Place, Shelf, Supplies
from server.games.refusal import Refusal
from server.games.text import fold
from server.play.live.materials import Materials
from server.play.people.actor import Actor
from server.play.people.finder import tidy
from server.play.reasons import Reason
from server.store.audit import Deed, LogEntry
from server.store.packs import PackDao, StoredPack
from server.store.progress import ProgressDao

MOST_PACKS = 200  # of each teacher, and of the organisers together
LONGEST_PACK_NAME = 60


class Pack(NamedTuple):
    name: str
    game: type[Game]
    material: Material  # with only the number of its parts, unless the pack was asked for as loaded
    is_stored: bool  # and so can be removed
    owner: str | None = None  # the teacher who made it

    @property
    def key(self) -> str:
        return key_of(self.name)

    @property
    def size(self) -> int:
        return len(self.material.parts)

    @property
    def rules(self) -> PackRules:
        assert self.game.packs
        return self.game.packs


class Contents(NamedTuple):
    """A pack's tasks, and those that it had before each change that came after a due date."""

    tasks: Sequence[str | None]
    earlier: Sequence[tuple[int, Sequence[str | None]]] = ()  # each with when it ended, the oldest first

    def at(self, at_ms: int) -> Sequence[str | None]:
        return next((tasks for until_ms, tasks in self.earlier if until_ms >= at_ms), self.tasks)


@dataclass(frozen=True)
class _NotLoaded(Sequence[str]):
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: object) -> NoReturn:
        raise LookupError("this pack was not loaded")


def key_of(name: str) -> str:
    return fold(tidy(name))[:191]


def _without_quotes_or_spaces(text: str) -> str:
    return "".join(fold(text).replace('"', "").split())


def read_pack_name(text: str) -> str:
    if not 1 <= len(name := tidy(text)) <= LONGEST_PACK_NAME:
        raise Reason.PACK_NAME_LENGTH.refusal(most=LONGEST_PACK_NAME)
    return name


async def store_pack(
    dao: PackDao,
    offered: Mapping[str, str],
    name: str,
    kind: str,
    parts: Sequence[str],
    by: str | None = None,
    only_over: Sequence[str] | None = None,
    teacher: str | None = None,
) -> bool:
    """Returns whether it replaces one. `by` is for the log. A `teacher` owns a new pack, and replaces only their own.

    `offered` has the kinds of a server's own packs, by key. Homework names a pack and not its kind, so no pack may take
    the name of one of another kind. With `only_over`, what is stored under that name must still have that digest, or
    with none be nothing.
    """
    key, material = key_of(name := read_pack_name(name)), await asyncio.to_thread(Material.of, parts)

    def objection(stored: Mapping[str, StoredPack]) -> Refusal | None:
        earlier = stored.get(key)
        if teacher and (earlier.owner != teacher if earlier else key in offered):
            return Reason.NOT_THEIR_PACK.refusal()
        if (earlier.kind if earlier else offered.get(key, kind)) != kind:
            return Reason.OTHER_KIND_OF_PACK.refusal(name=name)
        if not earlier and sum(each.owner == teacher for each in stored.values()) >= MOST_PACKS:
            return Reason.TOO_MANY_PACKS.refusal(most=MOST_PACKS)
        if only_over not in (None, [earlier.digest] if earlier else []):
            return Reason.PACK_BUSY.refusal(name=name)
        return None

    log = [LogEntry(by, Deed.PACK_ADD, detail=name)] if by else []
    outcome = await dao.put(StoredPack(key, name, kind, material.digest, len(parts), teacher), parts, log, objection)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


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
        self._in_memory: dict[str, Material] = {}  # by key. `Materials` refers to them weakly
        self._earlier_in_memory: dict[tuple[str, int], Material] = {}
        self._tasks: WeakKeyDictionary[Material, Sequence[str | None]] = WeakKeyDictionary()
        self._listing_tasks = KeyedLocks()

    @property
    def built_in(self) -> dict[str, Pack]:
        """Those that the server started with, by key."""
        return {
            key_of(name): Pack(name, game, material, is_stored=False)
            for kind, game in self._kinds.items()
            for name, material in self._supplies[kind].shelf.items()
            if game.packs
        }

    async def all(self) -> dict[str, Pack]:
        """By key, and not loaded."""
        stored = self._offered(await self._dao.all())
        self._in_memory = {key: each for key, each in self._in_memory.items() if key in stored}
        self._earlier_in_memory = {at: each for at, each in self._earlier_in_memory.items() if at[0] in stored}
        return self.built_in | stored

    async def named(self, keys: Sequence[str], *, loaded: bool = True) -> list[Pack]:
        """Those of them that there are."""
        offered = self.built_in | self._offered(await self._dao.named(keys))
        packs = [offered[key] for key in keys if key in offered]
        return [*filter(None, [await self._load(each) for each in packs])] if loaded else packs

    async def find(self, name: str, *, loaded: bool = True) -> Pack:
        for pack in await self.named([key_of(name)], loaded=loaded):
            return pack
        raise Reason.NO_SUCH_PACK.refusal(name=name)

    async def successor(self, game: type[Game], place: Place) -> Pack | None:
        """What has taken the place of a game's pack: one of its name, or if there is none, one with its content."""
        digest = place.material.digest
        if packs := await self.named([key_of(place.pack)], loaded=False):
            packs = [each for each in packs if each.is_stored and each.material.digest != digest]
        else:
            packs = [*self._offered(await self._dao.with_digest(digest)).values()]
        return await self._load(packs[0]) if packs and packs[0].game.kind == game.kind else None

    async def supplies(self, actor: Actor, kind: str, arguments: str) -> Supplies:
        """What a new game of any kind may draw on."""
        if not self._kinds[kind].packs:
            return self._supplies[kind]
        shelf = await self.shelf(kind, arguments)
        return replace(self._supplies[kind], shelf=shelf, solved=await self._progress.solved(actor.user.id))

    async def shelf(self, kind: str, arguments: str) -> Shelf:
        """For a command with those arguments."""
        own, rules, added = self._supplies[kind].shelf, self._kinds[kind].packs, {}
        if not rules:
            return own
        defaults, typed = {*map(key_of, own)}, _without_quotes_or_spaces(arguments)
        for key, pack in (await self.all()).items():
            if pack.is_stored and pack.game.kind == kind:
                is_named = key in defaults or _without_quotes_or_spaces(key) in typed
                if found := await self._load(pack) if is_named or not rules.reads_only_named else pack:
                    added[found.name] = found.material
        taken = {*map(fold, added)}
        return {name: each for name, each in own.items() if fold(name) not in taken} | added

    async def tasks(self, actor: Actor, pack: Pack) -> Sequence[str | None]:
        """One for each part of a loaded pack. It is None for one that cannot be played."""
        async with self._listing_tasks[pack.material.digest]:
            if pack.material not in self._tasks:
                listing = actor.long_work.run(lambda: [*map(pack.rules.task, pack.material.parts)])
                self._tasks[pack.material] = await listing
        return self._tasks[pack.material]

    async def contents(self, actor: Actor, packs: Sequence[Pack]) -> list[Contents]:
        """Of loaded packs."""
        by_key = {pack.key: pack for pack in packs}
        earlier: dict[str, list[tuple[int, Sequence[str | None]]]] = {key: [] for key in by_key}
        for key, until_ms, digest in await self._dao.earlier([*by_key]):
            with contextlib.suppress(KeyError, ValueError):  # it has just been removed, or the server has it no more
                material = await self._materials.get(digest) if digest else self.built_in[key].material
                self._earlier_in_memory[key, until_ms] = material
                earlier[key].append((until_ms, await self.tasks(actor, by_key[key]._replace(material=material))))
        return [Contents(await self.tasks(actor, pack), earlier[pack.key]) for pack in packs]

    def _offered(self, stored: Sequence[StoredPack]) -> dict[str, Pack]:
        return {
            each.key: Pack(
                each.name, game, Material(_NotLoaded(each.size), each.digest), is_stored=True, owner=each.owner
            )
            for each in stored
            if (game := self._kinds.get(each.kind)) and game.packs
        }

    async def _load(self, pack: Pack) -> Pack | None:
        """It may be replaced or removed meanwhile, and its material with it. Then this gives what there is now."""
        if not pack.is_stored:
            return pack
        try:
            self._in_memory[pack.key] = material = await self._materials.get(pack.material.digest)
        except ValueError:
            now = [each for each in await self.named([pack.key], loaded=False) if each.game is pack.game]
            if now and now[0].material.digest == pack.material.digest:
                raise
            return await self._load(now[0]) if now else None
        return pack._replace(material=material)
