"""What a terminal shows, in order: replies, events, a race round by round, and Sokoban's map in one place."""

import asyncio
from collections import deque

from client.front import Front
from client.link import Message
from client.paint import Line, Painter, wrapped
from client.prompt import Prompt
from client.sokoban import Scene, scene_of, window

_ROUND_S = 0.5
_LONGEST_RACE_S = 15.0
_ROWS_FOR_THE_PROMPT = 2


class TerminalScreen:
    def __init__(self, front: Front, painter: Painter, prompt: Prompt) -> None:
        self._map: list[Line] = []  # until the next replaces it, or a reply is printed below it
        self._map_of: int | None = None  # which game
        self._echo: list[Line] = []
        self._front = front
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
        if (scene := scene_of(message)) and not self.racing:
            self._redraw(scene, message)
            return
        lines = self._painter.paint(message, self._prompt.columns)
        if message.get("kind") == "race" and "rounds" in message and "user" not in message:  # not at every login
            self._play_out(lines)
        elif self._map and message["type"] == "event" and self._front.game == self._map_of and not self._front.over:
            self._prompt.print(lines)
        else:
            self.print(lines)

    @property
    def pinned(self) -> list[Line]:
        """What stands above the prompt, and can still be replaced."""
        return self._map + self._echo

    def echo(self, text: str) -> None:
        """A line that was typed. Under a map it waits for its reply, since keys leave no trace but the new map."""
        if self._map:
            self._echo += [[("", text)]]
            self._prompt.redraw()
        else:
            self.print([[("", text)]])

    def note(self, text: str) -> None:
        [piece] = self._painter.note(text)
        self.print(wrapped(piece, self._prompt.columns))

    def print(self, lines: list[Line]) -> None:
        if self.racing:
            self._waiting[-1] += lines
        else:
            pinned, self._map, self._echo = self.pinned, [], []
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

    def _redraw(self, scene: Scene, message: Message) -> None:
        def painted(*lines: str) -> list[Line]:
            return self._painter.paint({**message, "type": "ok", "lines": lines}, self._prompt.columns)

        if message["game"] != self._map_of:
            self.print([])
        heading, remarks, news = painted(scene.heading), painted(*scene.remarks), painted(*scene.news)
        room = max(1, self._prompt.rows - _ROWS_FOR_THE_PROMPT - len(heading) - len(remarks))
        rows = window(scene, room, self._prompt.columns)
        if rows != scene.rows and not scene.by_keys:
            news += [*map(self._painter.map_row, scene.rows), []]  # in full, to scroll back to
        echo, self._echo = self._echo, []
        self._map, self._map_of = [*heading, *map(self._painter.map_row, rows), *remarks], message["game"]
        self._prompt.print(echo + news if news else [])
        if message.get("result"):
            self.print([])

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
