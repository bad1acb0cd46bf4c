"""Logins that outlive a connection. A browser holds a random token, and the database says what it is good for."""

import asyncio
import contextlib
import hashlib
import secrets
from dataclasses import dataclass

from infra.clock import calendar_ms
from infra.locks import KeyedLocks
from infra.sql import StorageError
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.games.views import Text
from server.play.commands import login
from server.play.commands.lobby import list_challenges
from server.play.hall import Hall
from server.play.replies import Event, Reply
from server.play.session import Session
from server.store.cookies import StoredCookie
from server.store.users import Account, Seat

_DAY_MS = 24 * 3600_000
_LAPSES_UNUSED_MS = 30 * _DAY_MS
_WATCH_EVERY_S = 5.0
_DIGESTS_A_QUERY = 1000

_LOGGED_OUT = Event("logout", [Text("This browser has been logged out.")], bye=True)


@dataclass(slots=True)
class Ticket:
    """A cookie that has been found good, as one request or connection last left it."""

    digest: str
    account: Account
    stamp: int
    front: int | None

    def is_behind(self, session: Session) -> bool:
        return self.front != session.front_number or self.stamp < session.stamp


class Browsers:
    """Its coroutines raise `StorageError`, so call them within `controller.refusing_outages`."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._cookies = hall.store.cookies
        self._connected: dict[str, set[Session]] = {}  # by digest
        self.turns = KeyedLocks()  # by token: one browser's requests are answered one at a time
        hall.tasks.start(self._watch())

    async def log_in(self, session: Session, user_id: str, password: str) -> tuple[str, Reply]:
        """A new token, and the greeting."""
        accounts = self._hall.accounts
        account, is_new = await accounts.find_or_add(printable(user_id).strip(), session.address)
        if account.password_hash:
            account = await accounts.check_password(account.user.id, password, session.address)
        token, front = secrets.token_urlsafe(32), account.front.game if account.front else None
        expires_ms = calendar_ms() + _LAPSES_UNUSED_MS
        await self._cookies.add(
            StoredCookie(_digest(token), account.user.id, account.credential_version, front, expires_ms)
        )
        return token, _placed(await login.enter(session, account, is_new=is_new), session)

    async def log_out(self, token: str) -> None:
        await self._cookies.delete(digest := _digest(token))
        self._disconnect(digest)

    async def check(self, token: str) -> Ticket | None:
        cookie = await self._cookies.find(_digest(token)) if token else None
        account = await self._hall.store.users.find(cookie.user_id) if cookie else None
        if not (
            cookie
            and account
            and account.credential_version <= cookie.credential_version
            and self._hall.accounts.admits(account)
        ):
            return None
        if cookie.expires_ms < calendar_ms() + _LAPSES_UNUSED_MS - _DAY_MS:
            await self._cookies.set_expiry(cookie.digest, calendar_ms() + _LAPSES_UNUSED_MS)
        return Ticket(cookie.digest, account, cookie.credential_version, cookie.front)

    async def visit(self, session: Session, ticket: Ticket, game: int | None = None) -> None:
        """Log in for one request, with that game in front or else the cookie's."""
        session.log_in(ticket.account)
        if seat := await self._seat(ticket, ticket.front if game is None else game):
            # A damaged game must not stand in the way of starting another.
            with contextlib.suppress(Refusal) if game is None else contextlib.nullcontext():
                await session.bring_to_front(seat, remember=False)
        elif game:
            raise _no_such_game(game)

    async def connect(self, session: Session, ticket: Ticket, game: int | None = None) -> Reply:
        """Log in to stay, with that game in front (0 for none) or else the cookie's. Returns the greeting."""
        account = ticket.account
        seat = await self._seat(ticket, ticket.front if game is None else game)
        if game and seat:
            if seat != account.front and await self._hall.store.games.find(account.user.id, game):
                await self._hall.store.users.set_front(account.user.id, game)
            if game != ticket.front:
                await self._cookies.set_front(ticket.digest, game)
        session.log_in(account)
        await self._hall.peers.published()
        views = [Text(f"Hello, {account.user.name}.", user=account.user.name), *await list_challenges(session)]
        # The game comes last: any wait after it could let its next event overtake the greeting.
        if seat or game is None:
            views += await login.resume(session, account._replace(front=seat))
        ticket.front = session.front_number
        self._connected.setdefault(ticket.digest, set()).add(session)
        return _placed(Reply(views, refusal=_no_such_game(game) if game and not seat else None), session)

    def disconnect(self, session: Session, ticket: Ticket) -> None:
        sessions = self._connected.get(ticket.digest, set())
        sessions.discard(session)
        if not sessions:
            self._connected.pop(ticket.digest, None)

    async def catch_up(self, session: Session, ticket: Ticket) -> None:
        """Let the cookie follow its session: to another game in front, and past its own change of password."""
        with contextlib.suppress(StorageError):  # the command itself has succeeded, and its reply must say so
            if ticket.stamp < session.stamp:
                await self._cookies.set_credential_version(ticket.digest, stamp := session.stamp)
                ticket.stamp = stamp
            if ticket.front != (front := session.front_number):
                ticket.front = front
                await self._cookies.set_front(ticket.digest, front)

    async def _seat(self, ticket: Ticket, game: int | None) -> Seat | None:
        """The user's own, or else one among the spectators."""
        if not game:
            return None
        account, games = ticket.account, self._hall.store.games
        if account.front and account.front.game == game:
            return account.front
        own = await games.find(account.user.id, game)
        return own or (Seat(game, None) if await games.is_between_two(game) else None)

    def _disconnect(self, digest: str) -> None:
        for session in list(self._connected.get(digest, ())):
            session.tell(_LOGGED_OUT)

    async def _watch(self) -> None:
        """A browser may log out through another server, which tells only the database."""
        while True:
            await asyncio.sleep(_WATCH_EVERY_S)
            digests = list(self._connected)
            with contextlib.suppress(StorageError):
                for first in range(0, len(digests), _DIGESTS_A_QUERY):
                    some = digests[first : first + _DIGESTS_A_QUERY]
                    for digest in set(some) - await self._cookies.still_there(some):
                        self._disconnect(digest)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _placed(reply: Reply, session: Session) -> Reply:
    reply.front = session.place
    return reply


def _no_such_game(game: int) -> Refusal:
    return Refusal(Code.NO_GAME, f"there is no game {game} of yours, or between two players")
