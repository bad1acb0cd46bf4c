"""Uploading a pack, and a class's homework and marks as files."""

import msgspec
from aiohttp import web

from server.console import record_views, teaching_views
from server.console.messages import Reply
from server.games.pack_files import Filters, PackReport, read_ratings, read_upload, require_upload_within
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.games.views import Worded
from server.http.fields import Fields, encoding_in, malformed, read_file
from server.play.teaching.editor import PackEditor
from server.play.teaching.packs import read_pack_name
from server.protocol.messages import Named, ZoneMinutes
from server.protocol.records import ReadClassRecords
from server.protocol.teaching import ReadProgress
from server.web.answers import as_download, as_json
from server.web.callers import Callers
from server.web.guards import require_intent
from server.web.spreadsheets import spreadsheet_of
from server.words import tr

LARGEST_UPLOAD = 32 * 2**20
LARGEST_UNPACKED = 256 * 2**20

_ARRIVES_WITHIN_S = 300
_NOTHING = tr("Nothing in that file can be used, or passes the filters. Nothing was stored.")


class TeachingRoutes:
    def __init__(self, callers: Callers, editor: PackEditor) -> None:
        self._callers = callers
        self._editor = editor

    def table(self) -> list[web.RouteDef]:
        return [
            web.post("/pack", self._upload),
            web.get("/progress.csv", self._progress),
            web.get("/marks.csv", self._marks),
        ]

    async def _upload(self, request: web.Request) -> web.Response:
        require_intent(request)
        async with self._callers.of(request) as caller:
            actor, query = caller.actor, Fields(request.query)
            name, rating = printable(query.text("name")), query.text("rating")
            await self._editor.require_name(actor, name)  # before the file is received
            name = read_pack_name(name)
            themes = query.text("theme").replace(",", " ").split()
            filters = Filters(themes, read_ratings(rating) if rating else None, query.number("limit") or None)
            require_upload_within(LARGEST_UPLOAD, request.content_length or 0)
            data = await read_file(request, LARGEST_UPLOAD, _ARRIVES_WITHIN_S)
            found = await actor.processes.run(read_upload, data, filters, encoding_in(request), LARGEST_UNPACKED)
            replaces = bool(found.usable) and await self._editor.add(actor, name, found.kind, found.parts)
        report = Worded(PackReport.of(name, found, replaces), lambda _: ())
        reply = Reply([report], refusal=None if found.usable else Refusal(Code.BAD_ARGUMENT, _NOTHING, "nothing-kept"))
        return as_json(request, reply, status=200 if found.usable else 400)

    async def _progress(self, request: web.Request) -> web.Response:
        fields = await Fields.of(request)
        group = printable(fields.text("group"))
        async with self._callers.of(request) as caller:
            people = Named(groups=[group]) if group else None
            grid = await caller.call(ReadProgress(printable(fields.required("pack")), people))
            body = await caller.actor.long_work.run(spreadsheet_of(request).csv, teaching_views.progress_table(grid))
        return as_download(body, f"{'-'.join(filter(None, ('progress', grid.pack, group)))}.csv")

    async def _marks(self, request: web.Request) -> web.Response:
        fields = await Fields.of(request)
        async with self._callers.of(request) as caller:
            shown = await caller.call(ReadClassRecords(printable(fields.required("group")), _zone_minutes(fields)))
            body = await caller.actor.long_work.run(spreadsheet_of(request).csv, record_views.marks_table(shown))
        return as_download(body, f"marks-{shown.group}.csv")


def _zone_minutes(fields: Fields) -> int | None:
    try:
        return msgspec.convert(text, ZoneMinutes, strict=False) if (text := fields.text("zone_minutes")) else None
    except msgspec.ValidationError:
        raise malformed("`zone_minutes` must be a number of minutes ahead of UTC, within a day") from None
