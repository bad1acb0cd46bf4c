"""The teacher's board: beginning one, showing it, and the class's answers. Its own commands go by `Play`."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec import UNSET, Struct, UnsetType

from server.decoding import ENCODING_CHOICES, Encoding
from server.games.demo import sources
from server.games.demo.game import DemoGame
from server.games.demo.sources import Remark
from server.games.demo.views import Asking, DemoTree
from server.games.interface import Game, Setup
from server.games.puzzle.game import PuzzleGame
from server.games.refusal import Code, Refusal
from server.play import events, topics
from server.play.events import Stepped, Topic
from server.play.games import Games
from server.play.people.actor import Actor
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.teaching.packs import Packs
from server.play.teaching.shows import Answers, Shows, Whereabouts
from server.protocol.caller import Caller, InFront
from server.protocol.members import Summary
from server.protocol.messages import Feed, Named, News, Number, Request, news_of
from server.protocol.starting import StartingHandlers
from server.words import joined, tr, trn

LARGEST_FILE = 8 * 2**20


class StartDemo(Request[InFront], frozen=True):
    """From a game, a pack's puzzle or a position, or else from the usual start. Whatever is in front is set aside."""

    game: Number | None = None
    ply: Number = 0  # of that game, to open it at
    pack: str = ""
    exercise: Number = 1
    fen: str = ""


class DemoOpened(Struct):
    """The answer to an upload. If nothing in the file can be used, there is no game."""

    game: int | None
    remarks: Sequence[Remark]
    guessed_encoding: str | None
    guessed_sample: str | None
    encodings: Sequence[Encoding]


class ReadDemoTree(Request[DemoTree], frozen=True):
    """The chapter that is open, for its teacher alone."""

    game: Number


class Viewer(Struct):
    id: str
    real_name: str | None
    where: Whereabouts
    has_answered: bool


class AnswerCount(Struct):
    move: str
    san: str
    count: int
    ids: Sequence[str] | UnsetType = UNSET  # for the teacher


class ClassAnswers(Struct):
    asking: Asking | None
    answers: Sequence[AnswerCount]  # commonest first


class Audience(ClassAnswers):
    is_shown: bool
    own_show: int | None  # the board that the user has on show, which may be another
    is_for_all: bool
    classes: Sequence[str]
    here: int
    answered: int
    people: Sequence[Viewer]


class ReadAudience(Feed[Audience], frozen=True):
    game: Number
    is_projected: bool = False  # then it has only the counts: nobody is named, and no move

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [self.game, topics.board(self.game), topics.AUDIENCES]


class NowShown(Summary):
    here: Sequence[str]
    away: Sequence[str]
    playing: Sequence[str]


class ShowDemo(Request[NowShown], frozen=True):
    """It adds to those who are shown it already."""

    game: Number
    people: Named | None  # None is all whom the user teaches


class Unshow(Request[Summary], frozen=True):
    """Whichever board the user has on show."""


class ReadAnswers(Request[ClassAnswers], frozen=True):
    game: Number


class OwnAnswer(Struct):
    answer: str | None


class ReadOwnAnswer(Request[OwnAnswer], frozen=True):
    game: Number


class Reveal(Request[Stepped], frozen=True):
    is_urgent = True

    game: Number
    step: Number | None = None


class OnShow(News, tag="show"):
    """For a session that is not brought to the board. With no game, the show is over."""

    on_show: int | None
    by: str | None


@news_of.register
def _show_changed(event: events.ShowChanged) -> OnShow:
    return OnShow(event.game, event.by)


