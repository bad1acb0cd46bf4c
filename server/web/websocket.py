"""One WebSocket: messages in, one at a time, and replies and events out, in bounded memory."""

import asyncio
import sys
from abc import ABC, abstractmethod
from collections.abc import Awaitable
from typing import Generic, Protocol, TypeVar

from aiohttp import WSCloseCode, WSMsgType, web

from server.games.refusal import Refusal
from server.http.fields import malformed
from server.play.people.browsers import BrowserLogin
from server.protocol.session import Notification, Session
from server.web.cookies import mark_of
from server.web.readers import browsers_language, language_of
from server.wire import LONGEST_LINE, MOST_EVENT_BACKLOG, line_too_long

S = TypeVar("S", bound=Session)
T = TypeVar("T", bound=Session, contravariant=True)

# A longer message is not even read to its end to be refused: the connection closes with code 1009.
LARGEST_MESSAGE = 4 * LONGEST_LINE
HEARTBEAT_S = 20.0
_BACKED_UP = 64 * 1024
_LINGER_S = 2.0
_COMMANDS_A_TURN = 8

_TEXT = WSMsgType.TEXT  # a member of an enum is slow to look up
_MESSAGES = (WSMsgType.TEXT, WSMsgType.BINARY)


class Sender:
    """Sends the messages of all WebSockets, in order.

    aiohttp sends only from a coroutine, and events come from code that cannot wait. So one task sends all that a
    turn of the event loop has brought. It never waits for a reader: each connection bounds its own backlog.
    """

    def __init__(self) -> None:
        self._unsent: list[tuple[web.WebSocketResponse, bytes]] = []
        self._task: asyncio.Task[None] | None = None

    def send(self, socket: web.WebSocketResponse, text: bytes) -> None:
        if not self._unsent:
            self._task = asyncio.create_task(self.flush())
        self._unsent.append((socket, text))

    async def flush(self) -> None:
        unsent, self._unsent = self._unsent, []
        for socket, text in unsent:
            try:  # noqa: SIM105 (`suppress` would cost more than the send)
                await socket.send_frame(text, _TEXT)
            except ConnectionError:
                pass


class Answers(Protocol[T]):
    def answer(self, session: T, message: str, /) -> Awaitable[None]: ...

    def refuse(self, session: T, error: Exception, /) -> None: ...


class WebSocketConnection(ABC, Generic[S]):
    _transport: asyncio.Transport
    _session: S

    def __init__(self, answers: Answers[S], sender: Sender, request: web.Request) -> None:
        self._answers = answers
        self._sender = sender
        self._request = request
        self._socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_S,
            compress=False,
            max_msg_size=LARGEST_MESSAGE,
            timeout=_LINGER_S,
            writer_limit=sys.maxsize,
        )
        self._busy = True  # with the greeting, or a command
        self._last_words: Notification | None = None
        self._closing: asyncio.Task[bool] | None = None
        self._event_backlog = 0

    async def serve(self, browser: BrowserLogin | None, game: int | None, kind: str) -> web.WebSocketResponse:
        """Never cancelled: a command in flight finishes even if its connection has gone."""
        socket, transport = self._socket, self._request.transport
        if not socket.can_prepare(self._request) or transport is None:
            raise malformed("this address is for a WebSocket")
        self._transport = transport
        self._session = session = self._open(self._request.remote or "")
        session.browser_mark = mark_of(self._request)
        session.language = language_of(self._request)
        is_the_ids = browser and browser.account.language  # then the page's own is no sign of the browser's
        session.fallback_language = browsers_language(self._request) if is_the_ids else session.language
        try:
            await socket.prepare(self._request)
            await self._greet(browser, game, kind)
            await self._converse()
        except ConnectionError:
            pass
        finally:
            session.disconnect()
            self._log_out()
        self.close()
        assert self._closing
        await self._closing
        return socket

    def shut_down(self, last_words: Notification) -> None:
        """Finish the command in flight, drop those sent ahead, and close."""
        self._last_words = last_words
        if not self._busy:
            self._part()

    async def _converse(self) -> None:
        session, answered = self._session, 0
        while not self._closing:
            self._busy = False
            if self._last_words:
                self._part()
                return
            if self._transport.get_write_buffer_size() > _BACKED_UP:
                await self._request.writer.drain()
            message = await self._socket.receive()
            if message.type not in _MESSAGES or self._closing:
                return
            self._busy = True
            if refusal := _unreadable(message.data):
                self._answers.refuse(session, refusal)
            else:
                await self._answers.answer(session, message.data)
            if (answered := answered + 1) % _COMMANDS_A_TURN == 0:
                await asyncio.sleep(0)  # commands sent ahead take turns with other connections

    @abstractmethod
    def _open(self, address: str) -> S:
        """Refuses if the server is full."""

    @abstractmethod
    async def _greet(self, browser: BrowserLogin | None, game: int | None, kind: str) -> None: ...

    @abstractmethod
    def _log_out(self) -> None:
        """Once the last message has been answered."""

    @abstractmethod
    def _encoded(self, notification: Notification) -> bytes: ...

    def send_notification(self, notification: Notification) -> None:
        self.send_unasked(self._encoded(notification))
        if notification.bye:
            self.close()

    def send_unasked(self, data: bytes) -> None:
        if not self._transport.is_closing():
            backed_up = self._transport.get_write_buffer_size() > _BACKED_UP
            self._event_backlog = self._event_backlog + len(data) if backed_up else 0
        if self._event_backlog > MOST_EVENT_BACKLOG:
            self._transport.abort()
        self.send(data)

    def send(self, data: bytes) -> None:
        if not self._closing and self._socket.prepared:
            self._sender.send(self._socket, data)

    def _part(self) -> None:
        assert self._last_words
        self.send_notification(self._last_words)
        self.close(WSCloseCode.GOING_AWAY)

    def close(self, code: WSCloseCode = WSCloseCode.OK) -> None:
        if self._closing is None:
            self._closing = asyncio.create_task(self._close_politely(code))
            asyncio.get_running_loop().call_later(_LINGER_S, self._transport.abort)  # for a peer that reads nothing

    async def _close_politely(self, code: WSCloseCode) -> bool:
        await self._sender.flush()
        return self._socket.prepared and await self._socket.close(code=code)


def _unreadable(data: str | bytes) -> Refusal | None:
    if not isinstance(data, str):
        return malformed("send each command as a text message, not a binary one")
    if len(data) > LONGEST_LINE // 4 and len(data.encode()) > LONGEST_LINE:
        return line_too_long()
    if "\n" in data and "\n" in data.strip():
        return malformed("send one command in each message")
    return None
