"""Counting HTTP connections from the moment that they are accepted, which aiohttp has no hook for."""

import asyncio
from collections.abc import Callable
from typing import cast

from aiohttp import web

from server.play.people.limits import AdmissionControl

ARRIVED_MS = web.RequestKey("arrived_ms", int)  # in play time


class HttpConnection(asyncio.Protocol):
    """Stands before aiohttp's own protocol, and passes everything on."""

    _transport: asyncio.Transport

    def __init__(self, handler: asyncio.Protocol, admission: AdmissionControl) -> None:
        self._handler = handler
        self._admission = admission
        self.bucket = admission.command_bucket()
        self.on_lost: Callable[[], None] | None = None  # aiohttp tells a handler only when it next reads or writes

    @classmethod
    def of(cls, request: web.Request) -> "HttpConnection":
        if request.transport is None:
            raise ConnectionResetError
        return cast(HttpConnection, request.transport.get_protocol())

    def evict(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._handler.connection_made(transport)
        self._admission.enter_http(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._admission.leave_http(self)
        self._handler.connection_lost(exc)
        if self.on_lost:
            self.on_lost()

    def data_received(self, data: bytes) -> None:
        self._handler.data_received(data)

    def eof_received(self) -> bool | None:
        return self._handler.eof_received()

    def pause_writing(self) -> None:
        self._handler.pause_writing()

    def resume_writing(self) -> None:
        self._handler.resume_writing()
