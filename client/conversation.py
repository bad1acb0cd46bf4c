"""A conversation that outlives its connections.

Each command carries the game and step that the user last saw. If the line drops before the reply, the command
is sent again with that same guard, and the server refuses it as stale if it had already been stored.
"""

import asyncio
import copy
import json
import re
import time
from collections.abc import Coroutine
from typing import Any, Protocol

from client.front import Front
from client.link import Address, ClientError, Dropped, Link, Message, error_code
from client.rejoin import Rejoined, Trail, rejoin
from client.words import speak, tr

WORDS_TO_LEAVE = ("quit", "q", "exit")

_FIRST_QUESTION = "user id"
_FIRST_RETRY_S = 0.1
_SLOWEST_RETRY_S = 2.0
_HAS_GUARD = re.compile(r" @(\d+:)?\d+\s*$")
# These end in free text, so the server would take a guard for part of it.
_TAKES_NO_GUARD = re.compile(r"(say|announce|report|name|comment|chapter name)( |$)")
# These take no step in the game in front, so no guard could keep the server from doing them a second time.
_NEVER_SENT_AGAIN = re.compile(
    r"(say|announce|report|comment|chapter name|clock|pair|token|pack add|tournament new)( |$)"
)


class Screen(Protocol):
    def show(self, message: Message) -> None: ...

    def note(self, text: str) -> None:
        """The client's own words, as against the server's."""


class Overtaken(Exception):
    """The game changed between the user's last look and the line's arrival. The line did nothing."""


