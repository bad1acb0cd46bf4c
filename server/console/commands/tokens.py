"""`token` and `tokens`."""

from collections.abc import Sequence

from server.console.arguments import misuse, read_number
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import ExpectedStep, LineSession
from server.console.times import moment
from server.console.topics import SETTINGS
from server.games.interface import Manual
from server.games.text import counted
from server.games.views import Text
from server.play.app import App
from server.play.people.tokens import Tokens
from server.store.tokens import ListedToken

OPEN_ID_WARNING = "warning: this id has no password, so anyone could log in and make a token for it"

_TOKEN = Manual(
    "token [NAME]",
    "make a token, for a program written for Lichess",
    "It is shown once, and plays as your id until it is revoked or you set a\npassword.",
)
_TOKENS = Manual("tokens [revoke NUMBER|all]", "list your tokens, or end some")


class TokenCommands:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.table = [Command(SETTINGS, _TOKEN, self._issue), Command(SETTINGS, _TOKENS, self._list)]

    async def _issue(self, session: LineSession, name: str, expected: ExpectedStep | None) -> Reply:
        value, number, is_id_open = await self._tokens.issue(session.actor, name)
        lines = [f"token: {value}", f"It is not shown again. `tokens revoke {number}` ends it."]
        return Reply([Text(*lines, *[OPEN_ID_WARNING] * is_id_open, token=value, number=number, open_id=is_id_open)])

    async def _list(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        match arguments.lower().split():
            case []:
                tokens = await self._tokens.listing(session.actor)
                heading = "Your tokens:" if tokens else "You have no token. `token` makes one."
                return Reply([Text(heading, *token_lines(tokens), tokens=[each._asdict() for each in tokens])])
            case ["revoke", which]:
                number = None if which == "all" else read_number(which, _TOKENS.usage, of="token")
                count = await self._tokens.revoke(session.actor, number)
                return Reply([Text(f"Revoked {counted(count, 'token')}.", revoked=count)])
        raise misuse(_TOKENS.usage)


def token_lines(tokens: Sequence[ListedToken]) -> list[str]:
    return [f"{each.number:4}  {moment(each.created_ms)}  {each.name}".rstrip() for each in tokens]


def table(app: App) -> Sequence[Command]:
    return TokenCommands(app.tokens).table
