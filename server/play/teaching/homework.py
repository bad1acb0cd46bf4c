"""How far pupils have come with their homework, and whether in time. Staff see only work on packs that are that."""

import math
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from infra.clock import calendar_ms
from server.games.interface import Game, Outcome, Place
from server.games.refusal import Refusal
from server.games.views import View
from server.play.people.actor import Actor
from server.play.people.finder import People, read_group
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.teaching.packs import Contents, Pack, Packs, key_of
from server.store.assignments import AssignmentDao, Due, Source
from server.store.packs import PackDao, Run
from server.store.paging import batched
from server.store.people import PeopleDao, Person
from server.store.progress import DatedWork, ProgressDao, Work
from server.store.users import User
from server.words import Words

_PUPILS_A_READ = 20
_COUNTED = (Outcome.WRONG, Outcome.HINT, Outcome.SKIPPED, Outcome.SOLVED)

_Work = Mapping[str, DatedWork]  # one pupil's, by task
_Dues = Mapping[str, Due | None]  # of one pupil's packs, by key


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
    due: Due | None
    late: Sequence[int]  # the exercises that were solved after the due day
    finished_ms: int | None  # when the last was solved, if all are and that is known

    @property
    def is_overdue(self) -> bool:
        return bool(self.next and self.due and self.due.ends_ms <= calendar_ms())


class ProgressRow(Struct):
    id: str
    real_name: str | None
    solved: int
    wrong: int
    hints: int
    skips: int
    total: int  # of the exercises that can be played
    marks: str  # one for each exercise, up to the last that was reached
    due: str | None
    due_ms: int | None  # when that day ends
    overdue: bool
    late: int
    late_exercises: Sequence[int]


class ClassDate(Struct):
    group: str
    due: str | None


class Progress(Struct):
    pack: str
    pack_kind: str
    size: int
    progress: Sequence[ProgressRow]
    unassigned: Sequence[str]
    classes: Sequence[ClassDate]  # those of the ones asked about whose homework it is


