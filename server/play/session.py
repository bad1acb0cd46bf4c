"""One connection's state: who it is, what it has in front, and how it likes its answers."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from infra.workers import Worker
from server.games.refusal import Code, Refusal
from server.games.views import Style, View
from server.play.hall import Hall
from server.play.live import Guard, LiveGame, shown
from server.play.replies import Event, Reply
from server.store.users import User


class OpenQuestion(NamedTuple):
    text: str
    take_answer: Callable[["Session", str], Awaitable[Reply]]


class Session:
    __slots__ = ("front", "hall", "logged_in", "question", "style", "tell", "user", "wants_json", "worker")

    # Both are set from login on.
    user: User
    worker: Worker

    def __init__(self, hall: Hall, tell: Callable[[Event], None]) -> None:
        self.hall = hall
        self.tell = tell
        self.logged_in = False
        self.question: OpenQuestion | None = None
        self.front: LiveGame | None = None
        self.style = Style.PLAIN
        self.wants_json = False

    def log_in(self, user: User) -> None:
        self.user = user
        self.worker = self.hall.workers.lease(user.id)
        self.logged_in = True

    def log_out(self) -> None:
        """Call this when the connection has gone and its last command has been answered."""
        if self.logged_in:
            self.logged_in = False
            self.leave_front()
            self.hall.workers.release(self.user.id)

    def require_front(self) -> LiveGame:
        if self.front is None:
            raise Refusal(Code.NO_GAME, "no game is in front: `start` begins one, and `games` lists yours")
        return self.front

    async def check(self, guard: Guard | None) -> None:
        """Refuse if the game in front is not as the sender last saw it."""
        if guard is None:
            return
        if (live := self.front) is None:
            guard.check(None, 0)
            return
        async with live.turn:
            await live.state(self)
            guard.check(live.number, live.steps)

    async def front_is_running(self) -> bool:
        if (live := self.front) is None:
            return False
        async with live.turn:
            return (await live.state(self)).result is None

    async def bring_to_front(self, live: LiveGame, *, remember: bool) -> Sequence[View]:
        """Show the game and follow it, in one turn, so that no step falls between the two."""
        async with live.turn:
            views = await self.worker.run(shown, await live.state(self))
            if remember:
                await self.hall.store.users.set_front(self.user.id, live.number)
            self.leave_front()
            self.front = live
            live.followers.append(self)
            return views

    def leave_front(self) -> None:
        if self.front is not None:
            self.front.followers.remove(self)
            self.front = None
