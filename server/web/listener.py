"""Listening for HTTP, what holds for every request, and saying goodbye to the WebSockets."""

import asyncio
import logging
import ssl
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Protocol

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from server.console.console import Console
from server.console.messages import Reply
from server.games.refusal import Code, Refusal
from server.http.connections import ARRIVED_MS, HttpConnection
from server.http.fields import LARGEST_BODY, Fields
from server.play.app import App
from server.protocol.class_lists import LoginAddresses
from server.protocol.failures import FAILURES, Failures
from server.protocol.game_news import Stopping
from server.protocol.session import Notification
from server.web.addresses import reachable_addresses, with_chosen
from server.web.answers import NotLoggedIn, as_json, respond, see_other
from server.web.assets import Assets
from server.web.backup_routes import BackupRoutes
from server.web.callers import Callers
from server.web.cookies import login_for_a_page, token_of
from server.web.demo_routes import DemoRoutes
from server.web.game_routes import GameRoutes
from server.web.guards import Hosts, require_intent
from server.web.join_routes import JoinRoutes
from server.web.leaver_routes import LeaverRoutes
from server.web.line_socket import LineSocket
from server.web.links import LinkRoutes
from server.web.login_routes import LoginRoutes
from server.web.metrics import Metrics
from server.web.organiser_routes import OrganiserRoutes
from server.web.page_socket import PageProtocol, PageSocket
from server.web.pgn import PgnRoutes
from server.web.readers import LANGUAGES
from server.web.setup_routes import SetupRoutes
from server.web.teaching_routes import TeachingRoutes
from server.web.tournament_routes import TournamentRoutes
from server.web.websocket import Sender, WebSocketConnection
from server.wire import listen
from server.words import tr

log = logging.getLogger(__name__)

_FINISH_S = 3.0  # aiohttp waits this long twice for requests in flight, within the 10 s that a shutdown may take
_KEEP_ALIVE_S = 75.0

_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_UNDER_THE_PAGES_POLICY = ("text/javascript", "text/css")  # repeating it on each would add a tenth to a first visit


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp answers broken HTTP with 400 by itself, and would log a traceback for each."""
    theirs = HttpProcessingError | web.RequestPayloadError | ConnectionError
    return not (record.exc_info and isinstance(record.exc_info[1], theirs))


log.addFilter(_is_our_fault)


class Api(Protocol):
    """Routes with errors of their own shape, under paths of their own."""

    prefixes: tuple[str, ...]
    routes: list[web.RouteDef]

    def knows(self, request: web.Request) -> bool:
        """Whether it paces this request by its sender's id."""

    def failure(self, error: Exception) -> web.Response: ...

    def add_headers(self, request: web.Request, response: web.StreamResponse) -> None: ...

    def close(self) -> None: ...


