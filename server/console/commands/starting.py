"""`start`, and any questions that the game asks first."""

from collections.abc import Container, Sequence
from functools import partial

from msgspec.structs import replace

from server.console import views
from server.console.commands import demos
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import LineSession, OpenQuestion
from server.console.topics import BASICS
from server.games.interface import Manual
from server.games.views import Text
from server.protocol.starting import Asked, Start
from server.words import ENGLISH, reading_in, tr


def table(kinds: Container[str]) -> Sequence[Command]:
    manual = Manual("start [GAME]", tr("begin a game; with nothing after it, chess"))
    return [Command(BASICS, manual, partial(_start, kinds))]


async def _start(kinds: Container[str], session: LineSession, text: str) -> Reply:
    await session.check_guard()
    word, _, rest = text.partition(" ")
    if word.lower() == "demo" and "demo" in kinds:
        return await demos.start(session, rest.strip())
    return await _send(session, Start(word.lower(), rest.strip()) if word.lower() in kinds else Start("", text))


async def _send(session: LineSession, start: Start) -> Reply:
    outcome = await session.call(start)
    if not isinstance(outcome, Asked):
        return views.brought(outcome)
    with reading_in(ENGLISH):
        english = str(outcome.question)
    with reading_in(session.language):
        own = str(outcome.question)
    question = OpenQuestion(english, lambda _, text: _send(session, replace(start, answers=(*start.answers, text))))
    # Programs read the last line, so a person gets the question above it.
    return session.ask(question) if own == english else session.ask(question, Text(own, prompt=own))
