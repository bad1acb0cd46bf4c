"""The controller: a line comes in, and exactly one reply goes out."""

import re
from collections.abc import Awaitable, Mapping

from server.console import views
from server.console.commands.runs import Runs
from server.console.commands.table import Table
from server.console.fronts import Fronts
from server.console.messages import Reply
from server.console.refusals import Failures
from server.console.session import ExpectedStep, Session
from server.games.actions import Play
from server.games.interface import Game, GameCommand, Manual
from server.games.refusal import Code, Refusal, quoted
from server.games.text import printable
from server.games.views import Text
from server.play.events import Stepped
from server.play.people.limits import COMMANDS_OF_AN_ID, AdmissionControl
from server.play.reasons import Reason

_GUARD = re.compile(r"(?:([0-9]{1,18}):)?([0-9]{1,18})")
_ARROW_KEY = re.compile(r"\x1b[\[O]([A-D])")
# The guard of a line that came while a new game was on its way to the front. It fits no game, so a move is `stale`.
_OVERTAKEN = ExpectedStep(0, 0)
# These take no guard: an ` @3` at the end of one belongs to its text.
_ENDING_IN_FREE_TEXT = ("say ", "announce ", "report ", "name ")


class Controller:
    def __init__(
        self,
        table: Table,
        kinds: Mapping[str, type[Game]],
        admission: AdmissionControl,
        fronts: Fronts,
        runs: Runs,
    ) -> None:
        self._table, self._commands = table, table.commands
        self._kinds = kinds.values()
        self._admission = admission
        self._fronts = fronts
        self._runs = runs
        self._failures = Failures()

    def answer(self, session: Session, line: str) -> Awaitable[None]:
        """A session's lines must be answered one at a time, and this must not be cancelled."""
        # Each connection has one command at a time, so an id with few connections need not queue for a turn.
        if len(session.siblings) <= COMMANDS_OF_AN_ID and session.login:
            return self._answer(session, line)
        return self._answer_in_turn(session, line)

    async def _answer_in_turn(self, session: Session, line: str) -> None:
        if session.login:
            async with self._admission.turn_of(session.actor.user.id):
                if session.connected:
                    await self._answer(session, line)
        else:
            await self._admission.pace(session.address)
            if session.connected:
                await self._answer(session, line)

    async def _answer(self, session: Session, line: str) -> None:
        meant = session.front
        while session.switching:
            await session.switching
        front, session.answering = session.front, True
        try:
            if session.bucket and not session.bucket.take():
                raise self._admission.too_fast()
            reply = await self._dispatch(session, _typed(session, line), None if front is meant else _OVERTAKEN)
            if isinstance(reply, Stepped):
                stepped, reply = reply, session.reply_to(reply)
                if stepped.is_attempt:
                    await self._runs.after_attempt(session, reply)
            if session.front is not front:
                reply.encoded = None
                await self._fronts.store(session, reply)
        except Exception as error:
            reply = self.refusal(session, error)
        self.finish(session, reply)

    def refusal(self, session: Session, error: Exception) -> Reply:
        reply = session.ask(session.question) if session.question else Reply()
        reply.refusal = self._failures.refusal_for(error)
        self._admission.refusals[reply.refusal.code] += 1
        return reply

    def finish(self, session: Session, reply: Reply) -> None:
        session.send(reply)
        session.answering = False
        if session.started:
            self._fronts.catch_up_soon(session)

    def _dispatch(self, session: Session, line: str, expected: ExpectedStep | None) -> Awaitable[Reply | Stepped]:
        """Not a coroutine itself, for speed: a move waits twice, and each time resumes every coroutine above it."""
        if session.question:
            return self._answer_question(session, line)
        if " @" in line and not line.lower().startswith(_ENDING_IN_FREE_TEXT):
            line, guard = _split_guard(line)
            expected = guard or expected
        if session.front:
            game = session.front.game
            word, _, arguments = line.partition(" ")
            if command := game.rules.commands.get(word.lower()):
                return _run(session, command, _checked(command.manual, arguments), expected)
            if not game.result and (command := game.rules.shorthand(line)):
                return _run(session, command, line, expected)
        return self._run_general_command(session, line, expected)

    async def _answer_question(self, session: Session, line: str) -> Reply:
        question = session.question
        assert question is not None
        if session.login and not line:
            session.question = None
            return Reply([Text("Cancelled.")])
        words = line.lower().split()
        if not session.login and not question.secret and words in (["format", "json"], ["format", "text"]):
            # No id holds a space, and a program wants the login's reply as JSON too.
            await self._commands["format"].run(session, words[1], None)
            return Reply(question=question.text)
        reply = await question.take_answer(session, line)
        if session.question is question:
            session.question = None
        return reply

    async def _run_general_command(self, session: Session, line: str, expected: ExpectedStep | None) -> Reply | Stepped:
        if not line:
            return Reply()
        if not session.is_on_the_clock:
            self._admission.admit_reads()
        word, _, arguments = line.partition(" ")
        word = word.lower()
        if command := self._commands.get(word):
            if command.is_restricted and not session.actor.seems_organiser:  # sooner than a complaint about arguments
                raise Reason.ORGANISERS_ONLY.refusal()
            return await command.run(session, _checked(command.manual, arguments), expected)
        front = session.front and session.front.game
        if front and front.result and (shorthand := front.rules.shorthand(line)):
            return await _run(session, shorthand, line, expected)  # which says that it is over
        for game in self._kinds:
            if meant := game.commands.get(word) or (front is None and game.shorthand(line)):
                await session.check(expected if meant.changes else None)
                session.require_front()
                raise Refusal(Code.NO_GAME, f"`{word}` does not work in the game in front; `rules` says what does")
        if front and not front.result and front.rules.fallback:
            outcome = await _run(session, front.rules.fallback, line, expected)
            if isinstance(outcome, Stepped) and (guess := self._table.guess(session, word)):
                remark = Text(f"There is no command {quoted(word)}, so that was played; {guess}")
                return Reply([*views.step(outcome, outcome.side), remark], None, outcome.bye)
            return outcome
        advice = self._table.guess(session, word) or "`help` says what you can do"
        raise Refusal(Code.UNKNOWN_COMMAND, f"there is no command {quoted(word)}; {advice}")


