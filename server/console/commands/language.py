"""`language`."""

from collections.abc import Iterable

from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import LineSession
from server.console.topics import SETTINGS
from server.games.interface import Manual
from server.games.views import Worded
from server.protocol.languages import LanguageList, ListLanguages, SetLanguage
from server.words import Words, joined, tr

_LANGUAGE = Manual(
    "language [CODE]",
    tr("list the languages, or choose yours"),
    joined(
        " ",
        [
            tr("It is kept with your id, and holds in the browser too. Commands and moves are typed the same in all."),
            tr("`language none` takes your choice back."),
        ],
    ),
)


async def _language(session: LineSession, code: str) -> Reply:
    listed = await session.call(SetLanguage(None if code.lower() == "none" else code) if code else ListLanguages())
    return Reply([Worded(listed, _chosen_lines if code else _listed_lines)])


def _chosen_lines(listed: LanguageList) -> Iterable[Words]:
    yield f"language: {listed.language}"
    yield tr("From now on you read Adjourn in this language. Commands and moves are typed as before.")


def _listed_lines(listed: LanguageList) -> Iterable[Words]:
    yield f"language: {listed.language}"
    yield tr("To choose one, type:")
    yield from (f"  `language {each.code}`  {each.name}" for each in listed.languages)


TABLE = (Command(SETTINGS, _LANGUAGE, _language),)
