"""What a terminal shows, in order: replies, events, and a race round by round."""

import asyncio
from collections import deque

from client.link import Message
from client.paint import Line, Painter
from client.prompt import Prompt

_ROUND_S = 0.5
_LONGEST_RACE_S = 15.0
_ROWS_FOR_THE_PROMPT = 3


class TerminalScreen:
    def __init__(self, painter: Painter, prompt: Prompt) -> None:
        # The reply to an arrow key stands above the prompt, where the next one replaces it.
        self.pinned: list[Line] = []
        self.pin_reply = False
        self._painter = painter
        self._prompt = prompt
        self._waiting: deque[list[Line]] = deque()  # rounds, and whatever has come since
        self._next_round: asyncio.TimerHandle | None = None
        self._round_s = _ROUND_S
        self._caught_up = asyncio.Event()
        self._caught_up.set()

    @property
    def racing(self) -> bool:
        return self._next_round is not None

    def show(self, message: Message) -> None:
        lines = self._painter.paint(message)
        if message.get("kind") == "race" and "rounds" in message and "user" not in message:  # not at every login
            self._play_out(lines)
        elif self.pin_reply and message["type"] == "ok" and "cleared" not in message and self._fits(lines):
            self.pinned = lines
            self._prompt.redraw()
        else:
            if self.pin_reply and "cleared" in message:
                self.pinned = []
            self.print(lines)

    def note(self, text: str) -> None:
        self.print([self._painter.note(text)])

    def print(self, lines: list[Line]) -> None:
        if self.racing:
            self._waiting[-1] += lines
        else:
            pinned, self.pinned = self.pinned, []
            self._prompt.print(pinned + lines)

    def catch_up(self) -> None:
        """Print at once all that is still to come."""
        if self._next_round:
            self._next_round.cancel()
            self._next_round = None
        self.print([line for lines in self._waiting for line in lines])
        self._waiting.clear()
        self._caught_up.set()

    async def caught_up(self) -> None:
        await self._caught_up.wait()

    def _fits(self, lines: list[Line]) -> bool:
        return len(lines) + _ROWS_FOR_THE_PROMPT <= self._prompt.rows

    def _play_out(self, lines: list[Line]) -> None:
        self.catch_up()
        self._waiting.append([])
        for line in lines:
            self._waiting[-1].append(line)
            if not any(text for _, text in line):  # a blank line ends a round
                self._waiting.append([])
        self._round_s = min(_ROUND_S, _LONGEST_RACE_S / len(self._waiting))
        self._caught_up.clear()
        self._print_a_round()

    def _print_a_round(self) -> None:
        if len(self._waiting) == 1:
            self.catch_up()
            return
        self._prompt.print(self._waiting.popleft())
        self._next_round = asyncio.get_running_loop().call_later(self._round_s, self._print_a_round)
