"""A teacher at the teacher's board, and the class that follows it and answers."""

import asyncio
import json
import re
from collections.abc import Sequence

import chess

from bench.crash.bot import Bot, Ports, Table, Way
from bench.crash.errands import Deleter
from bench.crash.ledger import Attempt, Breach, Glimpse, Ledger, Message
from bench.crash.link import PASSING_CODES, RETRY_S, code_of, logged_in
from bench.crash.players import any_move
from harness import programs
from harness.programs import ORGANISER, TEACHER

_LONGEST_LESSON = 50  # steps
_NOTE = re.compile(r"note\d+")  # every comment is one such word, and no two are alike
_PLACEMENT = re.compile(r"(?:[1-8a-zA-Z]{1,8}/){7}[1-8a-zA-Z]{1,8}")
_TEACHERS_FIELD = re.compile(r'"(next|ids)":')


def appoint_teacher(db: str, ledger: Ledger) -> None:
    ledger.give_password(TEACHER, programs.appoint_teacher(db))


class Demonstrator(Deleter):
    """They leave a question only once every pupil has heard it, so a show that a fault has lost is stuck play."""

    def __init__(self, table: Table, pupils: Sequence["Follower"]) -> None:
        super().__init__(table, None)
        self.user = TEACHER
        self._pupils = pupils
        self._has_a_class = False
        self._shown: int | None = None
        self._kept: int | None = None  # the last board that was ended and not deleted
        self._line = ""  # that was last sent for an edit
        self._closes = False  # that edit is a `reveal` of an open question
        self._notes = 0

    async def visit(self, ports: Ports) -> None:
        while not self._has_a_class:
            await self.take_the_class(ports.lines)
        await super().visit(ports)

    async def take_the_class(self, port: int) -> None:
        """The organiser makes it, which is refused until every pupil has logged in once."""
        lines = f"group demo add {' '.join(each.user for each in self._pupils)}", f"group demo share {TEACHER}"
        async with logged_in(port, ORGANISER, self.table.ledger) as organiser:
            self._has_a_class = not any([code_of(await organiser.insist(line)) for line in lines])

    async def begin(self) -> None:
        if self._doomed:
            await self.delete(self._doomed)
        else:
            sources = ["", f"fen {self._any_position()}", *[f"game {self._kept}"] * bool(self._kept)]
            await self.start(f"start demo {self.chance.choice(sources)}".strip())

    async def play(self) -> None:
        view, luck = self.view, self.chance.random()
        if self._shown != view["game"]:
            await self.show()
        elif view["asking"] == "open":
            await self._take_answers(luck)
        elif view["step"] >= _LONGEST_LESSON and luck < 0.2:
            await self.delete(view["game"])
        elif view["step"] >= _LONGEST_LESSON:
            self._kept = view["game"]
            await self.edit("end")
        elif luck < 0.02:
            self._shown = None
            await self.link.insist("unshow")
        elif luck < 0.2:
            await self.edit("reveal" if view["asking"] == "closed" and luck < 0.1 else "ask")
        elif luck < 0.45:
            await self._mark()
        else:
            await self._go_on()

    async def show(self) -> None:
        game = self.view["game"]
        self._shown = None if code_of(await self.link.insist("show group:demo")) else game

    async def edit(self, word: str, line: str = "") -> None:
        """`word` is what `DemoReplay` calls the step that the line must store."""
        self._line, self._closes = line or word, word == "reveal" and self.view["asking"] == "open"
        await self.change(word)

    async def send_the_change(self, word: str, game: int, step: int) -> None:
        """Each edit differs from what the board had, so one that is acknowledged has a row, if only from a resend."""
        ledger = self.table.ledger
        attempt, *closing = [Attempt(each, step) for each in (word, *["close"] * self._closes)]
        ledger.about(game).attempts.extend([attempt, *closing])
        guard = "" if word.startswith("comment ") else f" @{game}:{step}"  # which takes none
        code = code_of(reply := await self.send(attempt, self._line + guard))
        ledger.touched.add(game)
        ledger.unstored_steps += code == "storage"
        if code not in PASSING_CODES:
            self._in_doubt = None
        attempt.counted = code is None and reply["step"] > step
        for each in (attempt, *closing):
            each.outcome, each.stored = attempt.outcome, code is None

    async def _take_answers(self, luck: float) -> None:
        """The question ends while pupils are still answering."""
        asked = self.view["game"], self.view["step"]
        if luck < 0.6 or any((each.view.get("game"), each.view.get("step")) != asked for each in self._pupils):
            await self.link.wait_for_news(0.01)
        elif luck < 0.7:
            await self._mark()
        else:
            await (self.edit("reveal") if luck < 0.9 else self._go_on())

    async def _go_on(self) -> None:
        view, luck = self.view, self.chance.random()
        if luck < 0.2 and view["ply"]:
            ply = self.chance.randrange(view["ply"])
            await self.edit(f"goto {ply}", "goto back" if ply == view["ply"] - 1 else "")
        elif luck < 0.4 and view["next"]:
            await self.edit(f"goto {view['ply'] + 1}", "goto next")
        elif luck > 0.96 or chess.Board(view["fen"]).is_game_over():
            await self.edit(f"setup {self._any_position()}")
        elif luck > 0.92:
            await self.edit("cut", "line cut")
        else:
            await self.edit("a1h7" if luck > 0.89 else any_move(view["fen"], self.chance))  # no piece moves so

    async def _mark(self) -> None:
        chance, luck = self.chance, self.chance.random()
        if luck < 0.1 and self.view["arrows"]:
            await self.edit("arrow clear")
        elif luck < 0.4:
            if (arrow := "".join(chance.sample(chess.SQUARE_NAMES, 2))) not in self.view["arrows"]:
                await self.edit(f"arrow {arrow}")
        elif luck < 0.7:
            self._notes += 1
            await self.edit(f"comment note{self._notes}")
        elif luck < 0.9:
            await self.edit(chance.choice(["turn white", "turn black", "comments on", "comments off"]))
        else:
            await self.edit("main", "line main")

    def _any_position(self) -> str:
        board = chess.Board()
        for _ in range(3):  # too few for a mate
            board.push_uci(any_move(board.fen(), self.chance))
        return board.fen()


