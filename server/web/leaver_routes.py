"""Downloading all that is held on one person, or on several, each in a file of their own."""

import asyncio
import io
import logging
import time
import zipfile
from collections.abc import AsyncIterator, Sequence

from aiohttp import web

from server.http.fields import Fields
from server.http.resets import reset_unless_whole
from server.play.organising.leavers import Download, Leavers
from server.protocol.failures import FAILURES
from server.protocol.messages import Named
from server.web.answers import download_headers
from server.web.callers import Callers
from server.web.guards import require_intent

log = logging.getLogger(__name__)

_CHUNK_BYTES = 64 * 1024
_SILENCE_S = 30


class LeaverRoutes:
    def __init__(self, callers: Callers, leavers: Leavers) -> None:
        self._callers = callers
        self._leavers = leavers

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/person.json", self._one, allow_head=False),
            web.get("/people.zip", self._several, allow_head=False),
        ]

    async def _one(self, request: web.Request) -> web.StreamResponse:
        [download] = await self._downloads(request, [(await Fields.of(request)).required("id")])
        pieces = (piece.encode() async for piece in download.pieces)
        return await _send(request, _file_name(download), "application/json; charset=utf-8", pieces)

    async def _several(self, request: web.Request) -> web.StreamResponse:
        downloads = await self._downloads(request, (await Fields.of(request)).required("ids").split())
        return await _send(request, "people.zip", "application/zip", _zipped(downloads))

    async def _downloads(self, request: web.Request, ids: Sequence[str]) -> Sequence[Download]:
        require_intent(request)
        async with self._callers.of(request) as caller:
            return await self._leavers.downloads(caller.actor, Named(ids).people())


class _Outlet(io.RawIOBase):
    """A file that cannot seek, so that `zipfile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._unsent: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._unsent.append(data)
        return len(data)

    def take(self) -> bytes:
        unsent, self._unsent = self._unsent, []
        return b"".join(unsent)


async def _zipped(downloads: Sequence[Download]) -> AsyncIterator[bytes]:
    with zipfile.ZipFile(outlet := _Outlet(), "w") as archive:
        for download in downloads:
            entry = zipfile.ZipInfo(_file_name(download), time.localtime()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                async for piece in download.pieces:
                    file.write(piece.encode())
                    yield outlet.take()
    yield outlet.take()


def _file_name(download: Download) -> str:
    """With a prefix, since an id such as `.a` or `con` would make a hidden file, or none."""
    return f"adjourn-{download.user.name}.json"


async def _send(request: web.Request, name: str, content_type: str, pieces: AsyncIterator[bytes]) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": content_type, **download_headers(name)})
    if transport := request.transport:
        try:
            async with reset_unless_whole(transport, _SILENCE_S):
                async for chunk in _in_chunks(pieces):
                    await response.prepare(request)
                    async with asyncio.timeout(_SILENCE_S):
                        await response.write(chunk)
        except Exception as error:
            if not response.prepared and isinstance(error, FAILURES):
                raise
            if not isinstance(error, (*FAILURES, ConnectionError, TimeoutError)):
                log.exception("an export failed")
            transport.abort()  # or a part would pass for the whole
    return response


async def _in_chunks(pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    unsent = bytearray()
    async for piece in pieces:
        unsent += piece
        if len(unsent) >= _CHUNK_BYTES:
            yield bytes(unsent)
            unsent.clear()
    yield bytes(unsent)
