"""A local server with its web side, and a program that calls it."""

import asyncio
import json
from dataclasses import dataclass

import aiohttp

from harness.ports import free_port
from server.cli.shelves import load_shelves
from server.lichess.api import LichessApi
from server.web.listener import WebServer
from tests.support.lines import PATIENCE_S
from tests.support.servers import LocalServer

JSON = {"Accept": "application/json"}
HTML = {"Accept": "text/html,*/*"}


class LocalSite(LocalServer):
    def __init__(self, db, **options):
        super().__init__(db, **{"shelves": load_shelves(None), **options})
        self.http_port = free_port()

    async def start(self):
        await super().start()
        self.web = WebServer(self.app, self.console, LichessApi(self.app))
        await self.web.listen("127.0.0.1", self.http_port)

    async def stop(self):
        await self.web.close()
        await super().stop()


@dataclass
class Answer:
    status: int
    headers: dict
    text: str

    def __getitem__(self, key):
        return json.loads(self.text)[key]

    @property
    def refusal(self):
        return self.status, self["error"]["code"]


class Caller:
    """Keeps its cookie, as a browser does."""

    def __init__(self, port):
        self.origin = f"http://127.0.0.1:{port}"
        jar = aiohttp.CookieJar(unsafe=True)
        self.session = aiohttp.ClientSession(cookie_jar=jar, connector=aiohttp.TCPConnector(force_close=True))

    async def call(self, method, path, headers=(), **options):
        headers = JSON | dict(headers)
        request = self.session.request(method, self.origin + path, headers=headers, allow_redirects=False, **options)
        async with request as response:
            return Answer(response.status, response.headers, await response.text())

    async def get(self, path, headers=()):
        return await self.call("GET", path, headers)

    async def post(self, path, headers=(), **form):
        return await self.call("POST", path, headers, data=form)

    async def connect(self, query="", **options):
        socket = Socket(await self.session.ws_connect(f"{self.origin}/ws{query}", **options))
        socket.greeting = await socket.read()
        return socket


class Socket:
    def __init__(self, raw):
        self.raw, self.events = raw, []

    async def read(self):
        while (message := await self.raw.receive_json(timeout=PATIENCE_S))["type"] == "event":
            self.events.append(message)
        return message

    async def ask(self, line):
        await self.raw.send_str(line)
        return await self.read()

    async def do(self, *lines):
        for line in lines:
            reply = await self.ask(line)
            assert reply["type"] != "error", reply
        return reply

    async def hear(self, name):
        while not (self.events and self.events[0]["event"] == name):
            self.events = self.events[1:] or [await self.raw.receive_json(timeout=PATIENCE_S)]
        return self.events.pop(0)

    async def closed(self):
        """The code with which the server closes."""
        async with asyncio.timeout(PATIENCE_S):
            frame = await self.raw.receive()
        assert frame.type is aiohttp.WSMsgType.CLOSE
        return frame.data  # `close_code` turns to 1006 if the server has gone before it is answered


class PageSocket:
    """Speaks the pages' own protocol, with no browser."""

    def __init__(self, raw):
        self.raw, self.unasked = raw, []

    @classmethod
    async def open(cls, caller, query="game=0"):
        page = cls(await caller.session.ws_connect(f"{caller.origin}/ws?page=1&{query}"))
        page.greeting = (await page._read())["greeting"]
        return page

    async def _read(self):
        while (message := await self.raw.receive_json(timeout=PATIENCE_S)).keys() & {"event", "feed"}:
            self.unasked.append(message)
        return message

    async def send(self, message):
        await self.raw.send_str(message if isinstance(message, str) else json.dumps(message))
        return await self._read()

    async def request(self, request, /, **fields):
        answer = await self.send({"request": request, **fields})
        assert "error" not in answer, answer
        return answer["reply"]

    async def refusal(self, request, /, **fields):
        return (await self.send({"request": request, **fields}))["error"]

    async def hear(self, wanted):
        """The next event or answer to a feed for which `wanted` is true. Those before it are dropped."""
        while not (self.unasked and wanted(self.unasked[0])):
            self.unasked = self.unasked[1:] or [await self.raw.receive_json(timeout=PATIENCE_S)]
        return self.unasked.pop(0)

    async def event(self, name):
        return await self.hear(lambda message: message.get("event") == name)

    async def shown(self, feed, wanted=lambda reply: True):
        """Follow one with `request(NAME, feed=NUMBER, ...)`."""
        found = await self.hear(lambda each: each.get("feed") == feed and "reply" in each and wanted(each["reply"]))
        return found["reply"]
