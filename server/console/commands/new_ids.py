"""`new-ids`."""

from collections.abc import Sequence

from server.console.arguments import misuse
from server.console.commands.command import Command
from server.console.commands.members import MEMBERS
from server.console.messages import Reply
from server.console.session import ExpectedStep, LineSession
from server.games.interface import Manual
from server.games.views import Text
from server.play.app import App
from server.play.people.new_ids import NewIdsSetting
from server.store.settings import NewIds

_NEW_IDS = Manual(
    "new-ids [open|closed]",
    "show or choose whether anyone may make an id",
    "The first class list closes the server, unless you have chosen. Ids that exist\ngo on.",
)
_STATES = {
    NewIds.OPEN: "The server is open: anyone who reaches it can make an id, and watch and challenge.",
    NewIds.CLOSED: "The server is closed to new ids. A class list, or `adjourn user add`, makes more.",
}
_OVERRULED = "The setting is open, but this server runs with --members-only, so it takes no new id."


class NewIdsCommand:
    def __init__(self, setting: NewIdsSetting, *, members_only: bool) -> None:
        self._setting = setting
        self._members_only = members_only
        self.table = [Command(MEMBERS, _NEW_IDS, self._run)]

    async def _run(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        match arguments.lower():
            case "":
                state = await self._setting.read()
            case NewIds.OPEN | NewIds.CLOSED as chosen:
                await self._setting.choose(session.actor, state := NewIds(chosen))
            case _:
                raise misuse(_NEW_IDS.usage)
        line = _OVERRULED if self._members_only and state is NewIds.OPEN else _STATES[state]
        return Reply([Text(line, new_ids=state.value, members_only=self._members_only)])


def table(app: App) -> Sequence[Command]:
    return NewIdsCommand(app.new_ids, members_only=app.accounts.members_only).table
