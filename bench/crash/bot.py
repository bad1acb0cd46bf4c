"""A client that behaves as the protocol advises: it guards each change, reconnects, and resends what is in doubt."""

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from bench.crash.browser import Browser
from bench.crash.ledger import Attempt, Ledger, Message, Outcome
from bench.crash.link import PASSING_CODES, RETRY_S, Link, code_of, leaves_the_game, logged_in

_RECONNECT_S = (0.05, 0.25)  # knocking more often takes the processor from the server that is starting
_BOARD_FIELDS = ("fen", "map", "rounds")
# Asking for a game is no progress: it is acknowledged again and again while no game begins.
_INVITATIONS = ("challenge", "seek")


class Ports(NamedTuple):
    lines: int
    web: int


class Way(Enum):
    LINES = auto()
    WEBSOCKET = auto()
    ROUTES = auto()


@dataclass
class Table:
    """Bots that share one game at a time."""

    name: str
    ledger: Ledger
    chance: Random
    think_s: float  # at most, before each command
    game: int | None = None
    finished: set[int] = field(default_factory=set)
    progress: int = 0  # acknowledged changes
    is_closing: bool = False  # the faults are over
    bots: Sequence["Client"] = ()


class Client(ABC):
    def __init__(self, table: Table, user: str) -> None:
        self.table = table
        self.user = user
        self.chance = Random(table.chance.random())
        self.view: Message = {}  # what it has been shown on this visit

    @abstractmethod
    async def visit(self, ports: Ports) -> None:
        """Connect, and play until the connection fails."""

    async def run(self, ports: Ports) -> None:
        """Until cancelled."""
        while True:
            self.view = {}
            with contextlib.suppress(OSError):
                await self.visit(ports)
            await asyncio.sleep(self.chance.uniform(*_RECONNECT_S))


class Bot(Client):
    """Its `view` holds the latest of each field, for the game in front."""

    link: Link

    def __init__(self, table: Table, user: str, way: Way = Way.LINES) -> None:
        super().__init__(table, user)
        self.way = way
        self.browser = Browser(user, table.ledger)
        self._drawn: int | None = None  # the step at which its board was last shown
        self._in_doubt: tuple[str, int, int] | None = None

    @abstractmethod
    async def begin(self) -> None:
        """The table has no game."""

    @abstractmethod
    async def play(self) -> None:
        """The table's game is in front."""

    async def open(self, game: int) -> None:
        await self.link.insist(f"load {game}")

    def connect(self, ports: Ports) -> contextlib.AbstractAsyncContextManager[Link]:
        if self.way is Way.LINES:
            return logged_in(ports.lines, self.user, self.table.ledger, self.see)
        return (self.browser.routes if self.way is Way.ROUTES else self.browser.websocket)(ports.web, self.see)

    async def visit(self, ports: Ports) -> None:
        async with self.connect(ports) as self.link:
            while True:
                await asyncio.sleep(self.chance.uniform(0, self.table.think_s))
                await self._act()

    async def wait(self) -> None:
        """Only the routes ask for the board meanwhile, so an event that does not come shows as stuck play."""
        await self.link.wait_for_news(0.2)

    async def start(self, line: str) -> Message:
        """Send a command that may lead to one new game."""
        attempt = Attempt(line, 0)
        self.table.ledger.starts[self.user].append(attempt)
        return await self.send(attempt, line)

    async def change(self, word: str, *, behind: int = 0) -> None:
        self._in_doubt = word, self.view["game"], max(0, self.view["step"] - behind)
        await self.send_the_change(*self._in_doubt)

    async def send_the_change(self, word: str, game: int, step: int) -> None:
        attempt, ledger = Attempt(word, step), self.table.ledger
        ledger.about(game).attempts.append(attempt)
        reply = await self.send(attempt, f"{word} @{game}:{step}")
        ledger.touched.add(game)
        ledger.unstored_steps += code_of(reply) == "storage"
        if code_of(reply) not in PASSING_CODES:
            self._in_doubt = None
        if attempt.outcome is Outcome.ACKNOWLEDGED:
            # `decline` with no offer open turns down a challenge, and an offer made twice is stored once.
            declined = word == "decline" and "offers" in reply
            adjourned = word == "adjourn" and "game" not in reply
            attempt.counted = word != "decline" and reply.get("step", step) > step
            attempt.stored = attempt.counted or declined or adjourned

    async def send(self, attempt: Attempt, line: str) -> Message:
        reply = await self.link.ask(line)
        if attempt.settle(code := code_of(reply)):
            self.table.progress += not line.startswith(_INVITATIONS)
        if code in PASSING_CODES:
            await asyncio.sleep(RETRY_S)
        return reply

    async def _act(self) -> None:
        game = self.table.game
        if self._in_doubt and self._in_doubt[1] == self.view.get("game"):
            await self.send_the_change(*self._in_doubt)
        elif game is None:
            await self.begin()
        elif game != self.view.get("game"):
            await self.open(game)
        elif self._drawn != self.view["step"]:
            await self.link.insist("board")
        else:
            await self.play()

    def see(self, message: Message) -> None:
        if leaves_the_game(message):
            self.view = {}
        if (game := message.get("game")) is None:
            return
        if game != self.view.get("game"):
            self.view, self._drawn = {}, None
        if message["step"] < self.view.get("step", 0):
            return
        self.view |= message
        table, has_board = self.table, any(name in message for name in _BOARD_FIELDS)
        if has_board:
            self._drawn = message["step"]
        if message.get("result"):
            table.finished.add(game)
            table.game = None if table.game == game else table.game
        elif has_board and table.game is None and game not in table.finished:
            table.game = game
