"""The controller: it reads a line as a command, and has exactly one reply written for it."""

import re
from collections.abc import Awaitable, Collection
from copy import copy

from server.console import views
from server.console.commands.table import Table
from server.console.messages import Reply
from server.console.session import ExpectedStep, LineSession
from server.games.interface import Game, GameCommand, Manual
from server.games.refusal import Code, Refusal, shortened
from server.games.text import printable
from server.games.views import Text
from server.play.events import Stepped
from server.play.people.limits import AdmissionControl
from server.play.reasons import Reason
from server.protocol.answering import Answerer
from server.protocol.fronts import Fronts
from server.protocol.playing import Play
from server.protocol.records import NoteActivity
from server.words import joined, tr

_GUARD = re.compile(r"(?:([0-9]{1,18}):)?([0-9]{1,18})")
_ARROW_KEY = re.compile(r"\x1b[\[O]([A-D])")
# The guard of a line that came while a new game was on its way to the front. It fits no game, so a move is `stale`.
_OVERTAKEN = ExpectedStep(0, 0)
# These take no guard: an ` @3` at the end of one belongs to its text.
_ENDING_IN_FREE_TEXT = ("say ", "announce ", "report ", "name ", "comment ", "chapter name ")


class Controller(Answerer[LineSession, Reply | Stepped]):
    def __init__(
        self, table: Table, kinds: Collection[type[Game]], admission: AdmissionControl, fronts: Fronts
    ) -> None:
        super().__init__(admission, fronts)
        self._table, self._commands = table, table.commands
        self._kinds = kinds

    def _refused(self, session: LineSession, refusal: Refusal) -> Reply:
        reply = session.ask(session.question) if session.question else Reply()
        reply.refusal, typed, session.last_line = refusal, session.last_line, ""
        if pointer := session.language_pointer(typed.lstrip().partition(" ")[0]):
            reply.refusal = copy(refusal)
            reply.refusal.advice = joined(" ", filter(None, [refusal.advice, pointer]))
        return reply

    def _send(self, session: LineSession, reply: Reply | Stepped) -> None:
        if isinstance(reply, Stepped):
            reply = Reply(views.step(reply, reply.side), reply.game if session.front else None, reply.bye)
        elif reply.front is None:
            reply.front = session.front_ref
        session.connection.send_reply(reply)

    def _serve(self, session: LineSession, message: str, is_overtaken: bool) -> Awaitable[Reply | Stepped]:
        """No coroutine itself: a move waits twice, and each time resumes every coroutine above it."""
        line, session.guard = _typed(session, message), _OVERTAKEN if is_overtaken else None
        session.last_line = line
        if session.question:
            return _with_its_front(session, self._answer_question(session, line))
        if " @" in line and not line.lower().startswith(_ENDING_IN_FREE_TEXT):
            line, guard = _split_guard(line)
            session.guard = guard or session.guard
        if session.front:
            game = session.front.game
            word, _, arguments = line.partition(" ")
            if command := game.rules.commands.get(word := word.lower()):
                return _play(session, command, word, _checked(command.manual, arguments))
            if not game.result and (command := game.rules.shorthand(line)):
                return _play(session, command, "", line)
        return _with_its_front(session, self._run_general_command(session, line))

    async def _answer_question(self, session: LineSession, line: str) -> Reply:
        question = session.question
        assert question is not None
        if question.secret:
            session.last_line = ""
        if session.login and not line:
            session.question = None
            return Reply([Text(tr("Cancelled."))])
        words = line.lower().split()
        if not session.login and not question.secret and words in (["format", "json"], ["format", "text"]):
            # No id holds a space, and a program wants the login's reply as JSON too.
            await self._commands["format"].run(session, words[1])
            return Reply([Text(language=session.language.code)], question=question.text)
        reply = await question.take_answer(session, line)
        if session.question is question:
            session.question = None
        return reply

    async def _run_general_command(self, session: LineSession, line: str) -> Reply | Stepped:
        if not line:
            return Reply()
        word, _, arguments = line.partition(" ")
        word = word.lower()
        if command := self._commands.get(word):
            if command.is_restricted and not session.actor.seems_staff:  # sooner than a complaint about arguments
                raise Reason.ORGANISERS_ONLY.refusal()
            await session.call(NoteActivity())
            return await command.run(session, _checked(command.manual, arguments))
        front = session.game
        if front and front.result and (shorthand := front.rules.shorthand(line)):
            return await _play(session, shorthand, "", line)  # which says that it is over
        for game in self._kinds:
            if meant := game.commands.get(word) or (front is None and game.shorthand(line)):
                if meant.changes:
                    await session.check_guard()
                session.require_front()
                raise Reason.NOT_OF_THIS_GAME.refusal(command=word)
        if front and not front.result and front.rules.fallback:
            stepped = await _play(session, front.rules.fallback, "", line)
            if guess := self._table.guess(session, word) or session.language_pointer(word):
                remark = tr('There is no command "{word}", so that was played.', word=shortened(word))
                return Reply([*views.step(stepped, stepped.side), Text(remark, guess)], stepped.game, stepped.bye)
            return stepped
        message = tr('There is no command "{word}".', word=shortened(word))
        advice = self._table.guess(session, word) or tr("`help` says what you can do.")
        raise Refusal(Code.UNKNOWN_COMMAND, message, "unknown-command", advice=advice)


async def _with_its_front(session: LineSession, command: Awaitable[Reply | Stepped]) -> Reply | Stepped:
    """Storing a new front takes a moment, in which that game may move on from what the reply shows."""
    front, reply = session.front, await command
    if session.front is not front and isinstance(reply, Reply):
        reply.front = reply.front or session.front_ref
    return reply


def _typed(session: LineSession, line: str) -> str:
    """Telnet sends arrow keys as escape sequences. In a command they were attempts to edit it, and are dropped."""
    if "\x1b" in line and session.front and not session.question:
        rules = session.front.game.rules
        if keys := rules.arrow_keys:
            pressed = printable(_ARROW_KEY.sub(lambda arrow: keys["ABCD".index(arrow[1])], line)).strip()
            if rules.shorthand(pressed):
                return pressed
    return printable(line).strip()


def _play(session: LineSession, command: GameCommand, name: str, arguments: str) -> Awaitable[Stepped]:
    game, step = session.guarded() if command.changes else (session.require_front().game.number, None)
    return session.call(Play(game, name, arguments, step))


def _checked(manual: Manual, arguments: str) -> str:
    """A command whose usage shows no arguments refuses any, so that `end of story` ends nothing."""
    if arguments and " " not in manual.usage:
        raise Refusal(Code.BAD_ARGUMENT, tr("`{command}` takes nothing after it.", command=manual.name), "no-arguments")
    return arguments.strip()


def _split_guard(line: str) -> tuple[str, ExpectedStep | None]:
    command, _, suffix = line.rpartition(" @")
    if match := _GUARD.fullmatch(suffix):
        return command.rstrip(), ExpectedStep(int(match[1]) if match[1] else None, int(match[2]))
    return line, None
