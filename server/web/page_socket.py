"""The pages' own protocol, on the WebSocket. It changes with the pages, and is offered to no other program.

A page sends `{"request": NAME, ...}`, and gets `{"reply": ...}` or `{"error": ...}` for each, in order. With
`"feed": NUMBER` it follows the request, whose answers then come with that number; the number alone ends that.
A blank message is a heartbeat. Events come as `{"event": NAME, ...}`, among them `working` during a long request.
"""

import asyncio
from typing import Any

import msgspec
from aiohttp import web

from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.play.library import Library
from server.play.people.browsers import BrowserLogin
from server.protocol import pages
from server.protocol.answering import Answerer
from server.protocol.app import Edge
from server.protocol.logins import Greeting, Pulse
from server.protocol.messages import Done, Feed, Problem
from server.protocol.playing import Play
from server.protocol.session import Notification, Session, Shared
from server.web.websocket import Sender, WebSocketConnection
from server.words import reading_in, tr

MOST_FEEDS = 24  # of one page
_WORKING_EVERY_S = 5.0  # well within the silence after which a page takes its line for dead
_LARGEST_NUMBER = 2**53  # that a page can hold, and so any column
_READ = msgspec.json.Decoder(dict[str, Any]).decode


class PageSession(Session):
    __slots__ = ("follows", "socket")

    view = staticmethod(pages.view)

    def __init__(self, socket: "PageSocket", address: str, shared: Shared) -> None:
        super().__init__(socket, address, shared)
        self.socket = socket
        self.follows: dict[int, _Follow] = {}

    @property
    def keeps_its_front(self) -> bool:
        """Only the page knows whether its user is in the middle of something, so it goes to a new game by itself."""
        return True

    def encode(self, key: str, value: object) -> bytes:
        with reading_in(self.language):
            return pages.encode({key: pages.reply(value)})


class _Follow:
    __slots__ = ("_number", "caller")

    def __init__(self, session: PageSession, number: int) -> None:
        self.caller = session
        self._number = number

    def show(self, answer: bytes, is_refusal: bool) -> None:
        key = b"error" if is_refusal else b"reply"
        self.caller.socket.send_unasked(b'{"feed":%d,"%s":%s}' % (self._number, key, answer))


class PageProtocol(Answerer[PageSession, bytes]):
    def __init__(self, edge: Edge, library: Library, release: str) -> None:
        super().__init__(edge.admission, edge.fronts)
        self.shared = edge.shared
        self._logins = edge.logins
        self._feeds = edge.feeds
        self._library = library
        self._release = release
        self._requests = {each.__struct_config__.tag: each for each in edge.handlers.table}

    async def greet(self, session: PageSession, browser: BrowserLogin | None, game: int | None, kind: str) -> bool:
        """Returns whether the page is logged in."""
        if browser is None:
            self.reply(session, session.encode("stranger", self._logins.stranger(session)))
            return False
        session.answering = True
        try:
            async with self._logins.logging_in(session, browser.account) as actor:
                actor.is_screen = session.socket.is_screen
                found = await self._logins.resume_browser(session, browser, game, kind)
                name = await self._library.name_of(actor, session.game.number) if session.game else None
            await self._fronts.store(session)
        except Exception as error:
            self.refuse(session, error)
            return False
        why = found.refusal or found.warning
        with reading_in(session.language):
            front: Any = pages.front(found.shown, name)  # in the shape that a page gets it in
        problem = Problem.of(why) if why else None
        is_simple, language = browser.account.has_simple_home, (session.language.code, bool(actor.language))
        greeting = Greeting(
            actor.user.name,
            actor.role,
            actor.by_code,
            is_simple,
            front,
            problem,
            *language,
            self._release,
            found.on_show,
        )
        self.reply(session, session.encode("greeting", greeting))
        return True

    def close(self, session: PageSession) -> None:
        for follow in session.follows.values():
            self._feeds.unfollow(follow)
        self._logins.log_out(session)

    async def _serve(self, session: PageSession, message: str, is_overtaken: bool) -> bytes:
        if not message:
            return session.encode("reply", Pulse(session.game.ref.step if session.game else None))
        try:
            fields = _cleaned(_READ(message))
            number = msgspec.convert(fields.pop("feed"), int) if "feed" in fields else None
            unfollows = number is not None and not fields
            request: Any = None if unfollows else msgspec.convert(fields, self._requests[fields["request"]])
        except (msgspec.MsgspecError, KeyError, TypeError, RecursionError) as error:
            raise _unreadable(str(error)) from None
        # A move is answered soon, and is spared the cost. A class's passwords can take long on a busy machine.
        working = None if isinstance(request, Play) else asyncio.create_task(_keep_saying_working(session.socket))
        try:
            answer = await (session.call(request) if number is None else self._follow(session, number, request))
        finally:
            if working:
                working.cancel()
        return session.encode("reply", answer)

    async def _follow(self, session: PageSession, number: int, request: object) -> Done:
        if earlier := session.follows.pop(number, None):
            self._feeds.unfollow(earlier)
        if request is not None:
            if not isinstance(request, Feed) or len(session.follows) >= MOST_FEEDS:
                raise _unreadable("that cannot be followed")
            await self._feeds.follow(session.follows.setdefault(number, _Follow(session, number)), request)
        return Done()

    def _refused(self, session: PageSession, refusal: Refusal) -> bytes:
        return session.encode("error", Problem.of(refusal))

    def _send(self, session: PageSession, reply: bytes) -> None:
        session.socket.send(reply)


class PageSocket(WebSocketConnection[PageSession]):
    def __init__(self, protocol: PageProtocol, sender: Sender, request: web.Request) -> None:
        super().__init__(protocol, sender, request)
        self._protocol = protocol
        self.is_screen = "screen" in request.query

    def _open(self, address: str) -> PageSession:
        return PageSession(self, address, self._protocol.shared)

    async def _greet(self, browser: BrowserLogin | None, game: int | None, kind: str) -> None:
        if not await self._protocol.greet(self._session, browser, game, kind):
            self.close()

    def _log_out(self) -> None:
        self._protocol.close(self._session)

    def _encoded(self, notification: Notification) -> bytes:
        if (data := notification.encoded.get(language := self._session.language)) is None:
            with reading_in(language):
                data = notification.encoded[language] = pages.encode(pages.event(notification.event, notification.side))
        return data


async def _keep_saying_working(socket: PageSocket) -> None:
    while True:
        await asyncio.sleep(_WORKING_EVERY_S)
        socket.send_unasked(b'{"event":"working"}')


def _cleaned(value: Any) -> Any:
    """As a typed line is, so that no handler gets a control character, or a number that no column can hold."""
    match value:
        case str():
            return printable(value).strip()
        case dict():
            return {name: _cleaned(each) for name, each in value.items()}
        case list():
            return [*map(_cleaned, value)]
        case int() | float() if abs(value) > _LARGEST_NUMBER:
            raise msgspec.ValidationError("a number is too large")
    return value


def _unreadable(cause: str) -> Refusal:
    message = tr("The server cannot read that request. Check the values, or reload the page.")
    return Refusal(Code.BAD_ARGUMENT, message, "unreadable-request", cause=cause[:200])
