"""Uploading a pack, and the grid of homework as a file."""

import io
from functools import partial

from aiohttp import web

from server.console import teaching_views
from server.console.messages import Reply
from server.console.output import reply_object
from server.console.spreadsheet import as_csv
from server.decoding import ENCODING_CHOICES
from server.games.pack_files import Filters, read_pack, read_ratings
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.games.views import Style, Text
from server.http.fields import Fields, encoding_in, read_file
from server.play.app import App
from server.play.people.actor import LONG
from server.play.people.roster import People
from server.play.teaching.editor import PackEditor
from server.play.teaching.homework import Homework
from server.play.teaching.packs import read_pack_name
from server.web.answers import as_download, as_json
from server.web.callers import Callers
from server.web.guards import require_intent

LARGEST_UPLOAD = 32 * 2**20
LARGEST_UNPACKED = 256 * 2**20

_ARRIVES_WITHIN_S = 300
_MOST_PROBLEMS_NAMED = 200


class TeachingRoutes:
    def __init__(self, callers: Callers, editor: PackEditor, homework: Homework) -> None:
        self._callers = callers
        self._editor = editor
        self._homework = homework

    def table(self) -> list[web.RouteDef]:
        return [web.post("/pack", self._upload), web.get("/progress.csv", self._progress)]

    async def _upload(self, request: web.Request) -> web.Response:
        require_intent(request)
        async with self._callers.of(request) as caller, self._editor.reading(caller.actor) as jobs:
            query = Fields(request.query)
            name, rating = read_pack_name(printable(query.text("name"))), query.text("rating")
            themes = query.text("theme").replace(",", " ").split()
            filters = Filters(themes, read_ratings(rating) if rating else None, query.number("limit") or None)

            def on_read(unpacked: int) -> None:
                jobs.pause()
                _require_at_most(unpacked, LARGEST_UNPACKED)

            _require_at_most(request.content_length or 0, LARGEST_UPLOAD)
            file = io.BytesIO(await read_file(request, LARGEST_UPLOAD, _ARRIVES_WITHIN_S))
            found = await jobs.run(partial(read_pack, file, filters, encoding_in(request), on_read))
            replaces = bool(found.usable) and await self._editor.add(caller.actor, name, found.kind, found.parts)
        report = Text(
            pack=name,
            pack_kind=found.kind,
            kept=found.usable,
            replaces=replaces,
            problems=[each._asdict() for each in found.problems[:_MOST_PROBLEMS_NAMED]],
            unusable=len(found.problems),
            notes=found.notes,
            guessed_encoding=found.guessed_encoding,
            encodings=ENCODING_CHOICES,
        )
        nothing = Refusal(Code.BAD_ARGUMENT, "nothing in it can be used, or passes the filters", "nothing-kept")
        reply = Reply([report], refusal=None if found.usable else nothing)
        return as_json(reply_object(reply, Style.PLAIN), 200 if found.usable else 400)

    async def _progress(self, request: web.Request) -> web.Response:
        fields = await Fields.of(request)
        group = printable(fields.text("group"))
        async with self._callers.of(request) as caller:
            actor = caller.actor
            grid = await self._homework.grid(
                actor, printable(fields.required("pack")), People((), [group]) if group else None
            )
            body = await actor.runner_for(LONG).run(lambda: as_csv(teaching_views.grid_table(grid)))
        return as_download(body, f"{'-'.join(filter(None, ('progress', grid.pack.name, group)))}.csv")


def _require_at_most(size: int, most: int) -> None:
    if size > most:
        message = f"an upload holds at most {most >> 20} MiB; `adjourn pack add FILE` reads a file of any size"
        raise Refusal(Code.TOO_LONG, message, "upload-too-large", most_mib=most >> 20)


def routes(core: App, callers: Callers) -> TeachingRoutes:
    return TeachingRoutes(callers, core.pack_editor, core.homework)