class Conversation:
    _link: Link

    def __init__(self, address: Address, screen: Screen, front: Front, patience_s: float) -> None:
        self.front = front
        self.question: str | None = None
        self.secret = False  # the answer to that question
        self.prompt: str | None = None  # that question in the user's language, if the server has worded it
        self.logged_in = False
        self.reconnecting = False
        self.dismissed = False  # by an event, where the user had not asked to leave
        self.over = asyncio.Event()
        self._address = address
        self._screen = screen
        self._patience_s = patience_s
        self._trail = Trail()
        self._held: list[Message] | None = None  # heard while reconnecting
        self._quiet = False
        self._own_guard = False
        self._raw = False
        self._turn = asyncio.Lock()

    async def open(self, user_id: str | None) -> None:
        try:
            self._link = await Link.open(self._address, self._hear)
        except Dropped as error:
            raise ClientError(tr("cannot connect to {address}: {why}", address=self._address, why=error)) from None
        self._quiet = user_id is not None
        self._hear(self._link.last_reply)
        self._quiet = False
        if user_id is not None:
            reply = await self.say(user_id, self.question)
            if reply and reply["type"] == "error":
                raise ClientError(tr("cannot log in: {why}", why=reply["error"]["message"]))
            if reply and (reply.get("bye") or self.question == _FIRST_QUESTION):
                raise ClientError(tr('cannot log in: "{id}" is a command, so choose another id', id=user_id))

    def close(self) -> None:
        self.over.set()
        if hasattr(self, "_link"):
            self._link.close()

    async def say(self, line: str, question: str | None) -> Message | None:
        """Send one line, typed as the answer to `question` or else as a command.

        Its reply reaches the screen, and is returned unless it was lost with the connection.
        """
        line = re.sub(r"[\r\n]", " ", line)
        words = line.lower().split()
        is_command = self.logged_in and question is None
        if words in (["format", "json"], ["format", "text"]) and (is_command or self._trail.user_id is None):
            self._raw = words[1] == "json"  # the link stays in JSON, so this changes only what is shown
            if not is_command:
                return None
            line = "format json"
        command = " ".join(words) if is_command else ""
        leaving = command in WORDS_TO_LEAVE
        if leaving and self._link.closed.is_set():
            self.close()
        needs_guard = command and not (_TAKES_NO_GUARD.match(command) or _HAS_GUARD.search(line))
        # Taken before any wait, since the user has not seen what arrives meanwhile.
        guard = f" {self.front.guard}" if needs_guard else ""
        if self.over.is_set():
            return None
        async with self._turn:
            if self._link.closed.is_set():
                await self._reconnect(None)
            if self.question != question:
                self._screen.note(tr("That question has lapsed, so your answer was not sent."))
                return None
            return await self._deliver(line, guard, leaving=leaving, once=bool(_NEVER_SENT_AGAIN.match(command)))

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
        while not self.over.is_set():
            await self._link.closed.wait()
            async with self._turn:
                if self._link.closed.is_set():
                    await self._reconnect(None)

    async def _deliver(self, line: str, guard: str, *, leaving: bool, once: bool) -> Message | None:
        question, sent_before = self.question, False
        self._own_guard = bool(guard)
        self._trail.new_password = line if question == "new password" else None
        while True:
            try:
                reply = await self._link.ask(line + guard)
                break
            except Dropped:
                if leaving:
                    self.close()
                password = self._trail.password
                if await self._reconnect(line) and not once:
                    sent_before = True
                    continue
                if self._trail.password != password:
                    self._screen.note(tr("Your password is set."))
                elif not self.over.is_set():
                    self._screen.note(tr("Your last line may have arrived, so it was not sent again."))
                return None
        self._trail.new_password = None
        if guard and error_code(reply) == "stale":
            if not sent_before:
                raise Overtaken
            self._screen.note(tr("The game has moved on, so your last line was not played again."))
            return None
        self._keep_trail(line, question, reply)
        return reply

    def _keep_trail(self, line: str, question: str | None, reply: Message) -> None:
        trail = self._trail
        if reply["type"] == "error":
            return
        if reply.get("question") == _FIRST_QUESTION:  # as after `help` there
            if line.lower().split()[:1] == ["language"] and len(line.split()) > 1:
                trail.language = line
            return
        if not self.logged_in:
            if trail.user_id is None:
                trail.user_id = line
            else:
                trail.password = line
            if reply["type"] == "ok":
                self.logged_in, trail.language = True, None  # the id keeps it from here on
        elif reply["type"] == "question":
            trail.dialogue = [*trail.dialogue, line] if question else [line]
        else:
            trail.dialogue = []
            if reply.get("password_set"):
                trail.password = line
            elif question is None and line.lower().split()[:1] == ["style"]:
                trail.style = line

    def _hear(self, message: Message) -> None:
        is_event = message["type"] == "event"
        if code := message.get("language"):
            speak(code)
        if not is_event and self._held is None:
            self._take_question(message)
        self.front.hear(message)
        if self._held is not None and not message.get("bye"):
            self._held.append(message)
        elif is_event or not (self._quiet or (self._own_guard and error_code(message) == "stale")):
            self._show(message)
        if message.get("bye"):
            self.dismissed = is_event
            self.over.set()

    def _take_question(self, reply: Message) -> None:
        if reply.get("question") != self.question:  # a refusal does not word it again
            self.prompt = reply.get("prompt")
        self.question, self.secret = reply.get("question"), reply.get("secret", False)

    def _show(self, message: Message) -> None:
        self._screen.show({"type": "raw", "lines": [json.dumps(message, ensure_ascii=False)]} if self._raw else message)

    async def _reconnect(self, unanswered: str | None) -> bool:
        """Returns whether the unanswered line can be sent again."""
        if self.over.is_set():
            return False
        self._screen.note(tr("The connection was lost. Reconnecting..."))
        was = copy.copy(self.front)
        self.front.stop_clocks()
        held: list[Message] = []
        self._held, self.reconnecting = held, True
        try:
            rejoined = await self._try_until_rejoined(was, unanswered)
        finally:
            self._held, self.reconnecting = None, False
        if rejoined is None:
            return False
        self._take_question(self._link.last_reply)
        if self.logged_in and self.question == "password":
            raise ClientError(tr("cannot log in again: the id has been given a password"))
        if not rejoined.same_place:
            self._trail.dialogue = []
        self._screen.note(tr("Connected again."))
        # Where nothing has changed, the reply that is still to come says it all.
        news = rejoined.news if unanswered is None or self.front.guard != was.guard else []
        for message in held:
            if message["type"] == "event" or message in news:
                self._show(message)
        return rejoined.same_place

    async def _try_until_rejoined(self, was: Front, unanswered: str | None) -> Rejoined | None:
        gives_up, delay_s = time.monotonic() + self._patience_s, _FIRST_RETRY_S
        while not self.over.is_set():
            try:
                self._link = await Link.open(self._address, self._hear)
                return await rejoin(self._link, self._trail, was, unanswered)
            except Dropped:
                self._link.close()
                if time.monotonic() > gives_up:
                    raise ClientError(tr("lost the connection to {address}", address=self._address)) from None
            await asyncio.sleep(delay_s)
            delay_s = min(2 * delay_s, _SLOWEST_RETRY_S)
        return None


async def converse(conversation: Conversation, *jobs: Coroutine[Any, Any, object]) -> None:
    """Run the jobs until one of them ends, or the conversation does."""
    tasks = [*map(asyncio.create_task, (*jobs, conversation.stay_connected(), conversation.over.wait()))]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
