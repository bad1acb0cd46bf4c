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
from server.words import tr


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
    __slots__ = ("connection", "question", "style", "wants_json")

    def __init__(self, connection: Connection, address: str, shared: Shared) -> None:
        super().__init__(connection, address, shared)
        self.connection = connection
        self.question: OpenQuestion | None = None
        self.style = Style.PLAIN
        self.wants_json = False

    @property
    def keeps_its_front(self) -> bool:
        """The next line would be taken for an answer."""
        return self.question is not None or self.is_on_the_clock

    def ask(self, question: OpenQuestion, *shown: View) -> Reply:
        self.question = question
        return Reply(shown, question=question.text, secret=question.secret)

    def require_front(self) -> Watch:
        if self.front is None:
            raise Reason.NO_FRONT.refusal()
        return self.front

    def guarded(self, expected: ExpectedStep | None) -> tuple[int, int | None]:
        """The game in front, and the count of steps that a request to change it must find."""
        game = self.require_front().game
        if expected and expected.game not in (None, game.number):
            expected.check(game.ref)
        return game.number, expected.step if expected else None

    def act(self, action: PlayersAction, expected: ExpectedStep | None) -> Awaitable[Stepped]:
        game, step = self.guarded(expected)
        return self.call(Act(game, action, step))

    async def check(self, expected: ExpectedStep | None) -> None:
        """Refuse if the game in front is not as the sender last saw it."""
        if expected:
            await self.front_is_running(expected)

    async def front_is_running(self, expected: ExpectedStep | None = None) -> bool:
        snapshot = await self.call(Show(self.front.game.number, "nothing")) if self.front else None
        if expected:
            expected.check(snapshot.game if snapshot else None)
        return snapshot is not None and snapshot.result is None
