"""One WebSocket: a command in each message, and replies and events as JSON, in bounded memory."""

import asyncio
import struct

from aiohttp import WSCloseCode, WSMsgType, web

from server import output
from server.games.refusal import Code, Refusal
from server.play import controller
from server.play.browsers import Browsers, Ticket
from server.play.commands import login
from server.play.hall import Hall
from server.play.replies import Event, Reply
from server.play.session import Session
from server.wire import LONGEST_LINE, MOST_EVENT_BACKLOG

# A longer message is not even read to its end to be refused: the connection closes with code 1009.
LARGEST_MESSAGE = 4 * LONGEST_LINE
HEARTBEAT_S = 20.0
_BACKED_UP = 64 * 1024
_LINGER_S = 2.0
_COMMANDS_A_TURN = 8

_FINAL_TEXT = 0x81


def frame(message: dict[str, object]) -> bytes:
    """aiohttp sends only from a coroutine, but an event must go out at once, or a later reply could overtake it."""
    payload = output.json_bytes(message)
    if (length := len(payload)) < 126:
        return struct.pack("!BB", _FINAL_TEXT, length) + payload
    if length < 65536:
        return struct.pack("!BBH", _FINAL_TEXT, 126, length) + payload
    return struct.pack("!BBQ", _FINAL_TEXT, 127, length) + payload


class WebSocketConnection:
    _transport: asyncio.Transport

    def __init__(self, hall: Hall, browsers: Browsers, request: web.Request, ticket: Ticket | None) -> None:
        self._browsers = browsers
        self._request = request
        self._ticket = ticket
        self._session = Session(hall, self._tell, request.remote or "")
        self._socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_S, compress=False, max_msg_size=LARGEST_MESSAGE, timeout=_LINGER_S
        )
        self._busy = True  # with the greeting, or a command
        self._held: list[Event] | None = None
        self._last_words: Event | None = None
        self._closing: asyncio.Task[bool] | None = None
        self._event_backlog = 0

    async def serve(self, game: int | None) -> web.WebSocketResponse:
        """Never cancelled: a command in flight finishes even if its connection has gone."""
        socket, session, transport = self._socket, self._session, self._request.transport
        if not socket.can_prepare(self._request) or transport is None:
            raise Refusal(Code.BAD_ARGUMENT, "this address is for a WebSocket")
        self._transport = transport
        session.hall.gate.enter(session)
        try:
            await socket.prepare(self._request)
            self._reply(await self._greet(game))
            await self._converse()
        except ConnectionError:
            pass
        finally:
            if self._ticket:
                self._browsers.disconnect(session, self._ticket)
            session.log_out()
            session.hall.gate.leave(session)
        self._close(WSCloseCode.OK)
        assert self._closing
        await self._closing
        return socket

    def shut_down(self, last_words: Event) -> None:
        """Finish the command in flight, drop those sent ahead, and close."""
        self._last_words = last_words
        if not self._busy:
            self._part()

    async def _greet(self, game: int | None) -> Reply:
        if self._ticket is None:
            return login.greet(self._session)
        try:
            with controller.refusing_outages():
                return await self._browsers.connect(self._session, self._ticket, game)
        except Refusal as refusal:
            return Reply(refusal=refusal, bye=True)

    async def _converse(self) -> None:
        session, ticket, answered = self._session, self._ticket, 0
        while not self._closing:
            self._busy = False
            if self._last_words:
                self._part()
                return
            if self._transport.get_write_buffer_size() > _BACKED_UP:
                await self._request.writer.drain()
            message = await self._socket.receive()
            if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY) or self._closing:
                return
            self._busy = True
            if refusal := _unreadable(message.data):
                reply = controller.refuse(session, refusal)
            else:
                reply = await controller.answer(session, message.data)
            if ticket and ticket.is_behind(session):
                await self._reply_once_remembered(reply, ticket)
            else:
                self._reply(reply)
            if (answered := answered + 1) % _COMMANDS_A_TURN == 0:
                await asyncio.sleep(0)  # commands sent ahead take turns with other connections

    async def _reply_once_remembered(self, reply: Reply, ticket: Ticket) -> None:
        """What happens while the cookie is being stored comes after this reply."""
        held = self._held = list[Event]()
        await self._browsers.catch_up(self._session, ticket)
        self._held = None
        self._reply(reply)
        for event in held:
            self._tell(event)

    def _reply(self, reply: Reply) -> None:
        self._write(frame(output.reply_object(reply, self._session.style)))
        if reply.bye:
            self._close(WSCloseCode.OK)

    def _tell(self, event: Event) -> None:
        if self._held is not None:
            self._held.append(event)
            return
        session = self._session
        if (data := event.spelled.get(spelling := ("websocket", session.style))) is None:
            data = event.spelled[spelling] = frame(output.event_object(event, session.style))
        if not self._transport.is_closing():
            backed_up = self._transport.get_write_buffer_size() > _BACKED_UP
            self._event_backlog = self._event_backlog + len(data) if backed_up else 0
        if self._event_backlog > MOST_EVENT_BACKLOG:
            self._transport.abort()
        self._write(data)
        if event.bye:
            self._close(WSCloseCode.OK)
        elif self._ticket and event.name in ("start", "gone"):  # these change what is in front
            session.hall.tasks.start(self._browsers.catch_up(session, self._ticket))

    def _write(self, data: bytes) -> None:
        if not (self._closing or self._socket.closed or self._transport.is_closing()):
            self._transport.write(data)

    def _part(self) -> None:
        assert self._last_words
        self._tell(self._last_words)
        self._close(WSCloseCode.GOING_AWAY)

    def _close(self, code: WSCloseCode) -> None:
        if self._closing is None:
            self._closing = asyncio.create_task(self._close_politely(code))
            asyncio.get_running_loop().call_later(_LINGER_S, self._transport.abort)  # for a peer that reads nothing

    async def _close_politely(self, code: WSCloseCode) -> bool:
        return self._socket.prepared and await self._socket.close(code=code)


def _unreadable(data: str | bytes) -> Refusal | None:
    if not isinstance(data, str):
        return Refusal(Code.BAD_ARGUMENT, "send each command as a text message, not a binary one")
    if len(data) > LONGEST_LINE // 4 and len(data.encode()) > LONGEST_LINE:
        return Refusal(Code.TOO_LONG, f"a command holds at most {LONGEST_LINE // 1024} KiB")
    if "\n" in data and "\n" in data.strip():
        return Refusal(Code.BAD_ARGUMENT, "send one command in each message")
    return None