class WebServer:
    _listener: asyncio.Server

    def __init__(self, core: App, console: Console, api: Api, allowed_hosts: Iterable[str] = ()) -> None:
        self._console = console
        self._api = api
        self._check_health = core.health.check
        self._admission = core.admission
        self._now_ms = core.now_ms
        self._failures = Failures()
        self._settings = core.settings
        self._hosts = Hosts(allowed_hosts, lambda: core.settings.now.address)
        self._assets = Assets(console.edge.languages)
        self._browsers = core.browsers
        self._websockets: set[WebSocketConnection[Any]] = set()
        self._sender = Sender()
        self._stopping = False
        self.metrics = Metrics(core, self._websockets)
        app = web.Application(middlewares=[self._guard], client_max_size=LARGEST_BODY)
        app[LANGUAGES] = console.edge.languages
        app.on_response_prepare.append(self._finish)
        self._pages = PageProtocol(console.edge, core.library, self._assets.release)
        callers = Callers(console.edge.handlers.dispatch, core.games, core.browsers, core.presence, core.admission)
        logins = LoginRoutes(callers, core.accounts, core.browsers, console.welcome, self._assets)
        games = GameRoutes(callers, core.kinds, core.games, core.browsers, core.admission, self._assets)
        for routes in (
            logins,
            JoinRoutes(core.class_codes, core.browsers, core.days_here, self._assets),
            games,
            SetupRoutes(core.first_run, core.browsers, self._assets),
            BackupRoutes(callers, core.backups),
            OrganiserRoutes(callers, core.roles, core.player_lists, self._addresses),
            LeaverRoutes(callers, core.leavers),
            TournamentRoutes(callers, core.tournaments, core.archive),
            TeachingRoutes(callers, core.pack_editor),
            DemoRoutes(callers, core.roles, console.edge.demos),
            LinkRoutes(callers, core.library),
            PgnRoutes(core.archive, core.browsers, self._assets),
        ):
            app.add_routes(routes.table())
        app.add_routes(api.routes)
        for name in self._assets.page_names - {"home", "join", *core.kinds}:
            app.router.add_get(f"/{name}", partial(self._page, name))
        app.router.add_get("/ws", self._websocket, allow_head=False)
        app.router.add_get("/healthz", self._health)
        app.router.add_get("/metrics", self.metrics.page)
        app.router.add_get("/static/{release}/{name:.+}", self._assets.file)
        self._runner = web.AppRunner(
            app, access_log=None, logger=log, shutdown_timeout=_FINISH_S, keepalive_timeout=_KEEP_ALIVE_S
        )

    async def listen(self, host: str, port: int, tls: ssl.SSLContext | None = None) -> int:
        """Returns the port, which the system chooses if `port` is 0. It stops listening where it did before."""
        if self._runner.server:
            self._listener.close()
        else:
            await self._runner.setup()
        new_handler = self._runner.server
        assert new_handler is not None
        self._listener = await listen(lambda: HttpConnection(new_handler(), self._admission), host, port, tls)
        return int(self._listener.sockets[0].getsockname()[1])

    def drop(self, is_unwanted: Callable[[asyncio.BaseTransport], bool]) -> None:
        """Pages and programs connect again by themselves."""
        for handler in self._runner.server.connections if self._runner.server else ():
            if handler.transport and is_unwanted(handler.transport):
                handler.transport.abort()

    async def close(self) -> None:
        self._stopping = True
        self._listener.close()
        self._api.close()
        for connection in self._websockets:
            connection.shut_down(Notification(Stopping()))
        await self._runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith(self._api.prefixes):
            try:
                return await self._admit(request, handler, is_known=self._api.knows(request))
            except Exception as error:
                return self._api.failure(error)
        status = None
        try:
            return await self._admit(request, handler)
        except FAILURES as caught:
            if isinstance(caught, NotLoggedIn) and "text/html" in request.headers.get("Accept", ""):
                return see_other("/")
            refusal = self._failures.refusal_for(caught)
        except web.HTTPMethodNotAllowed as wrong:
            message = tr("This address takes only {methods}.", methods=", ".join(sorted(wrong.allowed_methods)))
            refusal = Refusal(Code.NOT_ALLOWED, message, "other-method")
            response = respond(request, self._assets, Reply(refusal=refusal), wrong.status)
            response.headers["Allow"] = wrong.headers["Allow"]
            return response
        except web.HTTPNotFound as missing:
            refusal = Refusal(Code.UNKNOWN_COMMAND, tr("There is nothing at this address."), "no-such-address")
            status = missing.status
        return respond(request, self._assets, Reply(refusal=refusal), status)

    async def _admit(self, request: web.Request, handler: Handler, *, is_known: bool = False) -> web.StreamResponse:
        """A request is held to the same limits as a command line. `is_known` is what `Api.knows` says of it."""
        request[ARRIVED_MS], connection = self._now_ms(), HttpConnection.of(request)
        with self._admission.request_on(connection):
            if not is_known:
                await self._admission.pace(request.remote or "", http=True)
                HttpConnection.of(request)  # which drops the request if its connection has gone meanwhile
            if connection.bucket and not connection.bucket.take():
                self._admission.refusals[Code.TOO_FAST] += 1
                raise self._admission.too_fast()
            self._hosts.check(request)
            return await handler(request)

    async def _finish(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        if response.content_type not in _UNDER_THE_PAGES_POLICY:
            response.headers["Content-Security-Policy"] = _POLICY
        response.headers.setdefault("Cache-Control", "no-store")
        if request.path.startswith(self._api.prefixes):
            self._api.add_headers(request, response)
        self.metrics.responses.labels(response.status).inc()

    async def _websocket(self, request: web.Request) -> web.StreamResponse:
        require_intent(request)
        fields = await Fields.of(request)
        game, kind, with_lines = fields.number("game"), fields.text("kind"), fields.text("lines") != "0"
        browser = await self._browsers.check(token_of(request))
        if self._stopping:
            raise Refusal(Code.BUSY, tr("The server is stopping."), "stopping")
        http = HttpConnection.of(request)
        self._admission.leave_http(http)  # from here on it counts as a player's connection
        if fields.text("page"):
            connection: WebSocketConnection[Any] = PageSocket(self._pages, self._sender, request)
        else:
            connection = LineSocket(self._console, self._sender, request, with_lines=with_lines)
        self._websockets.add(connection)
        try:
            return await connection.serve(browser, game, kind)
        finally:
            self._websockets.discard(connection)
            if request.transport:  # it was refused, and may stay for other requests
                self._admission.enter_http(http)

    def _addresses(self, request: web.Request) -> LoginAddresses:
        chosen, bound = self._settings.now.address, [each.getsockname()[0] for each in self._listener.sockets]
        found = reachable_addresses(request, bound)
        is_trusted = bool(self._settings.flags.keys() & {"address", "other_devices"})  # the operator knows the network
        addresses = [chosen] if chosen and is_trusted else with_chosen(found, chosen)
        return LoginAddresses(addresses, found, self._settings.now.school)

    async def _page(self, name: str, request: web.Request) -> web.Response:
        await login_for_a_page(self._browsers, request)
        return self._assets.page(request, name)

    async def _health(self, request: web.Request) -> web.Response:
        await self._check_health()
        return as_json(request, {"type": "ok"})
