"""`password`, `token` and `tokens`."""

from collections.abc import Iterable
from functools import partial

from server.console.arguments import misuse, read_number
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import LineSession, OpenQuestion
from server.console.topics import SETTINGS
from server.console.views import said, warning
from server.games.customs import moment
from server.games.interface import Manual
from server.games.views import Text, Worded
from server.protocol.account import (
    CheckPassword,
    ListTokens,
    MakeToken,
    OwnTokens,
    ReadAccount,
    RevokeTokens,
    SetPassword,
    Token,
)
from server.store.tokens import ListedToken
from server.words import Words, tr, trn

OPEN_ID_WARNING = warning(tr("This id has no password, so anyone could log in and make a token for it."))

_TOKEN = Manual(
    "token [NAME]",
    tr("make a token, for a program written for Lichess"),
    tr("It is shown once, and plays as your id until it is revoked or you set a password."),
)
_TOKENS = Manual("tokens [revoke NUMBER|all]", tr("list your tokens, or end some"))


async def _password(session: LineSession, _: str) -> Reply:
    if not (await session.call(ReadAccount())).has_password:
        return await _take_old_password(session, "")
    question = OpenQuestion("old password", _take_old_password, secret=True)
    return session.ask(question, Text(tr("First the password that you have now. A blank line cancels.")))


async def _take_old_password(session: LineSession, old: str) -> Reply:
    await session.call(CheckPassword(old))
    line = tr("Choose the password that {name} will need. A blank line cancels.", name=session.actor.user.name)
    return session.ask(OpenQuestion("new password", partial(_take_new_password, old), secret=True), Text(line))


async def _take_new_password(old: str, session: LineSession, new: str) -> Reply:
    done = await session.call(SetPassword(new, old))
    return Reply([said(done, tr("Your password is set, and your other logins have ended."))])


async def _token(session: LineSession, name: str) -> Reply:
    made = await session.call(MakeToken(name))
    line = tr("It is not shown again. `tokens revoke {number}` ends it.", number=made.number)
    return Reply([said(made, f"token: {made.token}", line, *[OPEN_ID_WARNING] * made.open_id)])


async def _tokens(session: LineSession, arguments: str) -> Reply:
    match arguments.lower().split():
        case []:
            return Reply([Worded(await session.call(ListTokens()), _own_token_lines)])
        case ["revoke", which]:
            done = await session.call(RevokeTokens(None if which == "all" else read_number(which, _TOKENS.usage)))
            return Reply([said(done, trn("Revoked {count} token.", "Revoked {count} tokens.", count=done.revoked))])
    raise misuse(_TOKENS.usage)


def _own_token_lines(own: OwnTokens) -> Iterable[Words]:
    yield tr("Your tokens:") if own.tokens else tr("You have no token. `token` makes one.")
    yield from token_lines(own.tokens)


def token_lines(tokens: Iterable[Token | ListedToken]) -> list[str]:
    return [f"{each.number:4}  {moment(each.created_ms)}  {each.name}".rstrip() for each in tokens]


TABLE = (
    Command(SETTINGS, Manual("password", tr("guard your id with a password, or change it")), _password),
    Command(SETTINGS, _TOKEN, _token),
    Command(SETTINGS, _TOKENS, _tokens),
)
