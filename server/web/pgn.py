"""`/pgn`: uploading a file of games, and downloading all of one's own."""

import asyncio
import logging
from collections.abc import AsyncIterator

from aiohttp import BodyPartReader, web

from server.console import views
from server.console.imports import report_lines
from server.console.messages import Reply
from server.games.refusal import Code, Refusal
from server.games.views import Worded
from server.http.fields import encoding_in, refusing_broken_bodies
from server.http.resets import reset_unless_whole
from server.play.archive import Archive, ImportSummary, Progress
from server.play.people.browsers import Browsers
from server.protocol.failures import FAILURES, Failures
from server.protocol.imports import ImportReport
from server.web.answers import respond
from server.web.assets import Assets
from server.web.guards import require_intent
from server.web.spool import Spool, Upload
from server.web.transfers import Transfer
from server.words import tr

log = logging.getLogger(__name__)

LARGEST_UPLOAD = 32 * 1024 * 1024
_SILENCE_S = 30
_UPLOAD_WITHIN_S = 600
_CONFIRM_EVERY_S = 1.0
_CHUNK_BYTES = 64 * 1024
_DOWNLOAD = {
    "Content-Type": "application/x-chess-pgn; charset=utf-8",
    "Content-Disposition": 'attachment; filename="adjourn.pgn"',
}


class PgnRoutes:
    def __init__(self, archive: Archive, browsers: Browsers, assets: Assets) -> None:
        self._archive = archive
        self._browsers = browsers
        self._assets = assets
        self._spool = Spool()
        self._failures = Failures()
        self._uploading: set[str] = set()  # user ids
        self._downloading: set[str] = set()

    def table(self) -> list[web.RouteDef]:
        return [web.post("/pgn", self._upload), web.get("/pgn", self._download, allow_head=False)]

    async def _upload(self, request: web.Request) -> web.Response:
        require_intent(request)
        transfer, summary, refusal = Transfer(self._browsers, request), None, None

        def note(progress: Progress) -> None:
            nonlocal summary
            summary = progress.summary

        try:
            async with transfer.running(self._uploading):
                encoding = encoding_in(request)
                _require_room(request.content_length or 0)
                with self._spool.upload(transfer.stop) as upload:
                    await self._receive(request, transfer, upload)
                    file, summary = self._spool.finish(upload), ImportSummary()
                    summary = await self._archive.import_pgn(transfer.user, file, note, transfer.confirm, encoding)
        except FAILURES as error:
            if summary is None:
                raise
            refusal = self._failures.refusal_for(error)
        report = Worded(ImportReport.of(summary), report_lines, summary.guess)
        return respond(request, self._assets, Reply([report], refusal=refusal))

    async def _receive(self, request: web.Request, transfer: Transfer, upload: Upload) -> None:
        loop = asyncio.get_running_loop()
        gives_up, confirmed = loop.time() + _UPLOAD_WITHIN_S, loop.time()
        with refusing_broken_bodies():
            async with asyncio.timeout(_SILENCE_S) as patience:
                async for chunk in _chunks(request):
                    _require_room(request.content.total_bytes)
                    await self._spool.write(upload, chunk)
                    if loop.time() > confirmed + _CONFIRM_EVERY_S:
                        await transfer.confirm()
                        confirmed = loop.time()
                    patience.reschedule(min(loop.time() + _SILENCE_S, gives_up))

    async def _download(self, request: web.Request) -> web.StreamResponse:
        response, transfer = web.StreamResponse(headers=_DOWNLOAD), Transfer(self._browsers, request)
        try:
            async with transfer.running(self._downloading):
                await self._send(request, transfer, response)
        except Exception as error:
            if not response.prepared and isinstance(error, FAILURES):
                raise
            if not isinstance(error, (*FAILURES, ConnectionError, TimeoutError)):
                log.exception("an export failed")
            if request.transport:
                request.transport.abort()  # or half of the games would pass for all of them
        return response

    async def _send(self, request: web.Request, transfer: Transfer, response: web.StreamResponse) -> None:
        if (transport := request.transport) is None:
            return
        async with reset_unless_whole(transport, _SILENCE_S):
            await response.prepare(request)
            unsent = bytearray()
            async for game in self._archive.export_pgn(transfer.user.id):
                unsent += views.exported(game).encode()
                if len(unsent) >= _CHUNK_BYTES:
                    await _write(transfer, response, bytes(unsent))
                    unsent.clear()
            await _write(transfer, response, bytes(unsent))


async def _write(transfer: Transfer, response: web.StreamResponse, data: bytes) -> None:
    """The login is confirmed between reading and sending, as the id may have been removed and taken by someone else."""
    await transfer.confirm()
    async with asyncio.timeout(_SILENCE_S):
        await response.write(data)


async def _chunks(request: web.Request) -> AsyncIterator[bytes]:
    """The body itself, or the first file of a form."""
    if request.content_type != "multipart/form-data":
        async for chunk in request.content.iter_chunked(_CHUNK_BYTES):
            yield chunk
        return
    async for part in await request.multipart():
        if not isinstance(part, BodyPartReader):
            raise ValueError("a form within a form")
        while chunk := await part.read_chunk(_CHUNK_BYTES):
            yield b"" if part.filename is None else chunk
        if part.filename is not None:
            return


def _require_room(size: int) -> None:
    if size > LARGEST_UPLOAD:
        message = tr(
            "An upload holds at most {most} MiB. Split the file, or ask whoever runs the server to import it.",
            most=LARGEST_UPLOAD // 2**20,
        )
        raise Refusal(Code.TOO_LONG, message, "upload-too-large", advice=tr("They do it with `adjourn pgn import`."))
