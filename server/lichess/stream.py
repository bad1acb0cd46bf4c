"""One stream: a response that stays open, and carries a JSON object on each line."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

import msgspec
from aiohttp import web

from server.play.events import Dismissed, Event
from server.play.people.actor import Actor

NDJSON = "application/x-ndjson"
# A proxy that buffers would hold a move back.
HEADERS = {"Content-Type": NDJSON, "X-Accel-Buffering": "no"}

_MOST_WAITING = 1000  # lines, behind what the system has buffered
_STALLED_AFTER_BEATS = 6

Job = Callable[[], Awaitable[None]]


class Stream:
    """Lines go out in the order in which they are put in. A job among them runs in its turn, and may `write`."""

    __slots__ = (
        "_is_ending",
        "_request",
        "_stalled_beats",
        "_waiting",
        "_wake",
        "actor",
        "on_event",
        "reminder",
        "response",
    )

    # Not shared with the requests that make the moves, since an actor gets no event for its own steps.
    actor: Actor

    def __init__(self, request: web.Request) -> None:
        self._request = request
        self._waiting: deque[bytes | Job] = deque()
        self._wake: asyncio.Future[None] | None = None
        self._is_ending = False
        self._stalled_beats = 0
        self.response = web.StreamResponse(headers=HEADERS)
        self.on_event: Callable[[Event], None] | None = None  # for what is published to the id
        self.reminder: Callable[[], object | None] | None = None  # what it gives is sent in place of a blank line

    @property
    def is_open(self) -> bool:
        return not self._is_ending

    def hear(self, event: Event) -> None:
        if type(event) is Dismissed:
            self.cut()
        elif self.on_event:
            self.on_event(event)

    def send(self, value: object) -> None:
        self.put(line_of(value))

    def put(self, item: bytes | Job) -> None:
        if len(self._waiting) >= _MOST_WAITING:
            self.cut()
        if not self._is_ending:
            self._waiting.append(item)
            self._rouse()

    async def write(self, value: object) -> None:
        await self.response.write(line_of(value))

    def beat(self) -> None:
        """Send a blank line, so that the client does not time out. One that has long read nothing is dropped."""
        transport, reminder = self._request.transport, self.reminder and self.reminder()
        is_backed_up = bool(transport and transport.get_write_buffer_size())
        if is_backed_up and reminder:  # a bot reads nothing while it keeps trying to move in a paused game
            return
        self._stalled_beats = self._stalled_beats + 1 if is_backed_up else 0
        if self._stalled_beats > _STALLED_AFTER_BEATS:
            self.cut()
        elif self.response.prepared:
            self.put(line_of(reminder) if reminder else b"\n")

    def end(self) -> None:
        """After what has been put in."""
        self._is_ending = True
        self._rouse()

    def cut(self) -> None:
        self._waiting.clear()
        self.end()
        if self._request.transport:
            self._request.transport.abort()

    async def run(self) -> None:
        await self.response.prepare(self._request)
        while self._waiting or not self._is_ending:
            if self._waiting:
                item = self._waiting.popleft()
                await (self.response.write(item) if isinstance(item, bytes) else item())
            else:
                self._wake = asyncio.get_running_loop().create_future()
                await self._wake

    def _rouse(self) -> None:
        if self._wake and not self._wake.done():
            self._wake.set_result(None)


def line_of(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"
