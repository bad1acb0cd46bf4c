"""The commands for children who have left."""

from collections.abc import Iterable

from server.console.arguments import misuse, read_named, words_in
from server.console.commands.command import Command
from server.console.commands.members import MEMBERS, summarised
from server.console.messages import Reply
from server.console.notifications import lines_of
from server.console.session import LineSession
from server.games.interface import Manual
from server.games.views import Worded
from server.play import events
from server.protocol.leavers import ForgetPeople, ListRemoved, RemovedIds
from server.words import Words, tr

_EARLIER = "removed:"
_FORGET = Manual(
    "forget PEOPLE",
    tr("remove them, and take their names out of everything"),
    tr(
        "What others earned against them stands, under a label. This cannot be undone. An organiser can also name "
        "an id that was removed before, as `removed:ID` if someone else has it now."
    ),
)
_REMOVED = Manual("removed", tr("list the removed ids that are not yet forgotten"))


async def _forget(session: LineSession, arguments: str) -> Reply:
    if not (words := words_in(arguments)):
        raise misuse(_FORGET.usage)
    earlier = [word for word in words if word.lower().startswith(_EARLIER)]
    named = read_named(word for word in words if word not in earlier)
    removed = [each for word in earlier for each in word[len(_EARLIER) :].split(",")]
    return summarised(await session.call(ForgetPeople(named, removed, or_removed=True)))


async def _removed(session: LineSession, arguments: str) -> Reply:
    if arguments:
        raise misuse(_REMOVED.usage)
    return Reply([Worded(await session.call(ListRemoved()), _removed_lines)])


def _removed_lines(listed: RemovedIds) -> Iterable[Words]:
    if listed.ids:
        yield tr("Removed, and still named; `forget removed:ID` forgets one:")
    else:
        yield tr("Nobody who was removed is still named.")
    yield from (f"  {each}" for each in listed.ids)


@lines_of.register
def _renamed(event: events.Renamed) -> Iterable[Words]:
    yield tr(
        "The players of game {game} are now called {names}.", game=event.game.number, names=" - ".join(event.players)
    )


TABLE = [Command(MEMBERS, _FORGET, _forget), Command(MEMBERS, _REMOVED, _removed)]
