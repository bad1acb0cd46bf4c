"""The line protocol on the WebSocket: a command in each message, and replies and events as JSON."""

from aiohttp import web

from server.console import output
from server.console.console import Console
from server.console.messages import Reply
from server.console.notifications import worded
from server.console.session import LineSession
from server.games.views import Style
from server.play.people.browsers import BrowserLogin
from server.protocol.session import Notification
from server.web.websocket import Sender, WebSocketConnection
from server.words import reading_in


class LineSocket(WebSocketConnection[LineSession]):
    def __init__(self, console: Console, sender: Sender, request: web.Request, *, with_lines: bool) -> None:
        super().__init__(console, sender, request)
        self._console = console
        self._with_lines = with_lines

    def _encode(self, reply: Reply) -> bytes:
        with reading_in(self._session.language):
            return output.json_bytes(output.reply_object(reply, self._style))

    def send_reply(self, reply: Reply) -> None:
        self.send(self._encode(reply))
        if reply.bye:
            self.close()

    @property
    def _style(self) -> Style | None:
        return self._session.style if self._with_lines else None

    def _open(self, address: str) -> LineSession:
        return self._console.open(self, address)

    async def _greet(self, browser: BrowserLogin | None, game: int | None, kind: str) -> None:
        if browser:
            await self._console.greet_browser(self._session, browser, game, kind)
        else:
            self._console.greet(self._session)

    def _log_out(self) -> None:
        self._console.close(self._session)

    def _encoded(self, notification: Notification) -> bytes:
        style, language = form = self._style, self._session.language
        if (data := notification.encoded.get(form)) is None:
            with reading_in(language):
                data = notification.encoded[form] = output.json_bytes(output.event_object(worded(notification), style))
        return data