class Try(Struct):
    outcome: Outcome
    what: Words  # the game's few words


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
        assignments: AssignmentDao,
        progress: ProgressDao,
        people: PeopleDao,
        packs: Packs,
        roles: Roles,
    ) -> None:
        self._dao = dao
        self._assignments = assignments
        self._progress = progress
        self._people = people
        self._packs = packs
        self._roles = roles

    async def own(self, actor: Actor) -> list[Assignment]:
        return (await self.standings(actor, [actor.user.id]))[actor.user.id]

    async def standings(
        self, actor: Actor, user_ids: Sequence[str], only_class: str | None = None
    ) -> dict[str, list[Assignment]]:
        """By user id, with what is due first in front. It grants nothing. With a class, others' packs are left out."""
        dues: dict[str, _Dues] = {}
        for user_id, own in (await self._assignments.of(user_ids)).items():
            if only_class:
                own = {key: each for key, each in own.items() if any(s.group_key in (None, only_class) for s in each)}
            dues[user_id] = {key: due_of(each, [*filter(None, [only_class])]) for key, each in own.items()}
        return await self._by_dates(actor, dues)

    async def for_record(self, actor: Actor, user_id: str, classes: Collection[str]) -> list[Assignment]:
        """`classes` are as for `due_of`. Last comes what they did in classes that they have left."""
        dues = await self._dues([user_id], classes)
        past = {key: due for key, due in (await self._assignments.past(user_id)).items() if key not in dues[user_id]}
        now, then = [(await self._by_dates(actor, each))[user_id] for each in (dues, {user_id: past})]
        return [*now, *(each._replace(due=None, late=()) if each.next else each for each in then if each.solved)]

    async def _by_dates(self, actor: Actor, dues: Mapping[str, _Dues]) -> dict[str, list[Assignment]]:
        packs = await self._packs.named(sorted({key for own in dues.values() for key in own}))
        contents, found = await self._packs.contents(actor, packs), dict[str, list[Assignment]]()
        playable = [*{task: None for each in contents for task in each.tasks if task}]
        for some in batched([*dues], _PUPILS_A_READ):
            work = await self._progress.of(some, playable)
            found |= await actor.runner_for(len(some) * len(playable)).run(_standings, packs, contents, work, dues)
        return found

    async def own_in(self, actor: Actor, name: str, kind: str = "") -> Assignment:
        """In any pack, assigned or not. With a kind it must be of that, and then no name means the likeliest."""
        pack = await self._packs.find(name or await self._likeliest(actor, kind))
        if kind not in ("", pack.game.kind):
            raise Reason.NO_SUCH_PACK.refusal(name=name)
        return await self._own_work(actor, pack)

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
        return await self._own_work(actor, pack)

    async def progress(self, actor: Actor, name: str, named: People | None) -> Progress:
        """With nobody named, of all of the actor's pupils whose homework it is."""
        reach = await self._roles.reach(actor)
        people, pack = await pupils_among(reach, named) if named else [], await self._packs.find(name)
        if named:
            keys: list[str] | None = [read_group(each).key for each in named.groups]
            user_ids = [each.user.id for each in people]
        elif reach.pupil_ids is None:
            keys, user_ids = None, await self._assignments.assignees(pack.key)
        else:
            keys, user_ids = reach.class_keys, sorted(reach.pupil_ids)
        dues = await self._dues(user_ids, keys or reach.class_keys or (), pack.key)
        people = people or [*(await self._people.find([each for each in user_ids if dues[each]])).values()]
        [contents], rows = await self._packs.contents(actor, [pack]), []
        for some in batched([each for each in people if dues[each.user.id]], _PUPILS_A_READ):
            work = await self._progress.of([each.user.id for each in some], [*filter(None, contents.tasks)])
            rows += await actor.long_work.run(_rows, some, pack, contents, work, dues)
        others = [each.user.name for each in people if not dues[each.user.id]]
        given = await self._assignments.of_classes(keys, pack.key)
        classes = [ClassDate(group, each.due and each.due.day) for _, group, each in given]
        return Progress(pack.name, pack.game.kind, pack.size, rows, others, classes)

    async def tries(self, actor: Actor, name: str, user: User, number: int) -> Tries:
        person, pack = await (await self._roles.reach(actor)).person(user), await self._packs.find(name)
        if not (await self._assignments.of([user.id], pack.key))[user.id]:
            raise Reason.NOT_ASSIGNED.refusal(name=person.user.name, pack=pack.name)
        work, tried = await self._progress.in_detail(user.id, await self.task(actor, pack, number))
        picture = await actor.worker.run(pack.rules.picture, pack.material.parts[number - 1])
        parted = (each.partition(" ") for each in tried)
        listed = [Try(Outcome(outcome), pack.rules.word_attempt(what)) for outcome, _, what in parted]
        # A level that was cleared before there was homework is solved, with no lines.
        unlisted = sum(astuple(work)) - sum(each.outcome in _COUNTED for each in listed) if listed else 0
        return Tries(person.user.name, work, listed, unlisted, ExercisePicture(picture))

    async def _likeliest(self, actor: Actor, kind: str) -> str:
        """The key of their open homework, or of the pack that they were last in, or else of the first."""
        offered = [key for key, pack in (await self._packs.all()).items() if pack.game.kind == kind]
        homework = [each.pack.key for each in await self.own(actor) if each.next]
        begun = [key_of(each.pack) for each in await self._dao.runs(actor.user.id, kind)]
        return next((key for key in (*homework, *begun, *offered) if key in offered), "")

    async def _dues(
        self, user_ids: Sequence[str], classes: Collection[str], key: str | None = None
    ) -> dict[str, _Dues]:
        sources = await self._assignments.of(user_ids, key)
        return {user_id: {key: due_of(each, classes) for key, each in own.items()} for user_id, own in sources.items()}

    async def _own_work(self, actor: Actor, pack: Pack) -> Assignment:
        """Whether or not it is their homework, and so with no date."""
        tasks = await self._packs.tasks(actor, pack)
        work = await self._progress.of([actor.user.id], [*filter(None, tasks)])
        return _standing(pack, Contents(tasks), work[actor.user.id], None)


