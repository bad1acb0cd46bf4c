"""One connection's state: who it is, its game in front, its open question, and the order of what it is sent.

A new game takes the front only between commands, so a reply is about the game that its command acted on.
"""

from collections.abc import Awaitable, Callable, Sequence, Sized
from typing import NamedTuple

from infra.token_bucket import TokenBucket
from server.console import views
from server.console.fanout import SpectatorFanout
from server.console.messages import Connection, Notification, Reply
from server.console.notifications import Wording
from server.console.refusals import no_game_in_front
from server.games.actions import Action
from server.games.refusal import Code, Refusal
from server.games.views import Style, View
from server.play.events import Echo, Event, GameGone, GameRef, GameStarted, SetAside, Stepped
from server.play.games import Games, Look, Snapshot, Watch
from server.play.people.actor import Actor
from server.play.people.browsers import BrowserLogin
from server.play.people.guesses import Origin
from server.play.people.presence import Login
from server.play.reasons import Reason


class ExpectedStep(NamedTuple):
    """The guard ` @GAME:COUNT` at the end of a command: what its sender last saw."""

    game: int | None
    step: int

    def check(self, front: GameRef | None) -> None:
        if front is None and (self.game or self.step):
            raise Refusal(Code.STALE, "things have moved on: no game is in front")
        if front and (self.step != front.step or self.game not in (None, front.number)):
            raise Reason.MOVED_ON.refusal(game=front.number, step=front.step)


class OpenQuestion(NamedTuple):
    text: str
    take_answer: Callable[["Session", str], Awaitable[Reply]]
    secret: bool = False


