"""Packs and homework."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from server.games.refusal import Code, Refusal
from server.games.text import fold
from server.play import events, topics
from server.play.analysis import Analysis, JudgedMove
from server.play.games import Games
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.play.teaching.assigner import Assigner, Reassigned
from server.play.teaching.days import read_due
from server.play.teaching.editor import PackEditor
from server.play.teaching.homework import Assignment, ExercisePicture, Homework, Progress, ProgressRow, Tries
from server.play.teaching.packs import Packs
from server.protocol.caller import Caller
from server.protocol.lobby import seconds_until
from server.protocol.messages import Feed, Named, News, Number, Request, ZoneMinutes, news_of
from server.protocol.solution_check import check_solutions
from server.store.assignments import Due
from server.words import Words, tr


class OfferedPack(Struct):
    pack: str
    pack_kind: str
    size: int


class OfferedPacks(Struct):
    packs: Sequence[OfferedPack]


class ListPacks(Feed[OfferedPacks], frozen=True):
    kind: str

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.PACKS]

    def is_public(self) -> bool:
        return True


class ManagedPack(OfferedPack):
    assigned: int  # to so many of the reader's pupils
    stored: bool  # and so can be removed
    owner: str | None  # the teacher who made it
    may_change: bool
    set_by_others: bool  # as homework. Only the teacher who made it is told


class ManagedPacks(Struct):
    packs: Sequence[ManagedPack]


class ListAllPacks(Feed[ManagedPacks], frozen=True):
    """For staff."""

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.PACKS, topics.PEOPLE]


class PackRemoved(Struct):
    removed: str


class RemovePack(Request[PackRemoved], frozen=True):
    pack: str


class PlaceInPack(Struct):
    pack: str
    number: int


class Composed(Struct, omit_defaults=True):
    doubts: Sequence[JudgedMove] | None  # the solver's moves that the engine finds fault with; None with no engine
    turned_round: bool
    warnings: Sequence[Words]  # both of those, in words
    added: PlaceInPack | None = None


class ComposeExercise(Request[Composed], frozen=True):
    """Make one of a position and its solution, for the end of a pack, which is made if need be."""

    pack: str
    solution: str
    position: str | Number  # or the game whose present position it is
    add: Literal["always", "unless-doubted", "never"]


class Assigned(Struct):
    pack: str
    changed: Sequence[str]
    groups: Sequence[str]
    due: str | None = None
    kept: Sequence[str] = ()  # by these, who also have it from another class or teacher


class Assign(Request[Assigned], frozen=True):
    pack: str
    people: Named
    assigned: bool = True
    due: str | None = None  # YYYY-MM-DD
    zone_minutes: ZoneMinutes | None = None  # where that day ends. None is the server's zone


class MoveDueDate(Request[Assigned], frozen=True):
    """Unlike `Assign`, it leaves alone whoever in the class is excused, or has a date of their own."""

    pack: str
    group: str
    due: str | None
    zone_minutes: ZoneMinutes | None = None


class AssignedPack(Struct):
    pack: str
    pack_kind: str
    solved: int
    total: int
    next: int | None  # the first exercise that is not solved
    due: str | None
    due_ms: int | None  # when that day ends
    overdue: bool
    late: int  # so many exercises were solved after it
    finished_ms: int | None

    @classmethod
    def of(cls, own: Assignment) -> "AssignedPack":
        day, due_ms = own.due or (None, None)
        return cls(
            own.pack.name, own.pack.game.kind, own.solved, own.total, own.next, day, due_ms,
            own.is_overdue, len(own.late), own.finished_ms,
        )  # fmt: skip


def until_overdue(homework: Iterable[AssignedPack | ProgressRow]) -> float | None:
    pending = [each.due_ms for each in homework if each.due_ms and each.solved < each.total and not each.overdue]
    return seconds_until(min(pending, default=None))


class OwnHomework(Struct):
    homework: Sequence[AssignedPack]  # what is due first comes first, and what is done last


class ListHomework(Feed[OwnHomework], frozen=True):
    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.PACKS, topics.user(actor.user.id)]

    def lasts_s(self, answer: OwnHomework) -> float | None:
        return until_overdue(answer.homework)


class ReadProgress(Feed[Progress], frozen=True):
    pack: str
    people: Named | None = None  # None for all of the reader's pupils whose homework it is

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.PACKS, topics.PEOPLE]

    def games(self, answer: Progress) -> Iterable[events.Topic]:
        """Only these pupils' work is news, and not the whole school's."""
        return [topics.user(fold(row.id)) for row in answer.progress]

    def lasts_s(self, answer: Progress) -> float | None:
        return until_overdue(answer.progress)


class ReadTries(Request[Tries], frozen=True):
    pack: str
    id: str
    exercise: Number


class TeachingHandlers:
    def __init__(
        self, packs: Packs, editor: PackEditor, assigner: Assigner, homework: Homework, analysis: Analysis, games: Games
    ) -> None:
        self._packs = packs
        self._editor = editor
        self._assigner = assigner
        self._homework = homework
        self._analysis = analysis
        self._games = games

    async def list_packs(self, caller: Caller, request: ListPacks) -> OfferedPacks:
        packs = [each for each in (await self._packs.all()).values() if each.game.kind == request.kind]
        return OfferedPacks([OfferedPack(each.name, request.kind, each.size) for each in packs])

    async def list_all_packs(self, caller: Caller, request: ListAllPacks) -> ManagedPacks:
        return ManagedPacks(
            [
                ManagedPack(pack.name, pack.game.kind, pack.size, count, pack.is_stored, pack.owner, is_theirs, is_set)
                for pack, count, is_theirs, is_set in await self._editor.listing(caller.actor)
            ]
        )

    async def remove_pack(self, caller: Caller, request: RemovePack) -> PackRemoved:
        return PackRemoved((await self._editor.remove(caller.actor, request.pack)).name)

    async def compose_exercise(self, caller: Caller, request: ComposeExercise) -> Composed:
        actor, position = caller.actor, request.position
        if not isinstance(position, str):
            position = await self._position_in(actor, position)
        exercise = await self._editor.compose(actor, request.pack, position, request.solution)
        composed = Composed([], False, [])
        if (rules := exercise.game.packs) and rules.solution:
            fen, moves = rules.solution(exercise.part)
            composed = Composed(*await check_solutions(self._analysis, actor, position, fen, [moves]))
        if request.add == "always" or (request.add == "unless-doubted" and not composed.warnings):
            composed.added = PlaceInPack(*await self._editor.add_exercise(actor, request.pack, exercise))
        return composed

    async def assign(self, caller: Caller, request: Assign) -> Assigned:
        people = request.people.people()
        if request.assigned:
            return _assigned(
                await self._assigner.assign(caller.actor, request.pack, people, _due(request)), request.due
            )
        pack, groups, having, lacking = await self._assigner.unassign(caller.actor, request.pack, people)
        return Assigned(pack.name, [each.name for each in lacking], groups, kept=[each.name for each in having])

    async def move_due_date(self, caller: Caller, request: MoveDueDate) -> Assigned:
        done = await self._assigner.move_date(caller.actor, request.pack, request.group, _due(request))
        return _assigned(done, request.due)

    async def list_homework(self, caller: Caller, request: ListHomework) -> OwnHomework:
        return OwnHomework([*map(AssignedPack.of, await self._homework.own(caller.actor))])

    async def read_progress(self, caller: Caller, request: ReadProgress) -> Progress:
        people = request.people.people() if request.people else None
        return await self._homework.progress(caller.actor, request.pack, people)

    async def read_tries(self, caller: Caller, request: ReadTries) -> Tries:
        return await self._homework.tries(caller.actor, request.pack, read_user(request.id), request.exercise)

    async def _position_in(self, actor: Actor, game: int) -> str:
        if fen := ExercisePicture((await self._games.look(actor, game)).views).get("fen"):
            return str(fen)
        message = tr("That game has no chess position.")
        raise Refusal(Code.NO_GAME, message, "no-position", advice=tr("Add `fen` and a FEN."))


def _due(request: Assign | MoveDueDate) -> Due | None:
    return None if request.due is None else read_due(request.due, request.zone_minutes)


def _assigned(done: Reassigned, due: str | None) -> Assigned:
    return Assigned(done.pack.name, [each.name for each in done.having], done.groups, due)


class NewHomework(Struct):
    pack: str
    kind: str
    due: str | None


class HomeworkArrived(News, tag="homework"):
    assigned: NewHomework


@news_of.register
def _homework_set(event: events.HomeworkSet) -> HomeworkArrived:
    return HomeworkArrived(NewHomework(event.pack, event.kind, event.due))
