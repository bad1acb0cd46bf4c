"""`/pgn`: uploading a file of games, and downloading all of one's own."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator, Iterator
from typing import BinaryIO

from aiohttp import BodyPartReader, web

from server.console import views
from server.console.messages import Reply
from server.console.refusals import FAILURES
from server.games.refusal import Code, Refusal
from server.games.text import counted
from server.games.views import Text
from server.play.archive import Archive
from server.play.people.browsers import Browsers
from server.web.answers import respond
from server.web.assets import Assets
from server.web.fields import refusing_broken_bodies
from server.web.guards import require_intent
from server.web.login_routes import require_login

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
    def __init__(self, archive: Archive, browsers: Browsers, assets: Assets) -> None:
        self._archive = archive
        self._browsers = browsers
        self._assets = assets
        self._transferring: set[str] = set()  # user ids

    def table(self) -> list[web.RouteDef]:
        return [web.post("/pgn", self._upload), web.get("/pgn", self._download, allow_head=False)]

    async def _upload(self, request: web.Request) -> web.Response:
        require_intent(request)
        user = (await require_login(self._browsers, request)).account.user
        with self._transfer(user.id), tempfile.TemporaryFile() as file:
            await _spool(request, file)
            summary = await self._archive.import_pgn(user, file)
        lines = [views.import_summary(summary), *map(views.import_remark, summary.remarks)]
        if summary.more_remarks:
            lines.append(f"And {counted(summary.more_remarks, 'more notice')}.")
        return respond(request, self._assets, Reply([Text(*lines, imported=summary.imported, skipped=summary.skipped)]))

    async def _download(self, request: web.Request) -> web.StreamResponse:
        with self._transfer(user_id := (await require_login(self._browsers, request)).account.user.id):
            response = web.StreamResponse(headers=_DOWNLOAD)
            try:
                await response.prepare(request)
                async for game in self._archive.export_pgn(user_id):
                    async with asyncio.timeout(_SILENCE_S):
                        await response.write(views.exported(game).encode())
            except (*FAILURES, ConnectionError, TimeoutError):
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
