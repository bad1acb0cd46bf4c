"""Those who follow a teacher's board: over the line protocol, or with the traffic of the pages."""

import asyncio
import json
import time
from abc import ABC, abstractmethod
from typing import Self

from bench.load import Tally
from bench.sockets import SocketPlayer, cookie_of
from harness.programs import Heard, Message, Program


class JsonPage(SocketPlayer):
    """A page's socket, with the ways of a `Program`. What its feeds say is dropped."""

    def __init__(self, tally: Tally) -> None:
        super().__init__(tally)
        self._replies = asyncio.Queue[Heard]()
        self._events = asyncio.Queue[Heard]()

    @classmethod
    async def visit(cls, port: int, cookie: str, query: str = "") -> tuple[Self, Message]:
        """With its greeting."""
        page = await cls.open(port, f"/ws?page=1{query}", Tally(), cookie)
        return page, (await page._replies.get()).message["greeting"]

    async def ask(self, request: str, **fields: object) -> Message:
        self._write(json.dumps({"request": request, **fields}).encode())
        if "error" in (answer := (await self._replies.get()).message):
            raise RuntimeError(f"a page's `{request}` was answered with {answer}")
        reply: Message = answer["reply"]
        return reply

    async def hear(self, **fields: object) -> Heard:
        while not fields.items() <= (heard := await self._events.get()).message.items():
            pass
        return heard

    def _message(self, message: bytes) -> None:
        if not message.startswith(b'{"feed"'):
            heard = Heard(time.perf_counter(), json.loads(message))
            (self._events if "event" in heard.message else self._replies).put_nowait(heard)
        if not self.done.done():
            self.done.set_result(None)


class Pupil(ABC):
    name: str

    @classmethod
    @abstractmethod
    async def log_in(cls, port: int, http_port: int, name: str) -> Self: ...

    @abstractmethod
    async def come_to(self, game: int) -> None:
        """Wait until it is on show, and in front."""

    @abstractmethod
    async def see(self, step: int) -> Message:
        """The board after that step."""

    @abstractmethod
    async def answer(self, game: int, step: int, move: str) -> Message: ...

    @abstractmethod
    async def go_back(self) -> None:
        """Wait until the show is over."""

    @abstractmethod
    def leave(self) -> None: ...


class PupilByLines(Pupil):
    def __init__(self, program: Program) -> None:
        self.name, self._program = program.name, program

    @classmethod
    async def log_in(cls, port: int, http_port: int, name: str) -> Self:
        return cls(await Program.log_in(port, name))

    async def come_to(self, game: int) -> None:
        await self._program.hear(event="start", game=game)

    async def see(self, step: int) -> Message:
        return (await self._program.hear(event="step", step=step)).message

    async def answer(self, game: int, step: int, move: str) -> Message:
        return await self._program.ask(f"{move} @{game}:{step}")

    async def go_back(self) -> None:
        await self._program.hear(event="gone")

    def leave(self) -> None:
        self._program.leave()


class PupilOnPages(Pupil):
    """Going to the board's page and back opens a new socket each time. The pages' files are not fetched."""

    def __init__(self, name: str, port: int, cookie: str, page: JsonPage) -> None:
        self.name, self._port, self._cookie, self._page = name, port, cookie, page

    @classmethod
    async def log_in(cls, port: int, http_port: int, name: str) -> Self:
        cookie = await cookie_of(http_port, name)
        return cls(name, http_port, cookie, (await JsonPage.visit(http_port, cookie))[0])

    async def come_to(self, game: int) -> None:
        await self._page.hear(event="show", on_show=game)
        if ((greeting := await self._open(f"&game={game}"))["front"] or {}).get("game") != game:
            raise RuntimeError(f"{self.name} opened game {game}, and was greeted with {greeting}")

    async def see(self, step: int) -> Message:
        board: Message = (await self._page.hear(event="step", step=step)).message["demo"]
        return board

    async def answer(self, game: int, step: int, move: str) -> Message:
        return await self._page.ask("play", game=game, command="move", arguments=move, step=step)

    async def go_back(self) -> None:
        await self._page.hear(event="show", on_show=None)
        await self._open("")

    def leave(self) -> None:
        self._page.transport.close()

    async def _open(self, query: str) -> Message:
        self.leave()
        self._page, greeting = await JsonPage.visit(self._port, self._cookie, query)
        return greeting
