"""`code`: a login for a class that cannot type."""

from server.console.arguments import group_named, misuse, words_in
from server.console.commands.command import Command
from server.console.commands.lessons import LESSON
from server.console.commands.members import summarised
from server.console.messages import Reply
from server.console.session import LineSession
from server.console.views import said
from server.games.interface import Manual
from server.play.organising.class_codes import CODE_MINUTES
from server.protocol.class_codes import CloseClassCode, FreeName, OpenClassCode
from server.words import tr, trn

_CODE = Manual(
    "code open|close GROUP | free GROUP ID",
    tr("let a class log in by six digits and a tap on their name"),
    tr(
        "Each name can be tapped once. A new code replaces the last, and whoever is in stays in. `free` is for a name "
        "that was tapped by mistake: it ends that login, and offers the name again."
    ),
)


async def _code(session: LineSession, arguments: str) -> Reply:
    verb, *rest = words_in(arguments) or [""]
    match verb.lower(), *rest:
        case "open", group:
            opened = await session.call(OpenClassCode(group_named(group) or group))
            advice = trn(
                "For {minutes} minute, {group} can log in with it on the page `/join`.",
                "For {minutes} minutes, {group} can log in with it on the page `/join`.",
                minutes=CODE_MINUTES,
                group=opened.group,
            )
            return Reply([said(opened, f"code: {opened.code}", advice)])
        case "close", group:
            return summarised(await session.call(CloseClassCode(group_named(group) or group)))
        case "free", group, name:
            return summarised(await session.call(FreeName(group_named(group) or group, name)))
    raise misuse(_CODE.usage)


TABLE = (Command(LESSON, _CODE, _code),)
