"""The controller: a line comes in, and exactly one reply goes out."""

import contextlib
import difflib
import logging
import re
import time
from collections.abc import Awaitable, Iterator

from infra.sql import StorageError
from server.games.interface import Best, Manual, ShelfCommand
from server.games.refusal import Code, Refusal, quoted
from server.games.text import printable
from server.games.views import Text
from server.play.commands.table import ALIASES, COMMANDS
from server.play.live import Guard
from server.play.replies import Reply
from server.play.session import Session

log = logging.getLogger(__name__)

_GUARD = re.compile(r"(?:([0-9]{1,18}):)?([0-9]{1,18})")
_MOST_WAITING_FOR_THE_DATABASE = 1000
_STORAGE_MESSAGE = "the database did not confirm this. Try again, and see from `board` or `games` whether it was stored"


async def answer(session: Session, line: str) -> Reply:
    """A session's lines must be answered one at a time, and this must not be cancelled."""
    gate, weight = session.hall.gate, 1 + len(line) // 1024
    gate.room_in_the_queue -= weight
    try:
        if session.allowance and not session.allowance.take():
            raise Refusal(Code.TOO_FAST, f"send at most {gate.limits.rate_limit} commands a second")
        if gate.room_in_the_queue < 0:
            raise gate.busy("too many commands are waiting")
        reply = await _dispatch(session, printable(line).strip())
    except Refusal as refusal:
        return refuse(session, refusal.with_traceback(None))
    except StorageError as error:
        _outages.report(error)
        return refuse(session, Refusal(Code.STORAGE, _STORAGE_MESSAGE))
    except Exception:
        log.exception("a command failed")
        # `storage`, since that is the one code that leaves the outcome open.
        return refuse(session, Refusal(Code.STORAGE, "the server failed on this command; `board` shows what is stored"))
    finally:
        gate.room_in_the_queue += weight
        if session.untold:
            session.tell_the_untold()
    if session.front:
        reply.front = session.front.place
    return reply


def refuse(session: Session, refusal: Refusal) -> Reply:
    session.hall.gate.refusals[refusal.code] += 1
    reply = session.ask(session.question) if session.question else Reply()
    reply.refusal, reply.front = refusal, session.place
    return reply


@contextlib.contextmanager
def refusing_outages() -> Iterator[None]:
    """For what an adapter does outside `answer`."""
    try:
        yield
    except StorageError as error:
        log.debug("the database failed: %s", printable(str(error)))
        raise Refusal(Code.STORAGE, "the database does not answer; try again in a moment") from None


async def _answer_question(session: Session, line: str) -> Reply:
    question = session.question
    assert question is not None
    if session.logged_in and not line:
        session.question = None
        return Reply([Text("Cancelled.")])
    words = line.lower().split()
    if not session.logged_in and not question.secret and words in (["format", "json"], ["format", "text"]):
        # No id holds a space, and a program wants the login's reply as JSON too.
        await COMMANDS["format"].run(session, words[1], None)
        return Reply(question=question.text)
    reply = await question.take_answer(session, line)
    if session.question is question:
        session.question = None
    return reply


def _dispatch(session: Session, line: str) -> Awaitable[Reply]:
    """Not a coroutine itself: a move is resumed twice, each time through every frame above it."""
    if session.question:
        return _answer_question(session, line)
    guard = None
    if " @" in line and line[:4].lower() != "say ":
        line, guard = _split_guard(line)
    if live := session.front:
        word, _, arguments = line.partition(" ")
        if command := live.rules.commands.get(word.lower()):
            return live.run(session, command, _checked(command.manual, arguments), guard)
        if not live.over and (command := live.rules.shorthand(line)):
            return live.run(session, command, line, guard)
    return _run_general_command(session, line, guard)


async def _run_general_command(session: Session, line: str, guard: Guard | None) -> Reply:
    if not line:
        return Reply()
    # These read the database one by one, and at the end of a long line they would time out as `storage`.
    if session.hall.store.database.pool.waiting > _MOST_WAITING_FOR_THE_DATABASE:
        raise session.hall.gate.busy("too many commands are waiting for the database")
    word, _, arguments = line.partition(" ")
    word = word.lower()
    if command := COMMANDS.get(ALIASES.get(word, word)):
        return await command.run(session, _checked(command.manual, arguments), guard)
    games = session.hall.kinds.values()
    live = session.front
    for game in games:
        for each in game.shelf_commands:
            if each.manual.name == word:
                return await _look_at_shelf(session, game.kind, each, _checked(each.manual, arguments))
    if live and live.over and (shorthand := live.rules.shorthand(line)):
        return await live.run(session, shorthand, line, guard)  # which says that it is over
    for game in games:
        if meant := game.commands.get(word) or (live is None and game.shorthand(line)):
            await session.check(guard if meant.changes else None)
            session.require_front()
            raise Refusal(Code.NO_GAME, f"`{word}` needs a game of {game.kind} in front")
    if live and not live.over and live.rules.fallback:
        return await live.run(session, live.rules.fallback, line, guard)
    names = [*COMMANDS, *(name for game in games for name in game.commands)]
    close = difflib.get_close_matches(word[:20], names, n=1, cutoff=0.7)
    advice = f"did you mean `{close[0]}`?" if close else "`help` lists them"
    raise Refusal(Code.UNKNOWN_COMMAND, f"there is no command {quoted(word)}; {advice}")


async def _look_at_shelf(session: Session, kind: str, command: ShelfCommand, arguments: str) -> Reply:
    stored = await session.hall.store.bests.of(session.user.id, kind)
    bests = [Best(best.task, best.measure, best.title, best.score) for best in stored]
    return Reply(await session.worker.run(command.run, session.hall.shelves.get(kind, {}), bests, arguments))


def _checked(manual: Manual, arguments: str) -> str:
    """So that `end of story` ends nothing."""
    if arguments and " " not in manual.usage:
        raise Refusal(Code.BAD_ARGUMENT, f"`{manual.name}` takes nothing after it")
    return arguments.strip()


def _split_guard(line: str) -> tuple[str, Guard | None]:
    command, _, suffix = line.rpartition(" @")
    if match := _GUARD.fullmatch(suffix):
        return command.rstrip(), Guard(int(match[1]) if match[1] else None, int(match[2]))
    return line, None


class _OutageLog:
    """An outage fails every player's command alike, so the log gets a line a second."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def report(self, error: StorageError) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + 1
            log.error("the database failed: %s", printable(str(error)))


_outages = _OutageLog()
