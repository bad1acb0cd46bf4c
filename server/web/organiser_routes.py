"""What a lesson needs of the web besides commands: class lists, login cards, and the ladder as a file."""

import io
from collections.abc import Callable, Sequence
from urllib.parse import urlencode

import segno
from aiohttp import web
from msgspec import Struct
from msgspec.structs import asdict

from server.class_list.table import LARGEST_FILE
from server.console.spreadsheet import ID, NAME, RATING
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.http.fields import Fields, encoding_in, read_file
from server.play.people.accounts import read_user
from server.play.people.roles import Roles
from server.play.player_lists import PlayerLists
from server.protocol.class_lists import AddMembers, ListWithoutPassword, LoginAddresses, PersonToAdd, PreviewClassList
from server.web.answers import as_download, as_json
from server.web.callers import Callers
from server.web.guards import require_intent
from server.web.readers import language_of
from server.web.spreadsheets import spreadsheet_of
from server.words import tr, trc, trn

_LONGEST_ADDRESS = 300
_LADDER_HEADINGS = (
    trc("a spreadsheet's heading", "place"),
    ID,
    NAME,
    RATING,
    trc("a spreadsheet's heading", "provisional"),
    trc("a spreadsheet's heading", "games"),
)


class OrganiserRoutes:
    def __init__(
        self,
        callers: Callers,
        roles: Roles,
        player_lists: PlayerLists,
        addresses: Callable[[web.Request], LoginAddresses],
    ) -> None:
        self._callers = callers
        self._roles = roles
        self._player_lists = player_lists
        self._addresses = addresses

    def table(self) -> list[web.RouteDef]:
        return [
            web.post("/class-list", self._preview),
            web.post("/members", self._add),
            web.get("/no-password", self._without_password),
            web.get("/login-address", self._login_address),
            web.get("/qr.svg", self._qr_code),
            web.get("/ladder.csv", self._ladder),
        ]

    async def _preview(self, request: web.Request) -> web.Response:
        require_intent(request)
        async with self._callers.of(request) as caller:
            await self._roles.reach(caller.actor)  # before a stranger's megabytes are taken in
            query, data = Fields(request.query), await read_file(request, LARGEST_FILE)
            preview = PreviewClassList(
                data,
                group=_repeated(request, "group"),
                also=_repeated(request, "also"),
                same=printable(query.text("same")),
                new=printable(query.text("new")),
                column=printable(query.text("column")) or None,
                name_column=printable(query.text("name_column")) or None,
                encoding=encoding_in(request),
                has_header=_choice(query, "header", "yes", "no"),
                from_names=_choice(query, "names", "1", "0"),
                class_column=printable(query.text("class_column")) or None,
                group_columns=printable(query.text("group_columns")) or None,
                merge_rows=bool(_choice(query, "merge_rows", "1", "0")),
                is_spanish=language_of(request).code == "es",
            )
            return _ok(request, await caller.call(preview))

    async def _add(self, request: web.Request) -> web.Response:
        require_intent(request)
        people = (await Fields.of(request)).objects("people")
        async with self._callers.of(request) as caller:
            return _ok(request, await caller.call(AddMembers([*map(_person_to_add, people)])))

    async def _without_password(self, request: web.Request) -> web.Response:
        async with self._callers.of(request) as caller:
            return _ok(request, await caller.call(ListWithoutPassword()))

    async def _login_address(self, request: web.Request) -> web.Response:
        async with self._callers.of(request) as caller:
            await self._roles.reach(caller.actor)
        return _ok(request, self._addresses(request))

    async def _qr_code(self, request: web.Request) -> web.Response:
        fields = await Fields.of(request)
        async with self._callers.of(request) as caller:
            actor = caller.actor
            await self._roles.reach(actor)
            if len(address := fields.required("address")) > _LONGEST_ADDRESS:
                message = trn("An address has at most {most} character.", "An address has at most {most} characters.")
                raise Refusal(Code.TOO_LONG, message.filled(most=_LONGEST_ADDRESS), "address-length")
            link = f"{address}?{urlencode({'id': read_user(name).name})}" if (name := fields.text("id")) else address
            return web.Response(body=await actor.long_work.run(_qr_picture, link), content_type="image/svg+xml")

    async def _ladder(self, request: web.Request) -> web.Response:
        fields = await Fields.of(request)
        group, bots = printable(fields.text("group")) or None, fields.text("bots") != "0"
        async with self._callers.of(request) as caller:
            actor = caller.actor
            rows: list[Sequence[object]] = [_LADDER_HEADINGS]
            for place, each in await self._player_lists.whole_ladder(actor, group, bots=bots):
                provisional = (
                    trc("in a spreadsheet", "yes") if each.rating.provisional else trc("in a spreadsheet", "no")
                )
                rows.append((place, each.name, each.real_name, round(each.rating.rating), provisional, each.games))
            return as_download(await actor.long_work.run(spreadsheet_of(request).csv, rows), "ladder.csv")


def _qr_picture(link: str) -> bytes:
    segno.make_qr(link).save(file := io.BytesIO(), kind="svg", light="white", omitsize=True)
    return file.getvalue()


def _ok(request: web.Request, reply: Struct) -> web.Response:
    return as_json(request, {"type": "ok", **asdict(reply)})


def _choice(query: Fields, name: str, yes: str, no: str) -> bool | None:
    if (value := query.text(name)) not in (yes, no, ""):
        message = tr("`{field}` must be {yes} or {no}.", field=name, yes=yes, no=no)
        raise Refusal(Code.BAD_ARGUMENT, message, "usage")
    return value == yes if value else None


def _repeated(request: web.Request, name: str) -> list[str]:
    return [printable(each).strip() for each in request.query.getall(name, ())]


def _person_to_add(fields: Fields) -> PersonToAdd:
    real_name, group, listed_as = (printable(fields.text(name)) for name in ("real_name", "group", "listed_as"))
    more_groups = [*map(printable, fields.texts("more_groups"))]
    return PersonToAdd(
        fields.required("id"),
        real_name,
        group,
        fields.number("rating"),
        listed_as,
        fields.number("account"),
        more_groups,
    )
