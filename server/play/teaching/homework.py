"""Homework: packs that are assigned, and how far each pupil has come. Organisers see only work on those."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from server.games.interface import Game, Outcome, Place
from server.games.views import View
from server.play import topics
from server.play.events import HomeworkSet
from server.play.hub import Hub
from server.play.people.actor import Actor
from server.play.people.finder import People, PeopleFinder
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.teaching.packs import Pack, Packs, key_of
from server.store.audit import Deed, LogEntry
from server.store.packs import PackDao, Run
from server.store.paging import batched
from server.store.people import PeopleDao, Person
from server.store.progress import ProgressDao, Work
from server.store.users import User

_PUPILS_A_READ = 20
_ATTEMPTS = 3
_COUNTED = (Outcome.WRONG, Outcome.HINT, Outcome.SKIPPED, Outcome.SOLVED)


class Mark(StrEnum):
    """One character, so that a row of the grid is a short text."""

    AT_ONCE = "+"
    WITH_HELP = "o"  # solved after tries or a hint
    COPIED = "c"  # solved after the solution was shown
    SKIPPED = "s"
    TRIED = "?"
    HINTED = "h"
    BEGUN = "b"
    NOT_REACHED = "."
    BROKEN = "x"


class Assignment(NamedTuple):
    pack: Pack
    solved: int
    total: int
    next: int | None  # the first exercise that is not solved


class ProgressRow(Struct):
    id: str
    real_name: str | None
    solved: int
    wrong: int
    hints: int
    skips: int
    total: int  # of the exercises that can be played
    marks: str  # one for each exercise, up to the last that was reached


class Progress(Struct):
    pack: str
    pack_kind: str
    size: int
    progress: Sequence[ProgressRow]
    unassigned: Sequence[str]


class Try(Struct):
    outcome: Outcome
    what: str  # the game's few words


class ExercisePicture(dict[str, object]):
    """The fields of a game's own views, whichever game it is. The console shows the views themselves."""

    def __init__(self, views: Sequence[View]) -> None:
        super().__init__(pair for view in views for pair in view.fields().items())
        self.views = views


class Tries(Struct, omit_defaults=True):
    id: str
    work: Work
    tried: Sequence[Try]
    unlisted: int  # later ones, which were only counted
    picture: ExercisePicture | None = None


