"""Homework: packs that are assigned, and how far each pupil has come. Organisers see only work on those."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from server.games.views import View
from server.play.denials import Denial, Why
from server.play.events import HomeworkSet
from server.play.hub import Hub
from server.play.people.actor import LONG, Actor
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.people.roster import People, Roster
from server.play.teaching.packs import Pack, Packs
from server.store.audit import Deed, LogEntry
from server.store.packs import PackDao
from server.store.paging import batched
from server.store.people import PeopleDao, Person
from server.store.progress import ProgressDao, Work
from server.store.users import User

_PUPILS_A_READ = 20


class Mark(StrEnum):
    """One character, so that a row of the grid is a short text."""

    AT_ONCE = "+"
    WITH_HELP = "o"  # solved after tries, a hint or a skip
    SKIPPED = "s"
    TRIED = "?"
    NOT_REACHED = "."
    BROKEN = "x"


class Assignment(NamedTuple):
    pack: Pack
    solved: int
    total: int
    next: int | None  # the first exercise that is not solved


class Row(NamedTuple):
    person: Person
    solved: int
    wrong: int
    marks: str  # one for each exercise


class Grid(NamedTuple):
    pack: Pack
    total: int  # of those that can be played
    rows: Sequence[Row]
    unassigned: Sequence[Person]


class Tries(NamedTuple):
    person: Person
    picture: Sequence[View]
    work: Work
    tried: Sequence[tuple[str, str]]  # each an `Outcome`, and the game's few words


class Homework:
    def __init__(
        self,
        dao: PackDao,
        progress: ProgressDao,
        people: PeopleDao,
        packs: Packs,
        roles: Roles,
        roster: Roster,
        presence: Presence,
        hub: Hub,
    ) -> None:
        self._dao = dao
        self._progress = progress
        self._people = people
        self._packs = packs
        self._roles = roles
        self._roster = roster
        self._presence = presence
        self._hub = hub

    async def assign(self, actor: Actor, name: str, named: People, *, undo: bool = False) -> tuple[Pack, list[User]]:
        await self._roles.require_organiser(actor)
        pack, users = await self._packs.find(name), [each.user for each in await self._roster.find(named)]
        deed, user_ids = Deed.UNASSIGN if undo else Deed.ASSIGN, [each.id for each in users]
        log = [LogEntry(actor.user.id, deed, each.id, detail=pack.name) for each in named.users]
        log += [LogEntry(actor.user.id, deed, detail=f"{pack.name}, group:{each}") for each in named.groups]
        await self._dao.assign(pack.key, user_ids, log, undo=undo)
        for user_id in () if undo else await self._presence.online_among(user_ids):
            await self._hub.broadcast(user_id, HomeworkSet(pack.name, pack.game.kind), but=actor)
        return pack, users

    async def own(self, actor: Actor) -> list[Assignment]:
        keys, packs = await self._dao.assigned_to(actor.user.id), await self._packs.all()
        solved = await self._progress.solved(actor.user.id)
        return [await self._assignment(actor, packs[key], solved) for key in keys if key in packs]

    async def own_in(self, actor: Actor, name: str) -> Assignment:
        """In any pack, assigned or not."""
        return await self._assignment(actor, await self._packs.find(name), await self._progress.solved(actor.user.id))

    async def grid(self, actor: Actor, name: str, named: People | None) -> Grid:
        """With nobody named, of all whose homework it is."""
        await self._roles.require_organiser(actor)
        pack = await self._packs.find(name)
        tasks, assignees = await self._packs.tasks(actor, pack), await self._dao.assignees(pack.key)
        people = await self._roster.find(named) if named else [*(await self._people.find(assignees)).values()]
        is_assigned, rows = set(assignees).__contains__, []
        pupils = [each for each in people if is_assigned(each.user.id)]
        for some in batched(pupils, _PUPILS_A_READ):
            work = await self._progress.of([each.user.id for each in some])
            rows += await actor.runner_for(LONG).run(_rows, some, work, tasks)
        others = [each for each in people if not is_assigned(each.user.id)]
        return Grid(pack, len(tasks) - tasks.count(None), rows, others)

    async def tries(self, actor: Actor, name: str, user: User, number: int) -> Tries:
        await self._roles.require_organiser(actor)
        pack, person = await self._packs.find(name), await self._roster.person(user)
        if pack.key not in await self._dao.assigned_to(user.id):
            raise Denial(Why.NOT_ASSIGNED, name=person.user.name, pack=pack.name)
        tasks = await self._packs.tasks(actor, pack)
        if not (1 <= number <= len(tasks) and (task := tasks[number - 1])):
            raise Denial(Why.NO_SUCH_EXERCISE, pack=pack.name, number=number)
        work, tried = await self._progress.in_detail(user.id, task)
        picture = await actor.worker.run(pack.rules.picture, pack.material.parts[number - 1])
        return Tries(person, picture, work, [each.partition(" ")[::2] for each in tried])

    async def _assignment(self, actor: Actor, pack: Pack, solved: set[str]) -> Assignment:
        tasks = await self._packs.tasks(actor, pack)
        total = len(tasks) - tasks.count(None)
        first = next((number for number, task in enumerate(tasks, 1) if task and task not in solved), None)
        return Assignment(pack, sum(map(solved.__contains__, tasks)), total, first)


def _rows(people: Sequence[Person], work: Mapping[str, Mapping[str, Work]], tasks: Sequence[str | None]) -> list[Row]:
    rows = []
    for person in people:
        own = [work[person.user.id].get(task or "") for task in tasks]
        marks = "".join(_mark(each) if task else Mark.BROKEN for task, each in zip(tasks, own, strict=True))
        reached = [*filter(None, own)]
        rows.append(Row(person, sum(each.solved for each in reached), sum(each.wrong for each in reached), marks))
    return rows


def _mark(work: Work | None) -> Mark:
    if work is None:
        return Mark.NOT_REACHED
    if work.solved:
        return Mark.WITH_HELP if work.wrong or work.hints or work.skips else Mark.AT_ONCE
    return Mark.SKIPPED if work.skips else Mark.TRIED
