"""Packs and homework."""

import asyncio
import contextlib
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from server.games.refusal import Code, Refusal
from server.play import events, topics
from server.play.analysis import Analysis, JudgedMove
from server.play.games import Games
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.play.teaching.editor import PackEditor
from server.play.teaching.homework import ExercisePicture, Homework, Progress, Tries
from server.play.teaching.packs import Packs
from server.protocol.caller import Caller
from server.protocol.messages import Feed, Named, News, Number, Request, news_of
from server.words import Words, tr

_CHECKED_WITHIN_S = 6.0  # a page gives up on a reply after 13
_DOUBTS = {
    "inaccuracy": tr("The engine calls {move} an inaccuracy: {best} is better."),
    "mistake": tr("The engine calls {move} a mistake: {best} is better."),
    "blunder": tr("The engine calls {move} a blunder: {best} is better."),
}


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
    assigned: int  # to so many
    stored: bool  # and so can be removed


class ManagedPacks(Struct):
    packs: Sequence[ManagedPack]


class ListAllPacks(Feed[ManagedPacks], frozen=True):
    """For an organiser."""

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


class Assign(Request[Assigned], frozen=True):
    pack: str
    people: Named
    assigned: bool = True


class AssignedPack(Struct):
    pack: str
    pack_kind: str
    solved: int
    total: int
    next: int | None  # the first exercise that is not solved


class OwnHomework(Struct):
    homework: Sequence[AssignedPack]


class ListHomework(Feed[OwnHomework], frozen=True):
    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.PACKS, topics.user(actor.user.id)]


class ReadProgress(Feed[Progress], frozen=True):
    pack: str
    people: Named | None = None  # None for all whose homework it is
    kind: str = ""  # the pack's, which one who follows this must give

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.PACKS, topics.PEOPLE, topics.progress(self.kind)]


class ReadTries(Request[Tries], frozen=True):
    pack: str
    id: str
    exercise: Number


class TeachingHandlers:
    def __init__(self, packs: Packs, editor: PackEditor, homework: Homework, analysis: Analysis, games: Games) -> None:
        self._packs = packs
        self._editor = editor
        self._homework = homework
        self._analysis = analysis
        self._games = games

    async def list_packs(self, caller: Caller, request: ListPacks) -> OfferedPacks:
        packs = [each for each in (await self._packs.all()).values() if each.game.kind == request.kind]
        return OfferedPacks([OfferedPack(each.name, request.kind, each.size) for each in packs])

    async def list_all_packs(self, caller: Caller, request: ListAllPacks) -> ManagedPacks:
        packs = await self._editor.listing(caller.actor)
        return ManagedPacks([ManagedPack(p.name, p.game.kind, p.size, count, p.is_stored) for p, count in packs])

    async def remove_pack(self, caller: Caller, request: RemovePack) -> PackRemoved:
        return PackRemoved((await self._editor.remove(caller.actor, request.pack)).name)

    async def compose_exercise(self, caller: Caller, request: ComposeExercise) -> Composed:
        actor, position = caller.actor, request.position
        if not isinstance(position, str):
            position = await self._position_in(actor, position)
        exercise = await self._editor.compose(actor, request.pack, position, request.solution)
        composed = Composed([], False, [])
        if (rules := exercise.game.packs) and rules.solution:
            composed = await self._check(actor, position, *rules.solution(exercise.part))
        if request.add == "always" or (request.add == "unless-doubted" and not composed.warnings):
            composed.added = PlaceInPack(*await self._editor.add_exercise(actor, request.pack, exercise))
        return composed

    async def assign(self, caller: Caller, request: Assign) -> Assigned:
        people = request.people.people()
        pack, users = await self._homework.assign(caller.actor, request.pack, people, undo=not request.assigned)
        return Assigned(pack.name, [each.name for each in users])

    async def list_homework(self, caller: Caller, request: ListHomework) -> OwnHomework:
        own = await self._homework.own(caller.actor)
        return OwnHomework([AssignedPack(a.pack.name, a.pack.game.kind, a.solved, a.total, a.next) for a in own])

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

    async def _check(self, actor: Actor, given: str, fen: str, moves: Sequence[str]) -> Composed:
        """`given` is the position as the teacher gave it, and `fen` the one that the pupil gets."""
        is_turned_round, doubts = fen.split()[1] != [*given.split(), "w"][1], None
        with contextlib.suppress(Refusal, TimeoutError):  # there is no engine, or none for them just now
            async with asyncio.timeout(_CHECKED_WITHIN_S):
                doubts = [each for each in (await self._analysis.judge_line(actor, fen, moves))[::2] if each.judgement]
        turned = tr("The side that moves first is mated, so that move is played, and the pupil has the other side.")
        warnings = [turned] if is_turned_round else []
        for each in doubts or ():
            warnings.append(_DOUBTS[str(each.judgement)].filled(move=f"{each.number} {each.san}", best=each.best_san))
        return Composed(doubts, is_turned_round, warnings)


class NewHomework(Struct):
    pack: str
    kind: str


class HomeworkArrived(News, tag="homework"):
    assigned: NewHomework


@news_of.register
def _homework_set(event: events.HomeworkSet) -> HomeworkArrived:
    return HomeworkArrived(NewHomework(event.pack, event.kind))
