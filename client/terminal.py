"""Playing on a terminal: what the prompt says, and what becomes of each line typed at it."""

import asyncio
import contextlib
import math
import os
import re
import sys
from collections import deque

from client.completion import CommandCompleter
from client.conversation import WORDS_TO_LEAVE, Conversation, Overtaken, converse
from client.front import Front
from client.link import Address
from client.paint import STYLES, Line, Painter
from client.prompt import Prompt, Typed, joined
from client.screen import TerminalScreen
from client.words import tr

_TICK_S = 0.1
_PASSWORD_IN_LINE = re.compile(r"(\s*passw(?:or)?d\s+)(\S.*)", re.IGNORECASE)


class Console:
    def __init__(self, address: Address) -> None:
        self._front = front = Front()
        unicode = (sys.stdout.encoding or "").lower().startswith("utf")
        self._painter = Painter(front, colour=not os.environ.get("NO_COLOR"), unicode=unicode)
        self._completer = CommandCompleter()
        self._prompt = Prompt(self, self._completer)
        self._screen = TerminalScreen(front, self._painter, self._prompt)
        self._conversation = Conversation(address, self._screen, front, patience_s=math.inf)
        self._typed: deque[Typed | None] = deque()  # None is the end of input
        self._more_typed = asyncio.Event()
        # What the prompt asks. It outlasts a question that lapses, or a half-typed password would become a command.
        self._question: str | None = None
        self._secret = False
        self._waiting = True  # for a reply, which may turn out to ask for a password
        self._knows_commands = False

    async def run(self, user_id: str | None) -> None:
        try:
            with contextlib.closing(self._conversation):
                await self._conversation.open(user_id)
                await converse(self._conversation, self._prompt.run(), self._send_lines(), self._tick())
        finally:
            self._screen.catch_up()

    def heading(self) -> Line:
        above = [*self._screen.pinned, *filter(None, [self._status()])]
        return [*joined(above), ("", "" if self._waiting else self._invitation())]

    def masked(self, text: str) -> str:
        if self._waiting:
            return " " * len(text)
        if self._secret:
            return "*" * len(text)
        match = _PASSWORD_IN_LINE.fullmatch(text)
        return match[1] + "*" * len(match[2]) if match else text

    def wants_arrows(self) -> bool:
        return self._front.kind == "sokoban" and not (self._front.over or self._question)

    def take(self, typed: Typed | None) -> None:
        conversation = self._conversation
        if self._screen.racing:
            self._screen.catch_up()
            if typed and not typed.text:
                return
        if conversation.reconnecting:
            if typed is None or (typed.text.strip().lower() in WORDS_TO_LEAVE and not self._question):
                conversation.close()
            elif typed.by_arrow:  # the player cannot see where it would lead
                return
        self._typed.append(typed)
        self._more_typed.set()

    def interrupt(self) -> None:
        conversation = self._conversation
        if self._screen.racing:
            self._screen.catch_up()
        elif self._question and conversation.logged_in and not (self._waiting or conversation.reconnecting):
            self.take(Typed(""))
        else:
            conversation.close()

    def end_input(self) -> None:
        self.take(None)

    def _invitation(self) -> str:
        if self._question:
            usual = {
                "user id": tr("user id"),
                "password": tr("password"),
                "old password": tr("old password"),
                "new password": tr("new password"),
            }
            return f"{self._conversation.prompt or usual.get(self._question, self._question)}? "
        return "SOKOBAN > " if self._front.kind == "sokoban" else f"{self._front.kind or 'adjourn'} > "

    def _status(self) -> Line:
        front, note = self._front, self._painter.note
        if self._conversation.reconnecting:
            return note(tr("Not connected. Ctrl-C leaves."))
        if self._screen.racing:
            return note(tr("Enter skips to the finish."))
        if self.wants_arrows():
            return note(tr("Arrow keys move. Ctrl-P recalls earlier lines."))
        if front.over:
            return []
        looking_back = note(tr("An earlier position: `board` shows the one to play in.")) if front.looking_back else []
        return [*self._painter.clocks(), *looking_back]

    async def _tick(self) -> None:
        shown: Line = []
        while True:
            await asyncio.sleep(_TICK_S)
            if shown != (shown := self._status()):
                self._prompt.redraw()

    async def _send_lines(self) -> None:
        conversation = self._conversation
        while True:
            if conversation.logged_in and not conversation.question and not self._knows_commands:
                await self._learn_commands()
            if self._typed and self._screen.racing:
                self._screen.catch_up()
            await self._screen.caught_up()
            self._question, self._secret, self._waiting = conversation.question, conversation.secret, False
            self._prompt.redraw()
            while not self._typed:
                self._more_typed.clear()
                await self._more_typed.wait()
            if (typed := self._typed.popleft()) is None:
                return
            await (self._press(typed.text) if typed.by_arrow else self._enter(typed.text))

    async def _learn_commands(self) -> None:
        if reply := await self._conversation.ask_quietly("help"):
            self._completer.learn(reply.get("usages", []), reply.get("topics", []))
            self._knows_commands = True

    async def _press(self, key: str) -> None:
        if not self.wants_arrows():
            return
        reply = None
        with contextlib.suppress(Overtaken):
            reply = await self._conversation.say(key, None)
        if reply is None or "cleared" in reply:  # keys pressed ahead were meant for another map
            self._typed = deque(typed for typed in self._typed if not (typed and typed.by_arrow))

    async def _enter(self, line: str) -> None:
        shown, words = self.masked(line), line.lower().split()
        self._screen.echo(self._invitation() + shown)
        self._waiting = True
        if not self._question:
            if _PASSWORD_IN_LINE.fullmatch(line):
                line = "password"
                self._screen.note(tr("A password is typed only when asked for, so that one was not used."))
            self._prompt.remember(line)
            if len(words) == 2 and words[0] == "style" and words[1] in STYLES:
                await self._restyle(words[1])
                return
        try:
            await self._conversation.say(line, self._question)
        except Overtaken:
            self._screen.note(tr("The game changed before your line arrived, so it did nothing. Enter sends it again."))
            self._typed.clear()  # they were to follow from it
            self._prompt.offer(line)

    async def _restyle(self, style: str) -> None:
        """The client draws the boards here, so the server goes on sending plain ones."""
        self._painter.style = style
        self._screen.print([[("", f"style: {style}")]])
        if self._front.kind not in (None, "race"):
            await self._conversation.say("board", None)
