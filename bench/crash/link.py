"""One connection that speaks the protocol's JSON. All that it is shown goes into the ledger."""

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable

from bench.crash.ledger import Breach, Ledger, Message, Sighting, picture_of
from harness.programs import message_in

See = Callable[[Message], None]

RETRY_S = 0.05
PASSING_CODES = ("storage", "busy", "too-fast")
# A reply may overtake an event, but not by this many steps.
_MOST_STEPS_LATE = 3


def code_of(reply: Message) -> str | None:
    return str(reply["error"]["code"]) if "error" in reply else None


def leaves_the_game(message: Message) -> bool:
    return "game" not in message and message.get("event", "gone") == "gone"


class Link(ABC):
    def __init__(self, user: str, ledger: Ledger, see: See) -> None:
        self._user = user
        self._ledger = ledger
        self._see = see

    @abstractmethod
    async def ask(self, line: str) -> Message:
        """Raises `ConnectionError` if the connection ends first."""

    @abstractmethod
    async def wait_for_news(self, seconds: float) -> None: ...

    async def insist(self, line: str) -> Message:
        while code_of(reply := await self.ask(line)) in PASSING_CODES:
            await asyncio.sleep(RETRY_S)
        return reply

    def _note(self, message: Message) -> None:
        if "game" in message:
            sighting = Sighting(self._user, message["step"], picture_of(message))
            self._ledger.about(message["game"]).sightings.append(sighting)
        self._see(message)


class Conversation(Link):
    """Replies in order with events between them, by line or WebSocket. Several commands may be sent ahead."""

    def __init__(self, user: str, ledger: Ledger, see: See, send: Callable[[str], Awaitable[None]]) -> None:
        super().__init__(user, ledger, see)
        self._send = send
        self._awaited: deque[asyncio.Future[Message | None]] = deque()
        self._news = asyncio.Event()
        self._closed = False
        self._game: int | None = None
        self._heard: set[int] = set()  # steps of that game

    async def ask(self, line: str) -> Message:
        self._require_open()
        awaited: asyncio.Future[Message | None] = asyncio.Future()
        self._awaited.append(awaited)
        await self._send(line)
        if (reply := await awaited) is None:
            raise ConnectionError("no reply")
        return reply

    async def wait_for_news(self, seconds: float) -> None:
        self._require_open()
        self._news.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()

    @contextlib.asynccontextmanager
    async def listening(self, messages: AsyncIterator[Message]) -> AsyncIterator[None]:
        listener = asyncio.create_task(self._listen(messages))
        try:
            yield
        finally:
            if listener.done():
                listener.result()
            listener.cancel()

    def take(self, message: Message) -> None:
        if leaves_the_game(message):
            self._game = None
        elif "game" in message and picture_of(message):
            self._check_order(message["game"], message["step"])
        self._note(message)
        self._news.set()
        if message["type"] != "event" and self._awaited:
            self._answer(message)

    async def _listen(self, messages: AsyncIterator[Message]) -> None:
        try:
            with contextlib.suppress(OSError):
                async for message in messages:
                    self.take(message)
        finally:
            self._closed = True
            while self._awaited:
                self._answer(None)
            self._news.set()

    def _answer(self, reply: Message | None) -> None:
        if not (awaited := self._awaited.popleft()).cancelled():
            awaited.set_result(reply)

    def _require_open(self) -> None:
        if self._closed:
            raise ConnectionError("closed")

    def _check_order(self, game: int, step: int) -> None:
        if game != self._game:
            self._game, self._heard = game, set()
        self._heard.add(step)
        due = step - _MOST_STEPS_LATE
        if due not in self._heard and due > min(self._heard):
            self._ledger.report(Breach.SKIPPED, f"game {game}: {self._user} never heard of step {due}")


@contextlib.asynccontextmanager
async def logged_in(port: int, user: str, ledger: Ledger, see: See = lambda _: None) -> AsyncIterator[Link]:
    """Over the line protocol."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**20)

    async def send(line: str) -> None:
        if writer.is_closing():
            raise ConnectionError("closed")
        writer.write(f"{line}\n".encode())

    async def messages() -> AsyncIterator[Message]:
        while (line := await reader.readline()).endswith(b"\n"):
            if message := message_in(line):
                yield message

    try:
        if not await reader.readline():
            raise ConnectionError("no greeting")
        ledger.server_greets()
        link = Conversation(user, ledger, see, send)
        async with link.listening(messages()):
            await link.ask("format json")
            if (reply := await link.insist(user)).get("question") == "password":
                await _give_the_password(link, user, ledger)
            elif reply["type"] != "ok":
                raise RuntimeError(f"{user} cannot log in: {reply}")
            ledger.users.add(user)
            yield link
    finally:
        writer.transport.abort()  # `close` could wait for a frozen server
        with contextlib.suppress(OSError):
            await writer.wait_closed()  # or asyncio may log a reset as never retrieved


async def _give_the_password(link: Link, user: str, ledger: Ledger) -> None:
    """After a change in doubt there are two to try. If the new one lets us in, the change was stored."""
    for password in ledger.possible_passwords(user):
        if (await link.insist(password))["type"] == "ok":
            next(each for each in reversed(ledger.passwords[user]) if each.word == password).stored = True
            return
    raise ConnectionError("no password fits, as when a change lands between two tries")
