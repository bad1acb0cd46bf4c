"""One connection's state: who it is, its game in front, and the order of what it is sent.

A new game takes the front only between requests, so a reply is about the game that its request acted on.
"""

from collections.abc import Awaitable, Callable, Sized
from dataclasses import dataclass, field
from typing import Protocol

from server.games.views import AUDIENCE
from server.languages import Languages
from server.play.events import (
    Dismissed,
    Echo,
    Event,
    GameEvent,
    GameGone,
    GameRef,
    GameStarted,
    LanguageChanged,
    SetAside,
    ShowChanged,
)
from server.play.games import Games, Watch
from server.play.live.game import Committed
from server.play.people.browsers import BrowserLogin
from server.play.people.guesses import Origin
from server.play.people.limits import AdmissionControl
from server.play.people.presence import Login
from server.play.reasons import Reason
from server.protocol.caller import Caller, Dispatch, InFront
from server.protocol.fanout import SpectatorFanout


@dataclass(slots=True)
class Notification:
    """An event on its way to all the connections that see it from the same side."""

    event: Event
    side: int | None = None
    front: GameRef | None = None
    encoded: dict[object, bytes] = field(default_factory=dict)  # by each form that it has been sent in

    @property
    def bye(self) -> bool:
        """Whether the connection is to be closed after it."""
        return isinstance(self.event, Dismissed)


class Listener(Protocol):
    def send_notification(self, notification: Notification) -> None:
        """It does not wait."""


class Shared:
    """What the sessions of a server have in common."""

    def __init__(
        self,
        dispatch: Dispatch,
        games: Games,
        admission: AdmissionControl,
        on_front_change: Callable[["Session"], None],
        languages: Languages,
    ) -> None:
        """`on_front_change` is called when an event has taken the game in front away, or has put one in `started`."""
        self.dispatch = dispatch
        self.games = games
        self.admission = admission
        self.on_front_change = on_front_change
        self.languages = languages
        self.fanout = SpectatorFanout()
        self._last = Notification(Event())

    def notification(self, event: Event, side: int | None, front: GameRef | None) -> Notification:
        """The hub gives an event to all its subscribers in a row, so keeping the last one serves them all."""
        if event is not self._last.event or side != self._last.side:
            self._last = Notification(event, side, front)
        return self._last


class Session(Caller):
    __slots__ = (
        "_held", "_listener", "_shared", "_unsent", "address", "answering", "browser", "browser_mark", "bucket",
        "connected", "fallback_language", "front", "language", "login", "siblings", "started", "switching",
    )  # fmt: skip

    def __init__(self, listener: Listener, address: str, shared: Shared) -> None:
        """Refuses if the server is full. Otherwise `disconnect` must follow."""
        super().__init__(shared.dispatch)
        self._listener = listener
        self._shared = shared
        self.address = address
        self.bucket = shared.admission.command_bucket()
        self.language = self.fallback_language = shared.languages.default  # for an id that has none
        self.connected = True
        self.login: Login | None = None
        self.siblings: Sized = ()  # all of this id's logins here
        self.browser: BrowserLogin | None = None
        self.browser_mark = ""
        self.front: Watch | None = None
        self.answering = False
        self.started: tuple[GameStarted | ShowChanged, ...] = ()  # games that are yet to come to the front
        self.switching: Awaitable[None] | None = None  # the task that is bringing them there
        self._unsent: list[Notification] | None = None  # a spectator's, until the fanout comes to them
        self._held: list[Notification] | None = None  # until after the next reply
        shared.admission.enter(self)

    def disconnect(self) -> None:
        """Its place is free at once, though a request may still be under way. One that still waits is dropped."""
        self.connected = False
        self._shared.admission.leave(self)

    @property
    def origin(self) -> Origin:
        return Origin(self.address, self.browser_mark)

    @property
    def game(self) -> Committed | None:
        return self.front.game if self.front else None

    @property
    def front_number(self) -> int | None:
        return self.front.game.number if self.front else None

    @property
    def front_ref(self) -> GameRef | None:
        return self.front.game.ref if self.front else None

    @property
    def watching(self) -> bool:
        return self.front is not None and self.front.is_spectators

    @property
    def is_in_audience(self) -> bool:
        return self.front is not None and self.front.side == AUDIENCE

    @property
    def is_on_the_clock(self) -> bool:
        match = self.front.game.match if self.front and self.front.side is not None else None
        return match is not None and match.on_the_clock

    @property
    def keeps_its_front(self) -> bool:
        """Whether a new game must wait: a sudden change of board could send a move to the wrong game."""
        return self.is_on_the_clock

    def make_way(self) -> None:
        """For a teacher's board: drop whatever keeps it from the front, and can be begun again."""

    async def bring_to_front(self, game: int) -> InFront:
        snapshot, watch = await self._shared.games.watch(self.actor, game, self, attend=True, view=self.view)
        left = self.front_number if self.front_number != game and self.is_on_the_clock else None
        if left and all(each and each.visit and each.visit.is_hosts_own for each in (watch, self.front)):
            left = None  # being at one board of a simul is being at all
        self.leave_front()
        self.front = watch
        return InFront(snapshot, left)

    def leave_front(self) -> None:
        if (watch := self.front) is not None:
            self.front = None
            self._shared.games.unwatch(watch)

    def hear(self, event: Event) -> None:
        front, shared = self.front, self._shared
        if front and isinstance(event, GameEvent):
            notification = shared.notification(event, front.side, front.game.ref)
            if front.is_spectators and self._held is None:
                self._send_soon(notification)
            else:
                self._notify(notification)
        elif isinstance(event, GameStarted):
            self.started += (event,)
            shared.on_front_change(self)
        elif isinstance(event, ShowChanged):
            if self.is_in_audience and event.was and event.was == self.front_number:
                self.hear(GameGone(event.was, Reason.SHOW_OVER.refusal()))
            self.started += (event,)
            shared.on_front_change(self)
        elif isinstance(event, LanguageChanged):
            before = self.language
            self.use_language(event.code)
            if self.language is not before:
                self.tell(LanguageChanged(self.language.code))
        elif not isinstance(event, Echo):
            self._notify(shared.notification(event, None, None))
            if isinstance(event, SetAside | GameGone):
                self.leave_front()
                shared.on_front_change(self)

    def use_language(self, code: str | None) -> None:
        self.language = self._shared.languages.find(code) or self.fallback_language

    def tell(self, event: Event) -> None:
        self._notify(Notification(event, None, self.front_ref))

    def hold_notifications(self) -> None:
        if self._held is None:
            self._held = []

    def drop_notifications(self) -> None:
        """After a login that failed."""
        self._held, self.started = None, ()

    def before_reply(self) -> None:
        if self._unsent:
            self._send_the_unsent()

    def after_reply(self) -> None:
        if self._held is not None:
            held, self._held = self._held, None
            for notification in held:
                self._listener.send_notification(notification)

    def _notify(self, notification: Notification) -> None:
        if self._held is not None:
            self._held.append(notification)
        else:
            self.before_reply()
            self._listener.send_notification(notification)

    def _send_soon(self, notification: Notification) -> None:
        """It still comes before any later notification or reply."""
        if self._unsent is None:
            self._unsent = []
            self._shared.fanout.add(self._send_the_unsent)
        self._unsent.append(notification)

    def _send_the_unsent(self) -> None:
        unsent, self._unsent = self._unsent or (), None
        for notification in unsent:
            self._listener.send_notification(notification)
