"""One connection's state: who it is, what it has in front, and how it likes its answers."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from infra.workers import Worker
from server.games.interface import Manual
from server.games.refusal import Code, Refusal
from server.games.views import Style, Text, View, seen_by
from server.play.hall import Hall
from server.play.live import Guard, LiveGame, shown
from server.play.replies import Event, Place, Reply
from server.store.users import Account, Seat, User


class OpenQuestion(NamedTuple):
    text: str
    take_answer: Callable[["Session", str], Awaitable[Reply]]
    secret: bool = False


class Command(NamedTuple):
    """One of the server's own commands. `run` gets the rest of the line, and its guard if it had one."""

    manual: Manual
    run: Callable[["Session", str, Guard | None], Awaitable[Reply]]


def clock_warning(game: int) -> View:
    return Text(f"warning: game {game} goes on without you, and so does its clock. `load {game}` returns to it")


class Session:
    __slots__ = (
        "_send", "address", "allowance", "front", "hall", "logged_in", "question", "stamp", "style", "untold", "user",
        "wants_json", "worker",
    )  # fmt: skip

    # These are set from login on.
    user: User
    stamp: int
    worker: Worker

    def __init__(self, hall: Hall, tell: Callable[[Event], None], address: str) -> None:
        self.hall = hall
        self._send = tell
        self.untold: list[Event] | None = None
        self.address = address
        self.allowance = hall.gate.command_allowance()
        self.logged_in = False
        self.question: OpenQuestion | None = None
        self.front: LiveGame | None = None
        self.style = Style.PLAIN
        self.wants_json = False

    @property
    def front_number(self) -> int | None:
        return self.front.number if self.front else None

    @property
    def place(self) -> Place | None:
        return self.front.place if self.front else None

    @property
    def side(self) -> int | None:
        """In the game in front: None for a spectator, and in a solo game."""
        return self.front.followers[self] if self.front else None

    @property
    def watching(self) -> bool:
        return self.front is not None and self.front.referee is not None and self.side is None

    @property
    def is_on_the_clock(self) -> bool:
        """A player in a clocked game that is neither over nor adjourned, whether or not a clock runs yet."""
        return bool(self.front and self.front.referee and self.front.referee.is_timed and self.side is not None)

    def tell(self, event: Event) -> None:
        if self.untold:
            self.tell_the_untold()
        self._send(event)

    def tell_soon(self, event: Event) -> None:
        """For one of a crowd. It still comes before any later event or reply."""
        if self.untold is None:
            self.untold = []
            self.hall.crowd.add(self.tell_the_untold)
        self.untold.append(event)

    def tell_the_untold(self) -> None:
        events, self.untold = self.untold or (), None
        for event in events:
            self._send(event)

    def log_in(self, account: Account) -> None:
        self.user, self.stamp = account.user, account.credential_version
        self.worker = self.hall.workers.lease(self.user.id)
        self.logged_in = True
        self.hall.gate.know(self)
        self.hall.presence.arrive(self)
        self.hall.presence[self.user.id].seeking |= account.seeking
        self.hall.peers.moved(self.user.id)

    def log_out(self) -> None:
        """Call this when the connection has gone and its last command has been answered."""
        if self.logged_in:
            self.logged_in = False
            self.leave_front()
            self.hall.see_off(self.hall.presence.leave(self))
            self.hall.peers.moved(self.user.id)
            self.hall.workers.release(self.user.id)

    def ask(self, question: OpenQuestion, *views: View) -> Reply:
        self.question = question
        return Reply(views, question=question.text, secret=question.secret)

    def require_front(self) -> LiveGame:
        if self.front is None:
            raise Refusal(Code.NO_GAME, "no game is in front: `start` begins one, and `games` lists yours")
        return self.front

    async def check(self, guard: Guard | None) -> None:
        """Refuse if the game in front is not as the sender last saw it."""
        if guard:
            await self.front_is_running(guard)

    async def require_room_for_a_game(self) -> None:
        """The games are counted only when those begun since the last count could have reached the limit."""
        visitor, most = self.hall.presence[self.user.id], self.hall.gate.limits.max_games
        if visitor.room_for_games <= 0:
            visitor.room_for_games = most - await self.hall.store.games.count_unfinished(self.user.id)
        if visitor.room_for_games <= 0:
            raise Refusal(Code.NOT_ALLOWED, f"you have {most} unfinished games; `games` lists them, so end some first")
        visitor.room_for_games -= 1

    async def front_is_running(self, guard: Guard | None = None) -> bool:
        """The guard is checked in the same turn, so that no step falls between the two."""
        if (live := self.front) is None:
            if guard:
                guard.check(None, 0)
            return False
        async with live.turn:
            state = await live.state(self.worker)
            if guard:
                guard.check(live.number, live.steps)
            return state.result is None

    async def bring_to_front(self, seat: Seat, *, remember: bool) -> Sequence[View]:
        """Show the game and follow it, in one turn, so that no step falls between the two."""
        live = self.hall.live.open(seat.game)
        async with live.turn:
            state = await live.state(self.worker)
            if remember:
                await self.hall.store.users.set_front(self.user.id, live.number)
            left = self.front.number if self.front and self.front is not live and self.is_on_the_clock else None
            self.follow(live, seat.side)
            await self.hall.peers.published()
            views = seen_by(seat.side, await self.worker.run(shown, state))
            return [*views, clock_warning(left)] if left else views

    def follow(self, live: LiveGame, side: int | None) -> None:
        """Call this during the game's turn."""
        if self.front is not live:
            self.leave_front()
            self.front = live
            live.add_follower(self, side)
            if live.referee:
                self.hall.peers.moved(self.user.id)

    def leave_front(self) -> None:
        if (live := self.front) is not None:
            self.front = None
            live.remove_follower(self)
            if live.referee:
                self.hall.peers.moved(self.user.id)