async def pupils_among(reach: Reach, named: People) -> list[Person]:
    """A class may have homework before it has a pupil."""
    try:
        return await reach.people(named)
    except Refusal as refusal:
        if not (named.groups and Reason.NOBODY_NAMED.matches(refusal)):
            raise
        return []


def due_of(sources: Sequence[Source], classes: Collection[str] = ()) -> Due | None:
    """The earliest. For the reader of some classes, theirs count, or else the pupil's own, before any other's."""
    alone = [each for each in sources if classes and each.group_key is None]
    counted = [each for each in sources if each.group_key in classes] or alone or sources
    return min((each.due for each in counted if each.due), key=lambda due: due.ends_ms, default=None)


def _standings(
    packs: Sequence[Pack], contents: Sequence[Contents], work: Mapping[str, _Work], dues: Mapping[str, _Dues]
) -> dict[str, list[Assignment]]:
    found = {}
    for user_id, own in work.items():
        given = [(pack, its) for pack, its in zip(packs, contents, strict=True) if pack.key in dues[user_id]]
        found[user_id] = sorted((_standing(pack, its, own, dues[user_id][pack.key]) for pack, its in given), key=_order)
    return found


def _order(each: Assignment) -> tuple[bool, bool, float]:
    """Open work by its date, and then finished work, the latest first."""
    due_ms = each.due.ends_ms if each.due else math.inf
    return not each.next, not each.due, due_ms if each.next else -due_ms


def _standing(pack: Pack, contents: Contents, work: _Work, due: Due | None) -> Assignment:
    """A date holds for the exercises that were in the pack by then. Open work that is only on later ones has none."""
    playable = {number: work.get(task) for number, task in enumerate(contents.tasks, 1) if task}
    solved = {number: each.solved_ms or 0 for number, each in playable.items() if each and each.solved}
    first = next((number for number in playable if number not in solved), None)
    late = [number for number, at_ms in solved.items() if at_ms >= due.ends_ms] if due else []
    if due and contents.earlier:
        then = {*contents.at(due.ends_ms)}
        owed = {number for number in playable if contents.tasks[number - 1] in then}
        late, due = [number for number in late if number in owed], None if first and owed <= solved.keys() else due
    finished_ms = None if first else max(solved.values(), default=0) or None
    return Assignment(pack, len(solved), len(playable), first, due, late, finished_ms)


def _rows(
    people: Sequence[Person], pack: Pack, contents: Contents, work: Mapping[str, _Work], dues: Mapping[str, _Dues]
) -> list[ProgressRow]:
    tasks, rows = contents.tasks, []
    for user, profile, *_ in people:
        own = [work[user.id].get(task or "") for task in tasks]
        marks = "".join(_mark(each) if task else Mark.BROKEN for task, each in zip(tasks, own, strict=True))
        counts = [(each.wrong, each.hints, each.skips) for each in own if each]
        wrong, hints, skips = map(sum, zip((0, 0, 0), *counts, strict=True))
        now = _standing(pack, contents, work[user.id], dues[user.id][pack.key])
        name, reached, (day, due_ms) = user.name, marks.rstrip(Mark.NOT_REACHED), now.due or (None, None)
        rows.append(
            ProgressRow(
                name, profile.real_name, now.solved, wrong, hints, skips, now.total, reached,
                day, due_ms, now.is_overdue, len(now.late), now.late,
            )
        )  # fmt: skip
    return rows


def _mark(work: Work | None) -> Mark:
    if work is None:
        return Mark.NOT_REACHED
    if work.skips:
        return Mark.COPIED if work.solved else Mark.SKIPPED
    if work.solved:
        return Mark.WITH_HELP if work.wrong or work.hints else Mark.AT_ONCE
    return Mark.TRIED if work.wrong else Mark.HINTED if work.hints else Mark.BEGUN
