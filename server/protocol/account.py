"""A user's own password and tokens."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from server.play import topics
from server.play.events import Topic
from server.play.hub import Hub
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.browsers import Browsers
from server.play.people.tokens import Tokens
from server.protocol.caller import Caller
from server.protocol.messages import Done, Feed, Number, Request
from server.protocol.session import Session


class OwnAccount(Struct):
    has_password: bool


class ReadAccount(Request[OwnAccount], frozen=True):
    pass


class CheckPassword(Request[Done], frozen=True):
    password: str


class PasswordSet(Struct):
    password_set: bool = True


class SetPassword(Request[PasswordSet], frozen=True):
    new: str
    old: str = ""  # if the id has one


class Token(Struct):
    number: int
    name: str
    created_ms: int


class OwnTokens(Struct):
    tokens: Sequence[Token]


class ListTokens(Feed[OwnTokens], frozen=True):
    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.user(actor.user.id)]


class TokenMade(Struct):
    token: str
    number: int
    open_id: bool  # it has no password, so anyone could make one


class MakeToken(Request[TokenMade], frozen=True):
    name: str = ""


class TokensRevoked(Struct):
    revoked: int


class RevokeTokens(Request[TokensRevoked], frozen=True):
    number: Number | None  # None for all


class AccountHandlers:
    def __init__(self, accounts: Accounts, browsers: Browsers, tokens: Tokens, hub: Hub) -> None:
        self._hub = hub
        self._accounts = accounts
        self._browsers = browsers
        self._tokens = tokens

    async def read_account(self, caller: Caller, request: ReadAccount) -> OwnAccount:
        caller.actor.require_own_login()  # this begins a change of password, so say it before anything is typed
        return OwnAccount((await self._accounts.reread(caller.actor)).password_hash is not None)

    async def check_password(self, caller: Session, request: CheckPassword) -> Done:
        caller.actor.require_own_login()
        if (await self._accounts.reread(caller.actor)).password_hash:
            user_id = caller.actor.user.id
            await self._accounts.check_password(user_id, request.password, caller.origin, lambda: caller.connected)
        return Done()

    async def set_password(self, caller: Session, request: SetPassword) -> PasswordSet:
        await self.check_password(caller, CheckPassword(request.old))
        await self._accounts.set_password(caller.actor, request.new, caller.origin)
        if browser := caller.browser:
            await self._browsers.remember(browser, browser.front, caller.actor.credential_version)
        self._hub.changed(topics.user(caller.actor.user.id))  # it has ended their tokens
        return PasswordSet()

    async def list_tokens(self, caller: Caller, request: ListTokens) -> OwnTokens:
        return OwnTokens([Token(*each) for each in await self._tokens.listing(caller.actor)])

    async def make_token(self, caller: Caller, request: MakeToken) -> TokenMade:
        made = await self._tokens.issue(caller.actor, request.name)
        self._hub.changed(topics.user(caller.actor.user.id))
        return TokenMade(*made)

    async def revoke_tokens(self, caller: Caller, request: RevokeTokens) -> TokensRevoked:
        count = await self._tokens.revoke(caller.actor, request.number)
        self._hub.changed(topics.user(caller.actor.user.id))
        return TokensRevoked(count)
