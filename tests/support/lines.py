"""A player on a real socket, who also checks that every reply keeps to the protocol."""

import asyncio
import re
from dataclasses import dataclass

PATIENCE_S = 60
_LAST_LINE = re.compile(r"ok( \w+)?|error: .* \((?P<code>[a-z-]+)\)|\? .+")
_NEGOTIATION = re.compile(rb"\xff[\xfb-\xfe].", re.DOTALL)


@dataclass
class Reply:
    body: list[str]
    last: str

    @property
    def ok(self):
        return self.last.startswith("ok")

    @property
    def code(self):
        return _LAST_LINE.fullmatch(self.last)["code"]

    @property
    def text(self):
        return "\n".join([*self.body, self.last])

    @property
    def board(self):
        return [line for line in self.body if re.fullmatch(r"[a-zA-Z.]{8}", line)]

    @property
    def result(self):
        """The first word of the result line, if there is one."""
        return next((value.split()[0] for value in self.all("result")), None)

    def all(self, key):
        return [line.removeprefix(f"{key}: ") for line in self.body if line.startswith(f"{key}: ")]

    def __getitem__(self, key):
        [value] = self.all(key)
        return value


class Player:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.events = []  # heard, and not yet waited for
        self.greeting = self.welcome = None

    @classmethod
    async def connect(cls, port, source=None):
        """`source` is another address of the loopback to come from."""
        player = cls(*await asyncio.open_connection("127.0.0.1", port, limit=2**24, local_addr=source and (source, 0)))
        player.greeting = await player.read()
        return player

    def send(self, *lines):
        self.writer.write("".join(f"{line}\r\n" for line in lines).encode())

    async def line(self):
        raw = await asyncio.wait_for(self.reader.readline(), PATIENCE_S)
        if not raw.endswith(b"\n"):
            raise ConnectionResetError("the server closed the connection")
        assert raw.endswith(b"\r\n")
        return _NEGOTIATION.sub(b"", raw)[:-2].decode()

    async def read(self):
        body = []
        while not _LAST_LINE.fullmatch(line := await self.line()):
            if line.startswith("* "):
                assert not body, f"an event inside a reply: {line}"
                self.events.append(line[2:])
            else:
                body.append(line)
        return Reply(body, line)

    async def ask(self, line):
        self.send(line)
        return await self.read()

    async def do(self, *lines):
        """Each line must succeed. Returns the last reply."""
        for line in lines:
            reply = await self.ask(line)
            assert reply.ok, f"{line[:80]!r} was answered with {reply.last!r}"
        return reply

    async def hear(self, text):
        """Wait for an event line that holds `text`, and forget those before it."""
        while True:
            while self.events:
                if text in (event := self.events.pop(0)):
                    return event
            if (line := await self.line()) == "\r   \r":  # follows telnet's bytes, on a connection that stayed silent
                continue
            assert line.startswith("* "), f"unasked, and no event: {line}"
            self.events.append(line[2:])

    async def status(self, key):
        return (await self.do("status"))[key]

    async def fen(self):
        return (await self.do("fen")).body[0]

    async def closed(self):
        """Wait until the server closes the connection, and return what it still sent."""
        return await asyncio.wait_for(self.reader.read(), PATIENCE_S)

    def close(self):
        self.writer.close()


class Door:
    """Lets players in at `port`, and closes their connections at the end of a test."""

    port: int

    def __init__(self):
        self._players = []

    async def connect(self, source=None):
        self._players.append(player := await Player.connect(self.port, source))
        return player

    async def login(self, user_id):
        player = await self.connect()
        player.welcome = await player.do(user_id)
        return player

    def close_players(self):
        while self._players:
            self._players.pop().close()


async def eventually(condition):
    """Wait until `condition()`, awaited if need be, is true."""
    async with asyncio.timeout(PATIENCE_S):
        while True:
            value = condition()
            if value := await value if asyncio.iscoroutine(value) else value:
                return value
            await asyncio.sleep(0.01)
