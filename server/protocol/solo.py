"""What the pages of Sokoban, the race and the course ask for, besides `Play` and `OpenPack`."""

from collections.abc import Iterable

from server.games.learn.course_map import CourseMap, map_of
from server.games.learn.game import BUILT_IN, LearnGame
from server.games.packs import no_such_pack
from server.games.race.game import RaceGame
from server.games.sokoban.bests import SokobanBests, bests_in
from server.games.sokoban.game import SokobanGame
from server.play import events, topics
from server.play.library import Library
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.teaching.packs import Pack, Packs
from server.protocol.caller import Caller, InFront
from server.protocol.logins import Resumed
from server.protocol.messages import Feed, Number, Request
from server.protocol.playing import Play
from server.protocol.runs import Runs
from server.protocol.saved_games import Load
from server.protocol.starting import Start, StartingHandlers
from server.store.search import Search


class ResumeSokoban(Request[Resumed], frozen=True):
    """Bring the user's newest unfinished game to the front. If there is none, no game is in front."""


class ListBests(Feed[SokobanBests], frozen=True):
    pack: str = ""  # only those of its levels, each with its number there

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.user(actor.user.id), topics.PACKS]


class StartRace(Request[InFront], frozen=True):
    cars: str  # their names, with commas between
    rounds: Number


class OpenCourse(Request[InFront], frozen=True):
    """Go on with the user's unfinished game in the course, or begin one. Whatever else is in front is set aside.

    Unlike `OpenPack` it finds the course even if a teacher's pack has its name, and a new exercise ends no game.
    """

    exercise: Number = 0  # none is where they left off


class ReadCourseMap(Feed[CourseMap], frozen=True):
    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.user(actor.user.id)]


class SoloHandlers:
    def __init__(
        self, library: Library, packs: Packs, accounts: Accounts, starting: StartingHandlers, runs: Runs
    ) -> None:
        self._library = library
        self._packs = packs
        self._accounts = accounts
        self._starting = starting
        self._runs = runs

    async def resume_sokoban(self, caller: Caller, request: ResumeSokoban) -> Resumed:
        games, _ = await self._library.newest(caller.actor, search=Search(kind=SokobanGame.kind))
        if not games:
            caller.leave_front()
            return Resumed()
        await self._accounts.set_front(caller.actor, games[0].number)
        caller.hold_notifications()
        return Resumed(await self._runs.resume(caller, games[0].number))

    async def list_bests(self, caller: Caller, request: ListBests) -> SokobanBests:
        bests = await self._library.bests(caller.actor, SokobanGame.kind)
        shelf = await self._packs.shelf(SokobanGame.kind, request.pack) if request.pack else {}
        return await caller.actor.long_work.run(bests_in, shelf, bests, request.pack)

    async def start_race(self, caller: Caller, request: StartRace) -> InFront:
        shown = await self._starting.start(caller, Start(RaceGame.kind, answers=(request.cars, str(request.rounds))))
        assert isinstance(shown, InFront)
        return shown

    async def open_course(self, caller: Caller, request: OpenCourse) -> InFront:
        course = self._course()
        if (game := await self._runs.unfinished_in(caller, course)) is None:
            return await self._starting.begin_in_pack(caller, LearnGame, course.name, request.exercise)
        if request.exercise:
            await caller.call(Play(game, "exercise", str(request.exercise)))
        return await caller.call(Load(str(game)))

    async def read_course_map(self, caller: Caller, request: ReadCourseMap) -> CourseMap:
        bests = await self._library.bests(caller.actor, LearnGame.kind)
        return await caller.actor.worker.run(map_of, self._course().material, bests)

    def _course(self) -> Pack:
        for pack in self._packs.built_in.values():
            if pack.game is LearnGame:
                return pack
        raise no_such_pack(BUILT_IN, "packs")