class Session:
    __slots__ = (
        "_connection",
        "_fanout",
        "_games",
        "_held",
        "_on_front_change",
        "_prepared",
        "_unsent",
        "_wording",
        "actor",
        "address",
        "answering",
        "browser",
        "browser_mark",
        "bucket",
        "connected",
        "front",
        "login",
        "question",
        "siblings",
        "started",
        "style",
        "switching",
        "wants_json",
    )  # fmt: skip

    actor: Actor  # from login on

    def __init__(
        self,
        connection: Connection,
        address: str,
        bucket: TokenBucket | None,
        games: Games,
        wording: Wording,
        fanout: SpectatorFanout,
        on_front_change: Callable[["Session"], None],
    ) -> None:
        """`on_front_change` is called when an event has taken the game in front away, or has put one in `started`."""
        self._connection = connection
        self._games = games
        self._wording = wording
        self._fanout = fanout
        self._on_front_change = on_front_change
        self.address = address
        self.bucket = bucket
        self.connected = True
        self.login: Login | None = None
        self.siblings: Sized = ()  # all of this id's logins here
        self.browser: BrowserLogin | None = None
        self.browser_mark = ""
        self.question: OpenQuestion | None = None
        self.front: Watch | None = None
        self.style = Style.PLAIN
        self.wants_json = False
        self.answering = False
        self.started: tuple[GameStarted, ...] = ()  # games that are yet to come to the front
        self.switching: Awaitable[None] | None = None  # the task that is bringing them there
        self._unsent: list[Notification] | None = None  # a spectator's, until the fanout comes to them
        self._prepared: tuple[Stepped, Reply] | None = None
        self._held: list[Notification] | None = None  # until after the next reply

    @property
    def origin(self) -> Origin:
        return Origin(self.address, self.browser_mark)

    @property
    def front_number(self) -> int | None:
        return self.front.game.number if self.front else None

    @property
    def front_ref(self) -> GameRef | None:
        return self.front.game.ref if self.front else None

    @property
    def watching(self) -> bool:
        return self.front is not None and self.front.game.match is not None and self.front.side is None

    @property
    def is_on_the_clock(self) -> bool:
        """A player in a clocked game that is neither over nor paused, whether or not a clock runs yet."""
        match = self.front.game.match if self.front and self.front.side is not None else None
        return match is not None and match.on_the_clock

    def hear(self, event: Event) -> None:
        front, kind = self.front, type(event)
        if type(event) is GameStarted:
            self.started += (event,)
            self._on_front_change(self)
            return
        if kind is Echo:
            return
        side, ref = (front.side, front.game.ref) if front else (None, None)
        notification = self._wording.of(event, side, ref)
        if side is None and notification.front and self.watching and self._held is None:
            self._send_soon(notification)
        else:
            self.notify(notification)
        if kind is SetAside or kind is GameGone:
            self.leave_front()
            self._on_front_change(self)

    def notify(self, notification: Notification) -> None:
        if self._held is not None:
            self._held.append(notification)
            return
        if self._unsent:
            self._send_the_unsent()
        self._connection.send_notification(notification)

    def hold_notifications(self) -> None:
        """Those from now on come after the next reply."""
        if self._held is None:
            self._held = []

    def drop_notifications(self) -> None:
        """After a login that failed."""
        self._held, self.started = None, ()

    def send(self, reply: Reply) -> None:
        if self._unsent:
            self._send_the_unsent()
        if self.front and reply.front is None:
            reply.front = self.front.game.ref
        self._connection.send_reply(reply)
        if self._held is not None:
            held, self._held = self._held, None
            for notification in held:
                self._connection.send_notification(notification)

    def ask(self, question: OpenQuestion, *shown: View) -> Reply:
        self.question = question
        return Reply(shown, question=question.text, secret=question.secret)

    def require_front(self) -> Watch:
        if self.front is None:
            raise no_game_in_front()
        return self.front

    def act(self, action: Action, expected: ExpectedStep | None) -> Awaitable[Stepped]:
        """In the game in front. `reply_to` words the step."""
        front = self.front or self.require_front()
        if expected and expected.game not in (None, front.game.number):
            expected.check(front.game.ref)
        return self._games.act(self.actor, front.game.number, action, expected and expected.step, None, self._prepare)

    def reply_to(self, stepped: Stepped) -> Reply:
        prepared, self._prepared = self._prepared, None
        if prepared and prepared[0] is stepped and self.front:
            return prepared[1]
        return Reply(views.step(stepped, stepped.side), None, stepped.bye)

    def _prepare(self, stepped: Stepped) -> None:
        """On the worker. Nothing that this reads can change while a command is being answered."""
        reply = Reply(views.step(stepped, stepped.side), stepped.game, stepped.bye)
        reply.encoded = self._connection.encode(reply)
        self._prepared = stepped, reply

    async def look(self, view: Look, word: Callable[[Snapshot], Sequence[View]] = views.shown) -> Reply:
        """At the game in front. The steps that are stored while it is being looked at are told after the reply."""
        game = self.require_front().game.number
        snapshot = await self._games.look(self.actor, game, view, self.hold_notifications)
        return Reply(word(snapshot), snapshot.game)

    async def check(self, expected: ExpectedStep | None) -> None:
        """Refuse if the game in front is not as the sender last saw it."""
        if expected:
            await self.front_is_running(expected)

    async def front_is_running(self, expected: ExpectedStep | None = None) -> bool:
        snapshot = await self._games.snapshot(self.actor, self.front.game.number) if self.front else None
        if expected:
            expected.check(snapshot.game if snapshot else None)
        return snapshot is not None and snapshot.result is None

    async def bring_to_front(self, game: int) -> Sequence[View]:
        """Attend it, watch it, and show it. Send that before any other wait, or a step's event could overtake it."""
        snapshot, watch = await self._games.watch(self.actor, game, self, attend=True)
        left = self.front_number if self.front_number != game and self.is_on_the_clock else None
        self.leave_front()
        self.front = watch
        return [*views.shown(snapshot), views.clock_warning(left)] if left else views.shown(snapshot)

    def leave_front(self) -> None:
        if (watch := self.front) is not None:
            self.front = None
            self._games.unwatch(watch)

    def _send_soon(self, notification: Notification) -> None:
        """It still comes before any later notification or reply."""
        if self._unsent is None:
            self._unsent = []
            self._fanout.add(self._send_the_unsent)
        self._unsent.append(notification)

    def _send_the_unsent(self) -> None:
        unsent, self._unsent = self._unsent or (), None
        for notification in unsent:
            self._connection.send_notification(notification)
