"""A client with a cookie, which plays over the WebSocket or the HTTP routes."""

import asyncio
import contextlib
import hashlib
import json
from collections.abc import AsyncIterator, Iterator
from typing import Any

import aiohttp

from bench.crash.ledger import Attempt, Breach, Ledger, Message, Thing
from bench.crash.link import Conversation, Link, See, code_of

_COOKIE = "adjourn"


class Routes(Link):
    """It turns each command into a request. No events come, so waiting for news means asking for the board."""

    def __init__(self, user: str, ledger: Ledger, see: See, http: aiohttp.ClientSession) -> None:
        super().__init__(user, ledger, see)
        self._http = http
        self._game: dict[str, int] = {}  # the field that names the game last shown

    async def ask(self, line: str) -> Message:
        command, _, guard = line.partition(" @")
        fields = dict(zip(("game", "step"), guard.split(":"), strict=True)) if guard else {}
        match command.split():
            case ["board"]:
                return await self.request("GET", "/chess", params=self._game)
            case ["load", game]:
                return await self.request("POST", "/load", data={"game": game})
            case ["start" | "end"]:
                return await self.request("POST", f"/{command}", data=fields)
        squares = {"source": command[:2], "target": command[2:4], "promotion": command[4:]}
        return await self.request("POST", "/move", json=fields | squares)

    async def wait_for_news(self, seconds: float) -> None:
        await asyncio.sleep(seconds / 2)
        await self.ask("board")

    async def request(self, method: str, path: str, **content: Any) -> Message:
        with _as_connection_errors():
            async with self._http.request(method, path, **content) as response:
                reply: Message = await response.json()
        if response.status == 401:
            self._ledger.report(Breach.LOST, f"{path} does not know the cookie of {self._user}")
        if "game" in reply:
            self._game = {"game": reply["game"]}
        self._note(reply)
        return reply


class Browser:
    """It logs in once, since a cookie outlives a restart."""

    def __init__(self, user: str, ledger: Ledger) -> None:
        self._user = user
        self._ledger = ledger
        self._token: str | None = None

    @contextlib.asynccontextmanager
    async def routes(self, port: int, see: See) -> AsyncIterator[Routes]:
        async with self._client(port) as http:
            routes = Routes(self._user, self._ledger, see, http)
            await routes.ask("board")  # or a change would count as in doubt though no server was there to get it
            yield routes

    @contextlib.asynccontextmanager
    async def websocket(self, port: int, see: See) -> AsyncIterator[Link]:
        async with self._client(port) as http, http.ws_connect("/ws") as socket:
            messages = (json.loads(each.data) async for each in socket if each.type is aiohttp.WSMsgType.TEXT)
            greeting = await anext(messages, None)
            if greeting is None or code_of(greeting) or greeting.get("bye"):
                raise ConnectionError("not let in")
            if "question" in greeting:
                self._ledger.report(Breach.LOST, f"/ws does not know the cookie of {self._user}")
                raise ConnectionError("not let in")
            link = Conversation(self._user, self._ledger, see, socket.send_str)
            link.take(greeting)
            async with link.listening(messages):
                yield link

    async def log_out(self, routes: Routes) -> None:
        """Whatever the answer, the next connection logs in anew."""
        attempt = Attempt("logout", 0)
        self._ledger.removals[self._cookie()].append(attempt)
        self._token = None
        attempt.stored = attempt.settle(code_of(await routes.request("POST", "/logout")))

    def _cookie(self) -> Thing:
        assert self._token
        return Thing("cookie", hashlib.sha256(self._token.encode()).hexdigest())

    @contextlib.asynccontextmanager
    async def _client(self, port: int) -> AsyncIterator[aiohttp.ClientSession]:
        async with http_client(port, self._ledger) as http:
            self._token = self._token or await self._log_in(http)
            self._ledger.made.add(self._cookie())
            http.headers["Cookie"] = f"{_COOKIE}={self._token}"
            yield http

    async def _log_in(self, http: aiohttp.ClientSession) -> str:
        async with http.post("/login", data={"id": self._user}) as response:
            response.raise_for_status()
            self._ledger.users.add(self._user)
            return response.cookies[_COOKIE].value


@contextlib.asynccontextmanager
async def http_client(port: int, ledger: Ledger) -> AsyncIterator[aiohttp.ClientSession]:
    # With a cookie or a token, a first request can restart a clock before any answer, so an outage ends on connecting.
    async def connected(*_: object) -> None:
        ledger.server_greets()

    trace = aiohttp.TraceConfig()
    trace.on_connection_create_end.append(connected)
    with _as_connection_errors():
        async with aiohttp.ClientSession(
            f"http://127.0.0.1:{port}",
            headers={"Accept": "application/json"},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            trace_configs=[trace],
        ) as http:
            yield http


@contextlib.contextmanager
def _as_connection_errors() -> Iterator[None]:
    """That includes an answer which is not JSON, such as haproxy's when no server is up."""
    try:
        yield
    except aiohttp.ClientError as error:
        raise ConnectionError(repr(error)) from error
