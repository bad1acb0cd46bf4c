"""Looking into a pack, and changing its exercises one by one. All of it is for staff, since it shows solutions."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from server.games.puzzle.game import LONG_SEARCH, QUICK_SEARCH, PuzzleGame
from server.games.puzzle.puzzle import Puzzle
from server.games.puzzle.rehearsal import LinePosition, Rehearsed, rehearsed, walked
from server.games.puzzle.revising import Draft, Revision, drafted, lines_of, notation, revised
from server.games.puzzle.views import STARTER_THEMES
from server.games.refusal import Code, Refusal
from server.play import events, topics
from server.play.analysis import Analysis
from server.play.people.actor import Actor
from server.play.teaching.editor import Exercise, PackEditor, Spot, can_be_copied, spot_in
from server.play.teaching.homework import ExercisePicture
from server.play.teaching.packs import Pack, read_pack_name
from server.protocol.caller import Caller
from server.protocol.messages import Done, Feed, Number, Request
from server.protocol.solution_check import check_solutions
from server.protocol.teaching import PlaceInPack
from server.words import Words, tr

EXERCISES_A_PAGE = 48
_LARGEST_PICTURED = 5000  # characters of a level, whose every square is an element on the page

_Spots = Annotated[Sequence[Spot], Meta(max_length=EXERCISES_A_PAGE)]
_Store = Literal["always", "unless-warned"]


class SolutionLine(Struct):
    moves: str  # in UCI
    notation: str


class ListedPuzzle(Struct):
    fen: str
    is_960: bool
    last_move: str | None
    title: str
    heading: Words  # the title, in the reader's language if it came with the server
    task: str
    lines: Sequence[SolutionLine]  # the solution, and then those that are right too


class ListedExercise(Struct, omit_defaults=True):
    spot: Spot
    puzzle: ListedPuzzle | None = None
    picture: ExercisePicture | None = None  # of another game's, unless it is broken or very large
    is_broken: bool = False


class PackPage(Struct):
    pack: str
    pack_kind: str
    size: int
    stored: bool
    owner: str | None
    may_change: bool
    may_copy: bool
    page_size: int
    exercises: Sequence[ListedExercise]


class ReadPack(Feed[PackPage], frozen=True):
    pack: str
    at: Number = 1  # the page that has this exercise, or else the last

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.PACKS, topics.PEOPLE]


class WalkLine(Request[LinePosition], frozen=True):
    """For playing a solution on a board. Nothing is stored."""

    fen: str
    is_960: bool = False
    moves: Sequence[str] = ()


class TryPuzzle(Request[Rehearsed], frozen=True):
    """Judges the solver's moves as a pupil's would be. Nothing is stored."""

    pack: str
    spot: Spot
    moves: Sequence[str] = ()


class PuzzleStored(Struct):
    stored: PlaceInPack | None  # None if it was held back for the warnings
    warnings: Sequence[Words]
    is_unchecked: bool  # it has a new solution that no engine has seen


class MakePuzzle(Request[PuzzleStored], frozen=True):
    """For the end of a pack, which is made if need be."""

    pack: str
    fen: str
    draft: Draft
    is_960: bool = False
    store: _Store = "unless-warned"


class ChangePuzzle(Request[PuzzleStored], frozen=True):
    pack: str
    spot: Spot
    draft: Draft
    store: _Store = "unless-warned"


class MoveExercise(Request[Done], frozen=True):
    pack: str
    spot: Spot
    to: Number  # its number afterwards


class RemoveExercises(Request[Done], frozen=True):
    """All of them or none."""

    pack: str
    spots: _Spots


class PackCopied(Struct):
    pack: str


class CopyPack(Request[PackCopied], frozen=True):
    pack: str
    name: str
    spots: _Spots = ()  # only these, if there are any


class PackEditingHandlers:
    def __init__(self, editor: PackEditor, analysis: Analysis) -> None:
        self._editor = editor
        self._analysis = analysis

    async def read_pack(self, caller: Caller, request: ReadPack) -> PackPage:
        pack, may_change = await self._editor.open(caller.actor, request.pack)
        listed = await caller.actor.long_work.run(_page_of, pack, request.at)
        return PackPage(
            pack.name, pack.game.kind, pack.size, pack.is_stored, pack.owner,
            may_change, can_be_copied(pack), EXERCISES_A_PAGE, listed,
        )  # fmt: skip

    async def walk_line(self, caller: Caller, request: WalkLine) -> LinePosition:
        await self._editor.require_staff(caller.actor)
        return await caller.actor.long_work.run(walked, request.fen, request.is_960, request.moves)

    async def try_puzzle(self, caller: Caller, request: TryPuzzle) -> Rehearsed:
        actor = caller.actor
        pack, _ = await self._editor.open(actor, request.pack, [request.spot])
        part = _require_puzzles(pack).material.parts[request.spot.number - 1]
        found = await actor.long_work.run(rehearsed, part, request.moves, QUICK_SEARCH)
        return await actor.processes.run(rehearsed, part, request.moves, LONG_SEARCH) if found.undecided else found

    async def make_puzzle(self, caller: Caller, request: MakePuzzle) -> PuzzleStored:
        actor, name = caller.actor, request.pack
        for pack in await self._editor.require_name(actor, name):
            _require_puzzles(pack)
        name = read_pack_name(name)
        revision = await actor.long_work.run(drafted, request.fen, request.is_960, request.draft)
        reply = await self._check(actor, request.fen, revision)
        if request.store == "always" or not reply.warnings:
            exercise = Exercise(PuzzleGame, revision.puzzle.part)
            reply.stored = PlaceInPack(*await self._editor.add_exercise(actor, name, exercise, or_twin=False))
        return reply

    async def change_puzzle(self, caller: Caller, request: ChangePuzzle) -> PuzzleStored:
        actor, spot = caller.actor, request.spot
        pack = _require_puzzles(await self._editor.open_to_change(actor, request.pack, [spot]))
        old = Puzzle.from_part(pack.material.parts[spot.number - 1])
        revision = await actor.long_work.run(revised, old, request.draft)
        reply = await self._check(actor, old.fen, revision)
        if request.store == "always" or not reply.warnings:
            await self._editor.replace_exercise(actor, pack.name, spot, revision.puzzle.part)
            reply.stored = PlaceInPack(pack.name, spot.number)
        return reply

    async def move_exercise(self, caller: Caller, request: MoveExercise) -> Done:
        await self._editor.move_exercise(caller.actor, request.pack, request.spot, request.to)
        return Done()

    async def remove_exercises(self, caller: Caller, request: RemoveExercises) -> Done:
        await self._editor.remove_exercises(caller.actor, request.pack, request.spots)
        return Done()

    async def copy_pack(self, caller: Caller, request: CopyPack) -> PackCopied:
        return PackCopied(await self._editor.copy(caller.actor, request.pack, request.name, request.spots))

    async def _check(self, actor: Actor, given: str, revision: Revision) -> PuzzleStored:
        checked = await check_solutions(self._analysis, actor, given, revision.puzzle.fen, revision.new_lines)
        return PuzzleStored(None, [*checked.warnings, *revision.losses], checked.doubts is None)


def _require_puzzles(pack: Pack) -> Pack:
    if pack.game is not PuzzleGame:
        message = tr('"{name}" is not a pack of chess puzzles.', name=pack.name)
        raise Refusal(Code.BAD_ARGUMENT, message, "other-kind-of-pack")
    return pack


def _page_of(pack: Pack, at: int) -> list[ListedExercise]:
    before = (max(1, min(at, pack.size)) - 1) // EXERCISES_A_PAGE * EXERCISES_A_PAGE
    return [_listed(pack, number) for number in range(before + 1, min(before + EXERCISES_A_PAGE, pack.size) + 1)]


def _listed(pack: Pack, number: int) -> ListedExercise:
    part, spot = pack.material.parts[number - 1], spot_in(pack.material.parts, number)
    if pack.game is PuzzleGame:
        own = Puzzle.from_part(part)
        lines = [SolutionLine(each, notation(own, each)) for each in lines_of(own)]
        heading = STARTER_THEMES.get(own.title, own.title)
        return ListedExercise(
            spot, ListedPuzzle(own.fen, own.is_960, own.last_move, own.title, heading, own.task, lines)
        )
    if pack.rules.task(part) is None:
        return ListedExercise(spot, is_broken=True)
    picture = ExercisePicture(pack.rules.picture(part)) if len(part) <= _LARGEST_PICTURED else None
    return ListedExercise(spot, picture=picture)