class Follower(Bot):
    """It never asks for the board to be brought. It answers, changes its mind, and looks at the line so far."""

    def __init__(self, table: Table, role: str, way: Way = Way.LINES) -> None:
        super().__init__(table, f"{table.name}-{role}", way)

    async def begin(self) -> None:
        await self.wait()

    async def open(self, game: int) -> None:
        await self.wait()

    async def play(self) -> None:
        view, luck = self.view, self.chance.random()
        if luck < 0.2:
            await self.link.ask(self.chance.choice(["history", "pgn", "answers"]))
        elif view["asking"] != "open" and luck < 0.95:
            await self.wait()
        elif luck < 0.25:
            await self.change("a1h7")
        else:
            # Among few, so that pupils agree.
            moves = sorted(move.uci() for move in chess.Board(view["fen"]).legal_moves)[:4] or ["a1h7"]
            await self.change(self.chance.choice(moves), behind=luck < 0.3)

    async def send_the_change(self, word: str, game: int, step: int) -> None:
        attempt, ledger = Attempt(word, step), self.table.ledger
        is_stale = game == self.view["game"] and step < self.view["step"]
        ledger.about(game).answers.setdefault(self.user, []).append(attempt)
        # An answer is no progress of the table's, or one pupil's would hide that the teacher waits for another.
        attempt.stored = attempt.settle(code := code_of(await self.link.ask(f"{word} @{game}:{step}")))
        ledger.touched.add(game)
        if code in PASSING_CODES:
            await asyncio.sleep(RETRY_S)
        else:
            self._in_doubt = None
        if attempt.stored and is_stale:
            ledger.report(Breach.UNASKED, f"game {game}: {self.user}'s stale answer `{word} @{step}` was taken")

    def see(self, message: Message) -> None:
        if "game" in message:
            self.table.ledger.about(message["game"]).glimpses.append(_glimpse(self.user, message))
        super().see(message)


def _glimpse(user: str, message: Message) -> Glimpse:
    """It searches the whole message, with its lines, and not only the fields that should be there."""
    text = json.dumps(message)
    found = {*_PLACEMENT.findall(text), *_NOTE.findall(text), *_TEACHERS_FIELD.findall(text)}
    line = message.get("san")
    if "pgn" in message:  # a variation or a comment stays among these words
        line = [word for word in message["pgn"].partition("\n\n")[2].split()[:-1] if not word.endswith(".")]
    return Glimpse(user, message["step"], found, line)