class Homework:
    def __init__(
        self,
        dao: PackDao,
        progress: ProgressDao,
        people: PeopleDao,
        packs: Packs,
        roles: Roles,
        finder: PeopleFinder,
        presence: Presence,
        hub: Hub,
    ) -> None:
        self._dao = dao
        self._progress = progress
        self._people = people
        self._packs = packs
        self._roles = roles
        self._finder = finder
        self._presence = presence
        self._hub = hub

    async def assign(self, actor: Actor, name: str, named: People, *, undo: bool = False) -> tuple[Pack, list[User]]:
        for _ in range(_ATTEMPTS):  # the next one finds out who or what has just been removed
            await self._roles.require_organiser(actor)
            pack = await self._packs.find(name, loaded=False)
            users = [each.user for each in await self._finder.find(named)]
            named = await self._finder.as_stored(named)
            deed, user_ids = Deed.UNASSIGN if undo else Deed.ASSIGN, [each.id for each in users]
            log = [LogEntry(actor.user.id, deed, each.id, detail=pack.name) for each in named.users]
            log += [LogEntry(actor.user.id, deed, detail=f"{pack.name}, group:{each}") for each in named.groups]
            write = self._dao.unassign if undo else partial(self._dao.assign, is_stored=pack.is_stored)
            if await write(pack.key, user_ids, log):
                self._hub.changed(topics.PACKS)
                for user_id in () if undo else await self._presence.online_among(user_ids):
                    await self._hub.broadcast(user_id, HomeworkSet(pack.name, pack.game.kind), but=actor)
                return pack, users
        raise Reason.PEOPLE_CHANGED.refusal()

    async def own(self, actor: Actor) -> list[Assignment]:
        packs = await self._packs.named(await self._dao.assigned_to(actor.user.id))
        return await self._assignments(actor, packs)

    async def own_in(self, actor: Actor, name: str, kind: str = "") -> Assignment:
        """In any pack, assigned or not. With a kind it must be of that, and then no name means the likeliest."""
        pack = await self._packs.find(name or await self._likeliest(actor, kind))
        if kind not in ("", pack.game.kind):
            raise Reason.NO_SUCH_PACK.refusal(name=name)
        return (await self._assignments(actor, [pack]))[0]

    async def task(self, actor: Actor, pack: Pack, number: int) -> str:
        tasks = await self._packs.tasks(actor, pack)
        if not (1 <= number <= len(tasks) and (task := tasks[number - 1])):
            raise Reason.NO_SUCH_EXERCISE.refusal(pack=pack.name, number=number)
        return task

    async def runs(self, actor: Actor, pack: Pack) -> list[Run]:
        """The actor's unfinished games in a pack of its name, newest first."""
        return [each for each in await self._dao.runs(actor.user.id, pack.game.kind) if key_of(each.pack) == pack.key]

    async def in_successor(
        self, actor: Actor, game: type[Game], place: Place, *, is_arriving: bool
    ) -> Assignment | None:
        """In the pack that has replaced their game's, unless they are first to finish an exercise that both have."""
        if (pack := await self._packs.successor(game, place)) is None:
            return None
        if place.begun and (place.is_long or not is_arriving) and place.begun in await self._packs.tasks(actor, pack):
            return None
        return (await self._assignments(actor, [pack]))[0]

    async def progress(self, actor: Actor, name: str, named: People | None) -> Progress:
        """With nobody named, of all whose homework it is."""
        await self._roles.require_organiser(actor)
        pack, people = await self._packs.find(name), await self._finder.find(named) if named else []
        assignees = await self._dao.assignees(pack.key, [each.user.id for each in people])
        people = people or [*(await self._people.find(assignees)).values()]
        tasks, is_assigned, rows = await self._packs.tasks(actor, pack), set(assignees).__contains__, []
        pupils, playable = [each for each in people if is_assigned(each.user.id)], [*filter(None, tasks)]
        for some in batched(pupils, _PUPILS_A_READ):
            work = await self._progress.of([each.user.id for each in some], playable)
            rows += await actor.long_work.run(_rows, some, work, tasks)
        others = [each.user.name for each in people if not is_assigned(each.user.id)]
        return Progress(pack.name, pack.game.kind, pack.size, rows, others)

    async def tries(self, actor: Actor, name: str, user: User, number: int) -> Tries:
        await self._roles.require_organiser(actor)
        pack, person = await self._packs.find(name), await self._finder.person(user)
        if pack.key not in await self._dao.assigned_to(user.id):
            raise Reason.NOT_ASSIGNED.refusal(name=person.user.name, pack=pack.name)
        work, tried = await self._progress.in_detail(user.id, await self.task(actor, pack, number))
        picture = await actor.worker.run(pack.rules.picture, pack.material.parts[number - 1])
        listed = [Try(Outcome(outcome), what) for outcome, _, what in (each.partition(" ") for each in tried)]
        # A level that was cleared before there was homework is solved, with no lines.
        unlisted = sum(astuple(work)) - sum(each.outcome in _COUNTED for each in listed) if listed else 0
        return Tries(person.user.name, work, listed, unlisted, ExercisePicture(picture))

    async def _likeliest(self, actor: Actor, kind: str) -> str:
        """The key of their open homework, or of the pack that they were last in, or else of the first."""
        offered = [key for key, pack in (await self._packs.all()).items() if pack.game.kind == kind]
        homework = [each.pack.key for each in await self.own(actor) if each.next]
        begun = [key_of(each.pack) for each in await self._dao.runs(actor.user.id, kind)]
        return next((key for key in (*homework, *begun, *offered) if key in offered), "")

    async def _assignments(self, actor: Actor, packs: Sequence[Pack]) -> list[Assignment]:
        all_tasks, own = [await self._packs.tasks(actor, pack) for pack in packs], []
        work = await self._progress.of([actor.user.id], [task for tasks in all_tasks for task in tasks if task])
        solved = {task for task, each in work[actor.user.id].items() if each.solved}
        for pack, tasks in zip(packs, all_tasks, strict=True):
            first = next((number for number, task in enumerate(tasks, 1) if task and task not in solved), None)
            own.append(Assignment(pack, sum(map(solved.__contains__, tasks)), len(tasks) - tasks.count(None), first))
        return own


def _rows(
    people: Sequence[Person], work: Mapping[str, Mapping[str, Work]], tasks: Sequence[str | None]
) -> list[ProgressRow]:
    rows, total = [], len(tasks) - tasks.count(None)
    for person in people:
        own = [work[person.user.id].get(task or "") for task in tasks]
        marks = "".join(_mark(each) if task else Mark.BROKEN for task, each in zip(tasks, own, strict=True))
        solved, wrong, hints, skips = map(sum, zip(*map(astuple, [Work(), *filter(None, own)]), strict=True))
        name, reached = person.user.name, marks.rstrip(Mark.NOT_REACHED)
        rows.append(ProgressRow(name, person.profile.real_name, solved, wrong, hints, skips, total, reached))
    return rows


def _mark(work: Work | None) -> Mark:
    if work is None:
        return Mark.NOT_REACHED
    if work.skips:
        return Mark.COPIED if work.solved else Mark.SKIPPED
    if work.solved:
        return Mark.WITH_HELP if work.wrong or work.hints else Mark.AT_ONCE
    return Mark.TRIED if work.wrong else Mark.HINTED if work.hints else Mark.BEGUN
