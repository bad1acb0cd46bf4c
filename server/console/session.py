"""A session of the line protocol. It adds the open question, and how replies are written."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from server.console.messages import Connection, Reply
from server.games.refusal import Code, Refusal
from server.games.views import Style, View
from server.play.events import GameRef, Stepped
from server.play.games import Watch
from server.play.reasons import Reason
from server.protocol.playing import Act, PlayersAction, Show
from server.protocol.session import Session, Shared
from server.words import reading_in, tr, trc

_POINTER = trc("with your own language in place of English", "For English, type `language {code}`.")


class ExpectedStep(NamedTuple):
    """The guard ` @GAME:COUNT` at the end of a command: what its sender last saw."""

    game: int | None
    step: int

    def check(self, front: GameRef | None) -> None:
        if front is None and (self.game or self.step):
            raise Refusal(Code.STALE, tr("Things have moved on: no game is in front."), "front-gone")
        if front and (self.step != front.step or self.game not in (None, front.number)):
            raise Reason.MOVED_ON.refusal(game=front.number, step=front.step)


class OpenQuestion(NamedTuple):
    text: str  # programs read it, so it is never translated
    take_answer: Callable[["LineSession", str], Awaitable[Reply]]
    secret: bool = False


class LineSession(Session):
    __slots__ = ("chosen_language", "connection", "guard", "last_line", "question", "style", "wants_json")

    def __init__(self, connection: Connection, address: str, shared: Shared) -> None:
        super().__init__(connection, address, shared)
        self.connection = connection
        self.guard: ExpectedStep | None = None  # of the line that is being answered
        self.last_line = ""  # unless it was a password
        self.chosen_language: str | None = None  # before login, to be stored with the id
        self.question: OpenQuestion | None = None
        self.style = Style.PLAIN
        self.wants_json = False

    @property
    def keeps_its_front(self) -> bool:
        """The next line would be taken for an answer."""
        return self.question is not None or self.is_on_the_clock

    def make_way(self) -> None:
        if self.question and not self.question.secret:  # a password must not be read as a command
            self.question = None

    def ask(self, question: OpenQuestion, *shown: View) -> Reply:
        self.question = question
        return Reply(shown, question=question.text, secret=question.secret)

    def language_pointer(self, typed: str) -> str | None:
        """For someone who types in the letters of another language than they are shown, and so may not read that."""
        language = self._shared.languages.with_script_of(typed)
        if language is None or language is self.language:
            return None
        with reading_in(language):
            return str(_POINTER.filled(code=language.code))

    def require_front(self) -> Watch:
        if self.front is None:
            raise Reason.NO_FRONT.refusal()
        return self.front

    def guarded(self) -> tuple[int, int | None]:
        """The game in front, and the count of steps that a request to change it must find."""
        game, guard = self.require_front().game, self.guard
        if guard and guard.game not in (None, game.number):
            guard.check(game.ref)
        return game.number, guard.step if guard else None

    def act(self, action: PlayersAction) -> Awaitable[Stepped]:
        game, step = self.guarded()
        return self.call(Act(game, action, step))

    async def check_guard(self) -> None:
        """Refuse if the game in front is not as the sender last saw it."""
        if self.guard:
            await self.front_is_running(self.guard)

    async def front_is_running(self, guard: ExpectedStep | None = None) -> bool:
        snapshot = await self.call(Show(self.front.game.number, "nothing")) if self.front else None
        if guard:
            guard.check(snapshot.game if snapshot else None)
        return snapshot is not None and snapshot.result is None
