"""A conversation that outlives its connections.

Each command carries the game and step that the user last saw. If the line drops before the reply, the command
is sent again with that same guard, and the server refuses it as stale if it had already been stored.
"""

import asyncio
import json
import re
import time
from typing import Protocol

from client.link import ClientError, Dropped, Link, Message

_FIRST_RETRY_S = 0.1
_SLOWEST_RETRY_S = 2.0
_HAS_GUARD = re.compile(r" @(\d+:)?\d+\s*$")
_CHANGES_THE_FRONT = ("start", "load", "adjourn", "delete")


class Screen(Protocol):
    def show(self, message: Message) -> None: ...

    def note(self, text: str) -> None:
        """The client's own words, as against the server's."""


class Conversation:
    _link: Link

    def __init__(self, host: str, port: int, screen: Screen, patience_s: float) -> None:
        self.question: str | None = None
        self.kind: str | None = None
        self.logged_in = False
        self.over = False
        self._host = host
        self._port = port
        self._screen = screen
        self._patience_s = patience_s
        self._login: list[str] = []  # the answers that got us in
        self._game: int | None = None
        self._step = 0
        self._quiet = False
        self._raw = False
        self._turn = asyncio.Lock()

    async def open(self, user_id: str | None) -> None:
        try:
            self._link = await Link.open(self._host, self._port, self._hear)
        except Dropped as error:
            raise ClientError(f"cannot connect to {self._host}:{self._port}: {error}") from None
        self._quiet = user_id is not None
        self._hear(self._link.greeting)
        self._quiet = False
        if user_id is not None:
            reply = await self.say(user_id)
            if reply and reply["type"] == "error":
                raise ClientError(f"cannot log in: {reply['error']['message']}")

    def close(self) -> None:
        self.over = True
        self._link.close()

    async def say(self, line: str) -> Message | None:
        """Send one line. Its reply reaches the screen, and is returned unless it was lost with the connection."""
        line = re.sub(r"[\r\n]", " ", line)
        if (words := line.lower().split()) in (["format", "json"], ["format", "text"]):
            self._raw = words[1] == "json"  # the link stays in JSON, so this changes only what is shown
            if not self.logged_in:
                return None
            line = line if self.question else "format json"
        async with self._turn:
            if self._link.closed.is_set():
                await self._reconnect(None)
            if not self.logged_in:
                return await self._answer_login(line)
            answers_a_question = self.question is not None
            guarded = line if answers_a_question else self._guarded(line)
            while True:
                try:
                    return await self._link.ask(guarded)
                except Dropped:
                    if not await self._reconnect(line) or answers_a_question:
                        return None

    async def ask_quietly(self, line: str) -> Message | None:
        """For the client's own needs: the reply is not shown."""
        async with self._turn:
            self._quiet = True
            try:
                return await self._link.ask(line)
            except Dropped:
                return None
            finally:
                self._quiet = False

    async def stay_connected(self) -> None:
        """Reconnect also while the user is only thinking, so that events keep coming."""
        while not self.over:
            await self._link.closed.wait()
            async with self._turn:
                if self._link.closed.is_set() and not self.over:
                    await self._reconnect(None)

    async def _answer_login(self, line: str) -> Message:
        while True:
            try:
                reply = await self._link.ask(line)
            except Dropped:
                await self._reconnect(None)
                continue
            if reply["type"] != "error":
                self._login.append(line)
                self.logged_in = reply["type"] == "ok"
            return reply

    def _guarded(self, line: str) -> str:
        if not line.strip() or _HAS_GUARD.search(line):
            return line
        return f"{line} @{self._game}:{self._step}" if self._game else f"{line} @0"

    def _hear(self, message: Message) -> None:
        is_event = message["type"] == "event"
        if not is_event:
            self.question = message.get("question")
            self.over = self.over or message.get("bye", False)
        if not is_event or "game" in message or message["event"] == "gone":
            self.kind, self._game, self._step = message.get("kind"), message.get("game"), message.get("step", 0)
        if is_event or not self._quiet:
            self._screen.show(
                {"type": "raw", "lines": [json.dumps(message, ensure_ascii=False)]} if self._raw else message
            )

    async def _reconnect(self, unanswered: str | None) -> bool:
        """Returns whether the unanswered line is still to be sent."""
        self._screen.note("The connection was lost. Reconnecting...")
        game, step = self._game, self._step
        may_have_changed_front = (unanswered or "").strip().lower().startswith(_CHANGES_THE_FRONT)
        gives_up = time.monotonic() + self._patience_s
        delay_s = _FIRST_RETRY_S
        self._quiet = True
        try:
            while True:
                try:
                    shown = await self._log_in_again(game, may_have_changed_front)
                    break
                except Dropped:
                    self._link.close()
                    if time.monotonic() > gives_up:
                        raise ClientError(f"lost the connection to {self._host}:{self._port}") from None
                await asyncio.sleep(delay_s)
                delay_s = min(2 * delay_s, _SLOWEST_RETRY_S)
        finally:
            self._quiet = False
        self._screen.note("Connected again.")
        unchanged = (self._game, self._step) == (game, step)
        if unanswered is None or not unchanged:
            self._hear(shown)
        if unanswered is not None and not unchanged:
            self._screen.note("The game has moved on, so your last line was not sent again.")
        return unchanged

    async def _log_in_again(self, game: int | None, keep_new_front: bool) -> Message:
        link = self._link = await Link.open(self._host, self._port, self._hear)
        reply = link.greeting
        for answer in self._login:
            reply = _unless_unavailable(await link.ask(answer))
            if reply["type"] == "error":
                raise ClientError(f"cannot log in again: {reply['error']['message']}")
        # Login brings the id's last game, which another of its connections may have chosen.
        if self.logged_in and game and self._game != game and not keep_new_front:
            reply = _unless_unavailable(await link.ask(f"load {game}"))
        return reply


def _unless_unavailable(reply: Message) -> Message:
    if reply["type"] == "error" and reply["error"]["code"] in ("storage", "busy"):
        raise Dropped(reply["error"]["message"])
    return reply
