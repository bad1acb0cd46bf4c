"""Tokens, with which a program plays as an id. They carry none of the staff's powers."""

import secrets
from typing import NamedTuple

from server.games.text import printable
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.credentials import ConnectionsByDigest, digest_of
from server.play.people.finder import tidy
from server.play.reasons import Reason
from server.store.people import PeopleDao
from server.store.tokens import Holder, ListedToken, TokenDao
from server.store.users import Account, Role

MOST_TOKENS = 100  # of one id
LONGEST_TOKEN_NAME = 60

_WATCH_EVERY_S = 1.0


class NewToken(NamedTuple):
    value: str  # which is shown this once
    number: int
    is_id_open: bool  # it has no password, so anyone could make one


async def issue_token(dao: TokenDao, account: Account, name: str) -> NewToken:
    if len(name := tidy(printable(name))) > LONGEST_TOKEN_NAME:
        raise Reason.NAME_LENGTH.refusal(most=LONGEST_TOKEN_NAME)
    value, holder = f"adj_{secrets.token_hex(20)}", Holder(account.user.id, account.credential_version)
    if (number := await dao.add(digest_of(value), holder, name, MOST_TOKENS)) is None:
        raise Reason.TOO_MANY_TOKENS.refusal(most=MOST_TOKENS)
    return NewToken(value, number, account.password_hash is None)


class Tokens:
    def __init__(self, dao: TokenDao, people: PeopleDao, accounts: Accounts) -> None:
        self._dao = dao
        self._people = people
        self._accounts = accounts
        self.connected = ConnectionsByDigest(dao.still_there, _WATCH_EVERY_S)

    async def issue(self, actor: Actor, name: str) -> NewToken:
        actor.require_own_login()
        return await issue_token(self._dao, await self._accounts.reread(actor), name)

    async def listing(self, actor: Actor) -> list[ListedToken]:
        return await self._dao.of(actor.user.id)

    async def revoke(self, actor: Actor, number: int | None) -> int:
        """None is all of them. Returns how many that was."""
        digests = await self._dao.delete(actor.user.id, number)
        if number is not None and not digests:
            raise Reason.NO_SUCH_TOKEN.refusal(number=number)
        for digest in digests:
            self.connected.dismiss(digest)
        return len(digests)

    async def check(self, value: str) -> Account | None:
        holder = await self._dao.holder(digest_of(value)) if value else None
        account = await self._accounts.find(holder.user_id) if holder else None
        if not (holder and account and self._accounts.still_holds(account, holder.credential_version)):
            return None
        profile = account.profile
        return account._replace(profile=profile._replace(role=Role.PLAYER)) if profile.is_staff else account

    async def declare_a_bot(self, actor: Actor) -> None:
        """Only the operator can undo it."""
        if not await self._people.make_bot(actor.user.id):
            raise Reason.IS_ORGANISER.refusal(name=actor.user.name)
