"""`start`: from its words, and any questions that the game asks, to a stored game in front."""

from collections.abc import Callable, Mapping
from functools import partial

from server.console import views
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.refusals import game_running
from server.console.session import ExpectedStep, OpenQuestion, Session
from server.console.topics import BASICS
from server.games.interface import Game, Manual, Question, Setup
from server.play.computer import Computer
from server.play.starter import Starter
from server.play.teaching.packs import Packs


class StartingCommands:
    def __init__(self, kinds: Mapping[str, type[Game]], packs: Packs, starter: Starter, computer: Computer) -> None:
        self._kinds = kinds
        self._packs = packs
        self._starter = starter
        self._computer = computer
        self.table = [
            Command(BASICS, Manual("start [GAME]", "begin a game; with nothing after it, chess"), self._start)
        ]

    async def _start(self, session: Session, arguments: str, expected: ExpectedStep | None) -> Reply:
        if await session.front_is_running(expected) and session.front and not session.watching:
            raise game_running(session.front.game.number, session.front.game.between_two)
        word, _, rest = arguments.partition(" ")
        if word.lower() in self._kinds:
            rules, arguments = self._kinds[word.lower()], rest.strip()
        else:
            rules = next(iter(self._kinds.values()))
        return await self.begin(session, rules, arguments)

    async def begin(self, session: Session, rules: type[Game], arguments: str) -> Reply:
        """Whatever is in front is set aside."""
        supplies = await self._packs.supplies(session.actor, rules.kind, arguments)
        return await self._go_on(rules, lambda text: rules.prepare(text, supplies), session, arguments)

    async def _go_on(
        self, rules: type[Game], read: Callable[[str], Setup | Question], session: Session, text: str
    ) -> Reply:
        setup = await session.actor.worker.run(read, text)
        if isinstance(setup, Question):
            return session.ask(OpenQuestion(setup.text, partial(self._go_on, rules, setup.take_answer)))
        game = await (self._computer if setup.opponent else self._starter).start(session.actor, rules, setup)
        return Reply([views.begins(game), *await session.bring_to_front(game)])
