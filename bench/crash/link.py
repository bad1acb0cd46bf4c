"""One connection in `format json`. All that it is shown goes into the ledger."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Callable

from bench.crash.ledger import Breach, Ledger, Message, Sighting, picture_of

RETRY_S = 0.05
PASSING_CODES = ("storage", "busy", "too-fast")
# A reply may overtake an event, but not by this many steps.
_MOST_STEPS_LATE = 3


def code_of(reply: Message) -> str | None:
    return str(reply["error"]["code"]) if "error" in reply else None


class Link:
    def __init__(self, user: str, ledger: Ledger, writer: asyncio.StreamWriter, see: Callable[[Message], None]) -> None:
        self._user = user
        self._ledger = ledger
        self._writer = writer
        self._see = see
        self._replies: asyncio.Queue[Message | None] = asyncio.Queue()
        self._news = asyncio.Event()
        self._closed = False
        self._game: int | None = None
        self._heard: set[int] = set()  # steps of that game

    async def ask(self, line: str) -> Message:
        """Raises `ConnectionError` if the connection ends first."""
        self._require_open()
        self._writer.write(f"{line}\n".encode())
        reply = await self._replies.get()
        if reply is None:
            raise ConnectionError("no reply")
        if code := code_of(reply):
            self._ledger.refusals[code] += 1
        return reply

    async def insist(self, line: str) -> Message:
        while code_of(reply := await self.ask(line)) in PASSING_CODES:
            await asyncio.sleep(RETRY_S)
        return reply

    async def wait_for_news(self, seconds: float) -> None:
        self._require_open()
        self._news.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()

    async def listen(self, reader: asyncio.StreamReader) -> None:
        try:
            with contextlib.suppress(OSError):
                while (line := await reader.readline()).endswith(b"\n"):
                    if line.startswith(b"{"):
                        self._take(json.loads(line))
        finally:
            self._closed = True
            self._replies.put_nowait(None)
            self._news.set()

    def _require_open(self) -> None:
        if self._closed or self._writer.is_closing():
            raise ConnectionError("closed")

    def _take(self, message: Message) -> None:
        if "game" in message:
            sighting = Sighting(self._user, message["step"], picture_of(message))
            self._ledger.about(message["game"]).sightings.append(sighting)
            if sighting.picture:
                self._check_order(message["game"], sighting.step)
        elif leaves_the_game(message):
            self._game = None
        self._see(message)
        self._news.set()
        if message["type"] != "event":
            self._replies.put_nowait(message)

    def _check_order(self, game: int, step: int) -> None:
        if game != self._game:
            self._game, self._heard = game, set()
        self._heard.add(step)
        due = step - _MOST_STEPS_LATE
        if due > min(self._heard) and due not in self._heard:
            self._ledger.report(Breach.SKIPPED, f"game {game}: {self._user} never heard of step {due}")


def leaves_the_game(message: Message) -> bool:
    return "game" not in message and message.get("event", "gone") == "gone"


@contextlib.asynccontextmanager
async def logged_in(
    port: int, user: str, ledger: Ledger, see: Callable[[Message], None] = lambda _: None
) -> AsyncIterator[Link]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**20)
    with contextlib.closing(writer):
        if not await reader.readline():
            raise ConnectionError("no greeting")
        ledger.server_greets()
        link = Link(user, ledger, writer, see)
        listening = asyncio.create_task(link.listen(reader))
        try:
            await link.ask("format json")
            if (reply := await link.insist(user))["type"] != "ok":
                raise RuntimeError(f"{user} cannot log in: {reply}")
            ledger.users.add(user)
            yield link
        finally:
            if listening.done():
                listening.result()
            listening.cancel()
