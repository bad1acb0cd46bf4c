"""The pages' own protocol, on the WebSocket. It changes with the pages, and is offered to no other program.

A page sends `{"request": NAME, ...}`, and gets `{"reply": ...}` or `{"error": ...}` for each, in order. With
`"feed": NUMBER` it follows the request, whose answers then come with that number; the number alone ends that.
A blank message is a heartbeat. Events come as `{"event": NAME, ...}`.
"""

from typing import Any

import msgspec
from aiohttp import web

from server.console import output
from server.console.console import Console
from server.console.messages import Reply
from server.console.session import LineSession
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.play.people.browsers import BrowserLogin
from server.protocol import pages
from server.protocol.answering import Answerer
from server.protocol.app import Edge
from server.protocol.messages import Done, Feed, Problem
from server.protocol.session import Notification
from server.web.websocket import Sender, WebSocketConnection
from server.words import Language, reading_in, tr

MOST_FEEDS = 24  # of one page
_READ = msgspec.json.Decoder(dict[str, Any]).decode
_LARGEST_NUMBER = 2**53  # that a page can hold, and so any column


class PageSession(LineSession):
    __slots__ = ("follows", "socket")

    view = staticmethod(pages.view)

    socket: "PageConnection"
    follows: dict[int, "_Follow"]

    def prepare(self, stepped: object) -> None:
        pass

    @property
    def keeps_its_front(self) -> bool:
        """Only the page knows whether its user is in the middle of something, so it goes to a new game by itself."""
        return True


class _Follow:
    __slots__ = ("_number", "caller")

    def __init__(self, session: PageSession, number: int) -> None:
        self.caller = session
        self._number = number

    @property
    def language(self) -> Language:
        return self.caller.language

    def show(self, answer: bytes, is_refusal: bool) -> None:
        self.caller.socket.send_unasked(
            b'{"feed":%d,"%s":%s}' % (self._number, b"error" if is_refusal else b"reply", answer)
        )


class PageProtocol(Answerer[PageSession, bytes]):
    def __init__(self, edge: Edge) -> None:
        super().__init__(edge.admission, edge.fronts)
        self._feeds = edge.feeds
        self._requests = {each.__struct_config__.tag: each for each in edge.handlers.table}

    def close(self, session: PageSession) -> None:
        for follow in session.follows.values():
            self._feeds.unfollow(follow)

    async def _serve(self, session: PageSession, message: str, is_overtaken: bool) -> bytes:
        try:
            fields = _cleaned(_READ(message))
            number = msgspec.convert(fields.pop("feed"), int) if "feed" in fields else None
            wants_none = number is not None and not fields
            request: Any = None if wants_none else msgspec.convert(fields, self._requests[fields["request"]])
        except (msgspec.MsgspecError, KeyError, TypeError, RecursionError) as error:
            raise _unreadable(str(error)) from None
        answer = await (session.call(request) if number is None else self._follow(session, number, request))
        with reading_in(session.language):
            return pages.encode({"reply": pages.reply(answer)})

    async def _follow(self, session: PageSession, number: int, request: object) -> Done:
        if earlier := session.follows.pop(number, None):
            self._feeds.unfollow(earlier)
        if request is not None:
            if not isinstance(request, Feed) or len(session.follows) >= MOST_FEEDS:
                raise _unreadable("that cannot be followed")
            await self._feeds.follow(session.follows.setdefault(number, _Follow(session, number)), request)
        return Done()

    def _refused(self, session: PageSession, refusal: Refusal) -> bytes:
        with reading_in(session.language):
            return pages.encode({"error": Problem.of(refusal)})

    def _send(self, session: PageSession, reply: bytes) -> None:
        session.socket.send(reply)


class PageConnection(WebSocketConnection):
    _session: PageSession

    def __init__(self, console: Console, protocol: PageProtocol, sender: Sender, request: web.Request) -> None:
        super().__init__(console, sender, request, with_lines=False)
        self._protocol = protocol

    def _open(self, address: str) -> PageSession:
        session = PageSession(self, address, self._console.edge.shared)
        session.socket, session.follows = self, {}
        return session

    async def _greet(self, browser: BrowserLogin | None, game: int | None, kind: str) -> None:
        session, edge = self._session, self._console.edge
        if browser is None:
            return self._console.greet(session)
        session.answering = True
        try:
            async with edge.logins.logging_in(session, browser.account) as actor:
                actor.is_screen = "screen" in self._request.query
                shown = await self._console.welcome.by_cookie(session, browser.account)
                resumed = await edge.logins.resume_browser(session, browser, game, kind)
                name = (await self._console.welcome.name_of(session)).fields()["name"]
            await edge.fronts.store(session)
        except Exception as error:
            self._protocol.reply(session, self._protocol.refusal(session, error))
            return self.close()
        problem = resumed.refusal or resumed.warning
        with reading_in(session.language):
            greeting = output.reply_object(Reply(shown), None)
            greeting |= {
                "front": pages.front(resumed.shown, str(name) if name else None),
                "problem": problem and Problem.of(problem),
            }
            self._protocol.reply(session, pages.encode(greeting))
        return None

    async def _answer(self, message: str) -> None:
        if message.startswith("{") and self._session.login:
            await self._protocol.answer(self._session, message)
        else:
            await super()._answer(message)

    def _close_session(self) -> None:
        self._protocol.close(self._session)
        super()._close_session()

    def _encoded(self, notification: Notification) -> bytes:
        language = self._session.language
        if (data := notification.encoded.get(language)) is None:
            with reading_in(language):
                data = pages.encode(pages.event(notification.event, notification.side))
            notification.encoded[language] = data
        return data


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
