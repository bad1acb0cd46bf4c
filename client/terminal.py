"""Playing on a terminal: a prompt with editing, history and completion, and events printed above it."""

import asyncio
import contextlib
import math
import os
import sys

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.shortcuts import CompleteStyle

from client.completion import CommandCompleter
from client.conversation import Conversation
from client.link import ClientError, Message
from client.paint import Line, Painter


class TerminalScreen:
    """Prints in order, and lifts the prompt out of the way while it does."""

    def __init__(self) -> None:
        unicode_ok = (sys.stdout.encoding or "").lower().startswith("utf")
        self._painter = Painter(colour=not os.environ.get("NO_COLOR"), figures=unicode_ok)
        self._pending: asyncio.Queue[list[Line]] = asyncio.Queue()

    def show(self, message: Message) -> None:
        self._pending.put_nowait(self._painter.paint(message))

    def note(self, text: str) -> None:
        self._pending.put_nowait([self._painter.note(text)])

    async def caught_up(self) -> None:
        await self._pending.join()

    async def print_forever(self) -> None:
        while True:
            await _print(await self._pending.get())
            self._pending.task_done()


async def _print(lines: list[Line]) -> None:
    if lines:
        text = FormattedText([piece for line in lines for piece in (*line, ("", "\n"))])
        await run_in_terminal(lambda: print_formatted_text(text, end="", file=sys.stdout))


class _Console:
    def __init__(self, conversation: Conversation, screen: TerminalScreen) -> None:
        self._conversation = conversation
        self._screen = screen
        self._completer = CommandCompleter()
        self._commands: PromptSession[str] = PromptSession(
            self._prompt,
            completer=self._completer,
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
        )
        self._knows_commands = False

    async def run(self) -> None:
        conversation = self._conversation
        while not conversation.over:
            if conversation.logged_in and not conversation.question and not self._knows_commands:
                await self._learn_commands()
            await self._screen.caught_up()
            try:
                line = await self._read_line()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            await conversation.say(line)

    async def _read_line(self) -> str:
        if self._conversation.question:  # a session of its own, so that answers stay out of the history
            return await PromptSession[str](self._prompt).prompt_async()
        return await self._commands.prompt_async()

    async def _learn_commands(self) -> None:
        if reply := await self._conversation.ask_quietly("help"):
            self._completer.learn(reply.get("usages", []))
            self._knows_commands = True

    def _prompt(self) -> str:
        if question := self._conversation.question:
            return f"{question}? "
        return f"{self._conversation.kind or 'adjourn'} > "


async def play(host: str, port: int, user_id: str | None) -> None:
    screen = TerminalScreen()
    conversation = Conversation(host, port, screen, patience_s=math.inf)
    await conversation.open(user_id)
    try:
        with contextlib.closing(conversation):
            async with asyncio.TaskGroup() as tasks:
                helpers = [tasks.create_task(screen.print_forever()), tasks.create_task(conversation.stay_connected())]
                await _Console(conversation, screen).run()
                await screen.caught_up()
                for helper in helpers:
                    helper.cancel()
    except* ClientError as errors:
        raise errors.exceptions[0] from None
