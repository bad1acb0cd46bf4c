"""A program with a token: plain HTTP for what must be exact, and berserk for what a real client does."""

import asyncio
import json
from types import GeneratorType

import aiohttp
import berserk
import pytest

from tests.support.lines import PATIENCE_S
from tests.web.site import Answer

CLOCK = {"clock.limit": 300, "clock.increment": 3}
FOOLS_MATE = "f2f3 e7e5 g2g4 d8h4"


class Stream:
    def __init__(self, response):
        self.response = response

    async def line(self):
        return await asyncio.wait_for(self.response.content.readline(), PATIENCE_S)

    async def next(self):
        """None once it has ended in good order."""
        while (line := await self.line()) == b"\n":
            pass
        return json.loads(line) if line else None

    async def hear(self, kind, **fields):
        """Wait for such an object, and forget those before it."""
        while True:
            found = await self.next()
            assert found, f"the stream ended before {kind} {fields}"
            if found["type"] == kind and fields.items() <= found.items():
                return found

    async def rest(self):
        return [found, *await self.rest()] if (found := await self.next()) else []

    async def is_cut(self):
        with pytest.raises(aiohttp.ClientError):
            await self.rest()

    def close(self):
        self.response.close()


class Client:
    def __init__(self, site, name, token):
        self.name, self.token, self.origin = name, token, f"http://127.0.0.1:{site.http_port}"
        self._session = aiohttp.ClientSession(self.origin, headers={"Authorization": f"Bearer {token}"})
        self._berserk_session = berserk.TokenSession(token)
        self._berserk_session.trust_env = False  # so that no proxy is asked
        self.berserk = berserk.Client(self._berserk_session, base_url=self.origin)
        self._streams = []  # one that nothing refers to would be closed

    async def call(self, method, path, **options):
        async with self._session.request(method, path, **options) as response:
            return Answer(response.status, response.headers, await response.text())

    async def get(self, path):
        answer = await self.call("GET", path, headers={"Accept": "application/json"})
        assert answer.status == 200, answer.text
        return json.loads(answer.text)

    async def post(self, path, **form):
        answer = await self.call("POST", path, data=form)
        assert answer.status in (200, 201), answer.text
        return json.loads(answer.text)

    async def refusal(self, method, path, **form):
        answer = await self.call(method, path, data=form or None)
        assert isinstance(answer["error"], str)
        return answer.status, answer["error"]

    async def stream(self, path, method="GET", headers=None, **form):
        response = await self._session.request(method, path, data=form or None, headers=headers)
        assert (response.status, response.content_type) == (200, "application/x-ndjson"), await response.text()
        self._streams.append(stream := Stream(response))
        return stream

    async def events(self):
        return await self.stream("/api/stream/event")

    async def sit(self, game):
        """The game's stream, with its first line as `full`."""
        stream = await self.stream(f"/api/bot/game/stream/{game}")
        stream.full = json.loads(await stream.line())
        assert stream.full["type"] == "gameFull"
        return stream

    async def act(self, game, action, **form):
        assert await self.post(f"/api/bot/game/{game}/{action}", **form) == {"ok": True}

    async def challenge(self, name, **terms):
        return (await self.post(f"/api/challenge/{name}", **terms))["id"]

    async def playing(self):
        return [each["gameId"] for each in (await self.get("/api/account/playing"))["nowPlaying"]]

    async def close(self):
        await self._session.close()
        self._berserk_session.close()


async def begin(white, black, **terms):
    game = await white.challenge(black.name, color="white", **terms)
    await black.post(f"/api/challenge/{game}/accept")
    return game


async def play(first, second, game, moves):
    for ply, move in enumerate(moves.split()):
        await (second if ply % 2 else first).act(game, f"move/{move}")


async def blocking(call, *arguments, **options):
    """berserk waits, and the server runs in the test's own loop. What it streams is read to the end."""

    def run():
        value = call(*arguments, **options)
        return [*value] if isinstance(value, GeneratorType | map) else value

    return await asyncio.to_thread(run)
