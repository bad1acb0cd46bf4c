"""`/pgn`: uploading a file of games, and downloading all of one's own."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator, Iterator
from typing import BinaryIO

from aiohttp import BodyPartReader, web

from server.games.refusal import Code, Refusal
from server.games.text import counted
from server.games.views import Text
from server.play.archive import Progress, export_pgn, how_far, import_pgn
from server.play.browsers import Browsers
from server.play.controller import refusing_outages
from server.play.hall import Hall
from server.play.replies import Reply
from server.web.answers import respond
from server.web.assets import Assets
from server.web.fields import refusing_broken_bodies
from server.web.guards import require_intent
from server.web.routes import require_ticket

LARGEST_UPLOAD = 32 * 1024 * 1024
_MOST_TRANSFERS = 16  # so the uploads' temporary files take at most 512 MiB
_SILENCE_S = 30
_UPLOAD_WITHIN_S = 600
_CHUNK_BYTES = 64 * 1024
_DOWNLOAD = {
    "Content-Type": "application/x-chess-pgn; charset=utf-8",
    "Content-Disposition": 'attachment; filename="adjourn.pgn"',
}


class PgnRoutes:
    def __init__(self, hall: Hall, browsers: Browsers, assets: Assets) -> None:
        self._hall = hall
        self._browsers = browsers
        self._assets = assets
        self._transferring: set[str] = set()  # user ids

    def table(self) -> list[web.RouteDef]:
        return [web.post("/pgn", self._upload), web.get("/pgn", self._download, allow_head=False)]

    async def _upload(self, request: web.Request) -> web.Response:
        require_intent(request)
        ticket = await require_ticket(self._browsers, request)
        done = 0

        def note(progress: Progress) -> None:
            nonlocal done
            done = progress.imported + progress.skipped

        with self._transfer(ticket.account.user.id), tempfile.TemporaryFile() as file:
            await _spool(request, file)
            try:
                with refusing_outages():
                    summary = await import_pgn(self._hall.store, ticket.account.user, file, note)
            except Refusal as refusal:
                if refusal.code is Code.STORAGE:
                    raise Refusal(Code.STORAGE, f"the database failed, and {how_far(done)}") from None
                raise
        lines = [str(summary), *map(str, summary.notices)]
        if summary.more_notices:
            lines.append(f"And {counted(summary.more_notices, 'more notice')}.")
        return respond(request, self._assets, Reply([Text(*lines, imported=summary.imported, skipped=summary.skipped)]))

    async def _download(self, request: web.Request) -> web.StreamResponse:
        ticket = await require_ticket(self._browsers, request)
        with self._transfer(user_id := ticket.account.user.id):
            response = web.StreamResponse(headers=_DOWNLOAD)
            try:
                with refusing_outages():
                    await response.prepare(request)
                    async for game in export_pgn(self._hall.store, user_id):
                        async with asyncio.timeout(_SILENCE_S):
                            await response.write(game.encode())
            except (Refusal, ConnectionError, TimeoutError):
                if request.transport:
                    request.transport.abort()  # or half of the games would pass for all of them
            return response

    @contextlib.contextmanager
    def _transfer(self, user_id: str) -> Iterator[None]:
        if user_id in self._transferring or len(self._transferring) >= _MOST_TRANSFERS:
            raise Refusal(Code.BUSY, "other PGN files are on their way; try again when they are done")
        self._transferring.add(user_id)
        try:
            yield
        finally:
            self._transferring.remove(user_id)


async def _spool(request: web.Request, file: BinaryIO) -> None:
    _require_room(request.content_length or 0)
    loop = asyncio.get_running_loop()
    gives_up = loop.time() + _UPLOAD_WITHIN_S
    try:
        with refusing_broken_bodies():
            async with asyncio.timeout(_SILENCE_S) as patience:
                async for chunk in _chunks(request):
                    _require_room(request.content.total_bytes)
                    await asyncio.to_thread(file.write, chunk)
                    patience.reschedule(min(loop.time() + _SILENCE_S, gives_up))
        file.seek(0)
    except OSError as error:
        raise Refusal(Code.BUSY, f"the server cannot keep the file for reading: {error.strerror}") from None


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
        advice = "split it, or have the operator run `adjourn pgn import`"
        raise Refusal(Code.TOO_LONG, f"an upload holds at most {LARGEST_UPLOAD // 2**20} MiB; {advice}")