def _typed(session: Session, line: str) -> str:
    """Telnet sends arrow keys as escape sequences. In a command they were attempts to edit it, and are dropped."""
    if "\x1b" in line and session.front and not session.question:
        rules = session.front.game.rules
        if keys := rules.arrow_keys:
            pressed = printable(_ARROW_KEY.sub(lambda arrow: keys["ABCD".index(arrow[1])], line)).strip()
            if rules.shorthand(pressed):
                return pressed
    return printable(line).strip()


def _run(
    session: Session, command: GameCommand, arguments: str, expected: ExpectedStep | None
) -> Awaitable[Reply | Stepped]:
    """One of the game's own commands. In a game with two sides, one that only looks needs no seat."""
    if command.changes:
        return session.act(Play(command, arguments), expected)
    if session.require_front().game.match:
        return session.look(lambda game: command.run(game, arguments).views, lambda snapshot: snapshot.views)
    return session.act(Play(command, arguments), None)


def _checked(manual: Manual, arguments: str) -> str:
    """A command whose usage shows no arguments refuses any, so that `end of story` ends nothing."""
    if arguments and " " not in manual.usage:
        raise Refusal(Code.BAD_ARGUMENT, f"`{manual.name}` takes nothing after it")
    return arguments.strip()


def _split_guard(line: str) -> tuple[str, ExpectedStep | None]:
    command, _, suffix = line.rpartition(" @")
    if match := _GUARD.fullmatch(suffix):
        return command.rstrip(), ExpectedStep(int(match[1]) if match[1] else None, int(match[2]))
    return line, None