class DemoHandlers:
    def __init__(self, shows: Shows, roles: Roles, games: Games, packs: Packs, starting: StartingHandlers) -> None:
        self._shows = shows
        self._roles = roles
        self._games = games
        self._packs = packs
        self._starting = starting

    async def start_demo(self, caller: Caller, request: StartDemo) -> InFront:
        await self._roles.require_staff(caller.actor)
        return await self._starting.begin(caller, DemoGame, await self._setup(caller.actor, request))

    async def open_file(self, caller: Caller, data: bytes, encoding: str | None, name: str) -> DemoOpened:
        """For a route, which has checked that the caller is staff."""
        setup, remarks, guess = await caller.actor.processes.run(sources.from_file, data, encoding, name)
        shown = await self._starting.begin(caller, DemoGame, setup) if setup else None
        guessed, sample = guess or (None, None)
        return DemoOpened(shown.snapshot.game.number if shown else None, remarks, guessed, sample, ENCODING_CHOICES)

    async def read_tree(self, caller: Caller, request: ReadDemoTree) -> DemoTree:
        return await self._games.read(caller.actor, request.game, partial(_tree_of, request.game))

    async def read_audience(self, caller: Caller, request: ReadAudience) -> Audience:
        show, viewers = await self._shows.audience(caller.actor, request.game)
        answers = await self._shows.answers(caller.actor, request.game)
        answered = {user.id for users in answers.by_move.values() for user in users}
        is_private = not (request.is_projected or caller.actor.is_screen)
        people = [
            Viewer(person.user.name, person.profile.real_name, where, person.user.id in answered)
            for person, where in (viewers if is_private else ())
        ]
        return Audience(
            answers.asking,
            _counts(answers, named=True) if is_private else (),
            is_shown=show is not None,
            own_show=self._shows.on_show_of(caller.actor),
            is_for_all=show is not None and show.is_for_all,
            classes=show.classes if show else (),
            here=sum(each.where is Whereabouts.HERE for each in viewers),
            answered=len(answered),
            people=people,
        )

    async def show(self, caller: Caller, request: ShowDemo) -> NowShown:
        named = request.people.people() if request.people else None
        others = await self._shows.show(caller.actor, request.game, named)
        _, viewers = await self._shows.audience(caller.actor, request.game)
        here, away, playing = (
            [each.person.user.name for each in viewers if each.where is where]
            for where in (Whereabouts.HERE, Whereabouts.AWAY, Whereabouts.PLAYING)
        )
        said = [trn("{count} pupil sees the board.", "{count} pupils see the board.", count=len(here))]
        if away:
            said.append(
                trn("{count} will see it on logging in.", "{count} will see it on logging in.", count=len(away))
            )
        if playing:
            waits = trn("{count} will see it when their clock stops.", "{count} will see it when their clocks stop.")
            said.append(waits.filled(count=len(playing)))
        taken = tr("Some were following the board of {name}, and go back to it when you stop.")
        said += [taken.filled(name=each.teacher.name) for each in others]
        return NowShown(joined(" ", said), here, away, playing)

    async def unshow(self, caller: Caller, request: Unshow) -> Summary:
        was_shown = await self._shows.unshow(caller.actor)
        return Summary(tr("Your board is no longer on show.") if was_shown else tr("You had no board on show."))

    async def read_answers(self, caller: Caller, request: ReadAnswers) -> ClassAnswers:
        answers = await self._shows.answers(caller.actor, request.game)
        return ClassAnswers(answers.asking, _counts(answers, named=not caller.actor.is_screen))

    async def read_own_answer(self, caller: Caller, request: ReadOwnAnswer) -> OwnAnswer:
        return OwnAnswer(await self._shows.own_answer(caller.actor, request.game))

    async def reveal(self, caller: Caller, request: Reveal) -> Stepped:
        return await self._shows.reveal(caller.actor, request.game, request.step)

    async def _setup(self, actor: Actor, request: StartDemo) -> Setup:
        if request.game is not None:
            return await actor.processes.run(
                await self._games.read(actor, request.game, partial(sources.from_game, ply=request.ply))
            )
        if not request.pack:
            return await actor.worker.run(sources.from_fen, request.fen)
        pack = await self._packs.find(request.pack)
        if pack.game is not PuzzleGame or not 1 <= request.exercise <= pack.size:
            message = tr('"{pack}" has no chess puzzle {number}.', pack=pack.name, number=request.exercise)
            raise Refusal(Code.BAD_ARGUMENT, message, "no-such-puzzle")
        return await actor.worker.run(sources.from_puzzle, pack.material.parts[request.exercise - 1])


def _tree_of(number: int, game: Game) -> DemoTree:
    if not game.has_audience:
        raise Reason.NO_TEACHERS_BOARD.refusal(game=number)
    if not isinstance(game, DemoGame):
        raise Reason.TEACHER_STEERS.refusal()
    return game.tree()


def _counts(answers: Answers, *, named: bool) -> list[AnswerCount]:
    ids = {move: [user.name for user in users] for move, users in answers.by_move.items()} if named else {}
    return [AnswerCount(each.move, each.san, each.count, ids.get(each.move, UNSET)) for each in answers.tally]
