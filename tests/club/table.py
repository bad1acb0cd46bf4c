"""Two players at a board, on a clock that the test moves."""

import asyncio
import json
from dataclasses import dataclass

from tests.support.lines import eventually


@dataclass(eq=False)
class _Call:
    due_ms: int
    callback: object
    cancelled: bool = False

    def cancel(self):
        self.cancelled, self.callback = True, None


class HandTime:
    """Play time that stands still until `advance`."""

    restarted_ms = None
    stands_still = False

    def __init__(self):
        self._now_ms = 0
        self._calls = []
        self.clocks = 0

    def now_ms(self):
        return self._now_ms

    def call_at(self, due_ms, callback):
        self._calls.append(call := _Call(due_ms, callback))
        if due_ms <= self._now_ms:
            asyncio.get_running_loop().call_soon(self.advance, 0)
        return call

    def count_clocks(self, more):
        self.clocks += more

    async def confirm(self):
        pass

    def advance(self, seconds, *, ring=True):
        self._now_ms += round(seconds * 1000)
        for call in [call for call in self._calls if ring and call.due_ms <= self._now_ms]:
            self._calls.remove(call)
            if not call.cancelled:
                call.callback()


async def sit_down(server, terms="", names=("ann", "bob")):
    """The first has White."""
    white, black = [await server.login(name) for name in names]
    await white.do(f"challenge {names[1]} white {terms}")
    await black.do(f"accept {names[0]}")
    await white.hear("begins")
    return white, black


async def play(first, second, moves):
    for ply, move in enumerate(moves.split()):
        reply = await (second if ply % 2 else first).do(move)
    return reply


async def clocks(player):
    status = await player.do("status")
    return status["white clock"], status["black clock"]


async def leave(server, player, user_id):
    player.close()
    await eventually(lambda: user_id not in server.app.presence)


async def as_json(player, line):
    """The reply to a line as an object, from a player who otherwise reads text."""
    player.send("format json", line, "format text")
    messages = []
    while len(messages) < 2:
        text = await player.line()
        if text.startswith("{") and (message := json.loads(text))["type"] != "event":
            messages.append(message)
    while not (await player.line()).startswith("ok"):
        pass
    return messages[1]
