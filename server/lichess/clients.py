"""Who a request is from, and the streams that are open.

A token with an open stream is known to be good, since whatever ends it closes that stream. So its moves cost no
lookup, and are paced by its id and not by its address, which a whole class may share.
"""

import asyncio
import contextlib
import socket
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from aiohttp import web

from infra.sql import StorageError
from server.games.refusal import Code, Refusal
from server.http.connections import HttpConnection
from server.lichess.answers import bad_token
from server.lichess.parameters import Parameters
from server.lichess.stream import Stream
from server.play.people.accounts import Account, Accounts
from server.play.people.actor import Actor
from server.play.people.credentials import digest_of
from server.play.people.limits import AdmissionControl
from server.play.people.presence import Presence
from server.play.people.tokens import Tokens

BEAT_EVERY_S = 4.5
_BEATS_A_TURN = 50
# A client that has acknowledged no beat for this long is cut off, and must not pass for online.
SILENT_MS = 20_000

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
Work = Callable[[Actor, web.Request, Parameters], Awaitable[web.StreamResponse]]
Opening = Callable[[Stream, web.Request, Parameters, contextlib.AsyncExitStack], Awaitable[None]]


@dataclass(slots=True)
class _Known:
    account: Account
    sides: dict[int, int | None] = field(default_factory=dict)  # shared by the actors of its requests
    streams: set[Stream] = field(default_factory=set)


class Clients:
    def __init__(self, tokens: Tokens, accounts: Accounts, presence: Presence, admission: AdmissionControl) -> None:
        self._tokens = tokens
        self._accounts = accounts
        self._presence = presence
        self._admission = admission
        self._known: dict[str, _Known] = {}  # by the header that holds the token
        self._paced_by_id: set[Handler] = set()
        self._stopping = False

    def knows(self, request: web.Request) -> bool:
        """Only for routes that take the id's turn before they do anything. The rest are paced by address."""
        return request.match_info.handler in self._paced_by_id and self._open_for(request) is not None

    def route(self, work: Work, *heeded: str, raw_body: bool = False) -> Handler:
        """It refuses any parameter that is not among `heeded`."""

        async def handle(request: web.Request) -> web.StreamResponse:
            known = self._open_for(request)
            account = known.account if known else await self._check(request)
            async with self._admission.turn_of(account.user.id):
                with self._presence.request(account, request.remote or "") as actor:
                    if known:
                        actor.sides = known.sides
                    return await work(actor, request, await Parameters.read(request, heeded, raw_body=raw_body))

        self._paced_by_id.add(handle)
        return handle

    def stream(self, opening: Opening, *heeded: str) -> Handler:
        """`opening` may refuse. Otherwise it puts in the first lines, and on the stack what is to undo its work."""

        async def handle(request: web.Request) -> web.StreamResponse:
            stream = Stream(request)
            async with contextlib.AsyncExitStack() as stack:
                await self._log_in(stream, request, stack)
                async with self._admission.turn_of(stream.actor.user.id):
                    await opening(stream, request, await Parameters.read(request, heeded), stack)
                try:
                    await stream.run()
                except Exception as error:
                    stream.cut()  # a client opens it again, and is told anew
                    if not isinstance(error, ConnectionError | StorageError | Refusal):
                        raise
            return stream.response

        return handle

    async def keep_alive(self) -> None:
        while True:
            await asyncio.sleep(BEAT_EVERY_S)
            for count, stream in enumerate(self._streams(), 1):
                stream.beat()
                if not count % _BEATS_A_TURN:
                    await asyncio.sleep(0)

    def close(self) -> None:
        """Streams are cut, since a bot takes a game's stream that ends for the end of that game."""
        self._stopping = True
        for stream in self._streams():
            stream.cut()

    def _streams(self) -> list[Stream]:
        return [stream for each in self._known.values() for stream in each.streams]

    async def _check(self, request: web.Request) -> Account:
        self._admission.admit_reads()
        if (account := await self._tokens.check(_token_of(request))) is None:
            raise bad_token()
        return account

    def _open_for(self, request: web.Request) -> _Known | None:
        known = self._known.get(request.headers.get("Authorization", ""))
        return known if known and any(each.is_open for each in known.streams) else None

    async def _log_in(self, stream: Stream, request: web.Request, stack: contextlib.AsyncExitStack) -> None:
        account = await self._check(request)
        self._count_as_a_player(stream, request, stack)
        login = self._presence.arrive(account, request.remote or "", stream)
        stack.callback(self._presence.leave, login)
        stream.actor = login.owner
        self._tokens.connected.add(digest := digest_of(_token_of(request)), stream)
        stack.callback(self._tokens.connected.remove, digest, stream)
        await self._accounts.reread(stream.actor)  # which refuses if it has changed since it was checked
        if self._stopping:
            raise Refusal(Code.BUSY, "The server is stopping")
        self._known.setdefault(header := request.headers["Authorization"], _Known(account)).streams.add(stream)
        stack.callback(self._forget, header, stream)

    def _count_as_a_player(self, stream: Stream, request: web.Request, stack: contextlib.AsyncExitStack) -> None:
        connection = HttpConnection.of(request)

        def count_as_http_again() -> None:
            connection.on_lost = None
            self._admission.leave(stream)
            if request.transport:
                self._admission.enter_http(connection)

        stack.callback(count_as_http_again)
        self._admission.leave_http(connection)
        self._admission.enter(stream)
        self._admission.logged_in(stream)
        connection.on_lost = stream.cut
        if hasattr(socket, "TCP_USER_TIMEOUT") and (line := request.get_extra_info("socket")):
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, SILENT_MS)

    def _forget(self, header: str, stream: Stream) -> None:
        (streams := self._known[header].streams).remove(stream)
        if not streams:
            del self._known[header]


def _token_of(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
