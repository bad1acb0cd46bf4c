"""What a lesson needs of the web besides commands: class lists, login cards, and the ladder as a file."""

import io
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from urllib.parse import urlencode

import segno
from aiohttp import web

from server.class_list.columns import Column, ColumnNeeded
from server.class_list.reading import ClassList, read_class_list
from server.class_list.table import LARGEST_FILE, ClassListError, Row
from server.console.spreadsheet import as_csv
from server.decoding import ENCODING_CHOICES, DecodingError
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.http.fields import Fields, encoding_in, read_file
from server.play.app import App
from server.play.directory import Directory
from server.play.organising.enrolment import Enrolment, Holder, Plan, Planned, new_member
from server.play.organising.matching import Answers
from server.play.people.accounts import read_user
from server.play.people.actor import LONG
from server.play.people.roles import Roles
from server.web.answers import as_download, as_json
from server.web.callers import Callers
from server.web.guards import require_intent

_MOST_MATCHES_SHOWN = 10
_LONGEST_ADDRESS = 300


class OrganiserRoutes:
    def __init__(
        self,
        callers: Callers,
        roles: Roles,
        enrolment: Enrolment,
        directory: Directory,
        addresses: Callable[[web.Request], Sequence[str]],
    ) -> None:
        self._callers = callers
        self._roles = roles
        self._enrolment = enrolment
        self._directory = directory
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
            actor = caller.actor
            await self._roles.require_organiser(actor)  # before a stranger's megabytes are taken in
            query, data = Fields(request.query), await read_file(request, LARGEST_FILE)
            read = partial(_read, data, query, encoding_in(request))
            group = printable(query.text("group")).strip()
            listed, plan = await self._enrolment.preview(actor, read, group, _answers_in(query))
            return as_json(await actor.runner_for(LONG).run(_preview_fields, listed, plan))

    async def _add(self, request: web.Request) -> web.Response:
        require_intent(request)
        people = (await Fields.of(request)).objects("people")
        async with self._callers.of(request) as caller:
            actor = caller.actor
            members = [
                new_member(
                    each.required("id"),
                    printable(each.text("real_name")),
                    printable(each.text("group")),
                    each.number("rating"),
                    printable(each.text("listed_as")),
                    each.number("account"),
                )
                for each in people
            ]
            added, closed = await self._enrolment.add(actor, members)
        logins = [{"id": each.user.name, "real_name": each.real_name, "password": secret} for each, secret in added]
        return as_json({"type": "ok", "logins": logins, "closed": closed})

    async def _without_password(self, request: web.Request) -> web.Response:
        async with self._callers.of(request) as caller:
            actor = caller.actor
            is_closed, holders, total = await self._enrolment.without_password(actor)
        new_ids = "closed" if is_closed else "open"
        return as_json({"type": "ok", "new_ids": new_ids, "people": [*map(_holder_fields, holders)], "total": total})

    async def _login_address(self, request: web.Request) -> web.Response:
        async with self._callers.of(request) as caller:
            actor = caller.actor
            await self._roles.require_organiser(actor)
        return as_json({"type": "ok", "addresses": self._addresses(request)})

    async def _qr_code(self, request: web.Request) -> web.Response:
        fields = await Fields.of(request)
        async with self._callers.of(request) as caller:
            actor = caller.actor
            await self._roles.require_organiser(actor)
            if len(address := fields.required("address")) > _LONGEST_ADDRESS:
                raise Refusal(Code.TOO_LONG, f"an address has at most {_LONGEST_ADDRESS} characters")
            link = f"{address}?{urlencode({'id': read_user(fields.required('id')).name})}"
            return web.Response(body=await actor.runner_for(LONG).run(_qr_picture, link), content_type="image/svg+xml")

    async def _ladder(self, request: web.Request) -> web.Response:
        fields = await Fields.of(request)
        group, bots = printable(fields.text("group")) or None, fields.text("bots") != "0"
        async with self._callers.of(request) as caller:
            actor = caller.actor
            rows: list[Sequence[object]] = [("place", "id", "name", "rating", "provisional", "games")]
            for place, each in await self._directory.whole_ladder(actor, group, bots=bots):
                provisional = "yes" if each.rating.provisional else "no"
                rows.append((place, each.name, each.real_name, round(each.rating.rating), provisional, each.games))
            return as_download(await actor.runner_for(LONG).run(as_csv, rows), "ladder.csv")


def _qr_picture(link: str) -> bytes:
    segno.make_qr(link).save(file := io.BytesIO(), kind="svg", light="white", omitsize=True)
    return file.getvalue()


def _answers_in(query: Fields) -> Answers:
    try:
        return Answers.read(printable(query.text("same")), printable(query.text("new")))
    except ValueError as error:
        raise Refusal(Code.BAD_ARGUMENT, f"`same` and `new`: {error}") from None


def _choice(query: Fields, name: str, yes: str, no: str) -> bool | None:
    if (value := query.text(name)) not in (yes, no, ""):
        raise Refusal(Code.BAD_ARGUMENT, f"`{name}` must be {yes} or {no}")
    return value == yes if value else None


def _read(data: bytes, query: Fields, encoding: str | None) -> ClassList:
    try:
        return read_class_list(
            data,
            read_user,
            column=printable(query.text("column")) or None,
            name_column=printable(query.text("name_column")) or None,
            encoding=encoding,
            has_header=_choice(query, "header", "yes", "no"),
            from_names=_choice(query, "names", "1", "0"),
        )
    except ColumnNeeded as error:
        raise Refusal(Code.BAD_ARGUMENT, str(error), "column-needed", columns=_column_fields(error.columns)) from None
    except DecodingError as error:
        raise Refusal(Code.BAD_ARGUMENT, str(error), "encoding", encodings=ENCODING_CHOICES) from None
    except ClassListError as error:
        raise Refusal(Code.BAD_ARGUMENT, str(error), "class-list") from None


def _planned_fields(planned: Planned) -> Mapping[str, object]:
    member, person, match = planned
    return {
        "line": person.row.line,
        "id": member.user.name,
        "real_name": member.real_name,
        "group": member.group and member.group.name,
        "rating": member.rating,
        "listed_as": member.listed_as,
        "account": member.account,
        "known": match.holder is not None,
        "matches": [*map(_holder_fields, match.candidates[:_MOST_MATCHES_SHOWN])],
        "more_matches": max(0, len(match.candidates) - _MOST_MATCHES_SHOWN),
    }


def _holder_fields(holder: Holder) -> Mapping[str, object]:
    details = {"groups": [group.name for group in holder.groups], "member": holder.member, "role": holder.role.value}
    return {"id": holder.user.name, "account": holder.version, "real_name": holder.real_name, **details}


def _preview_fields(listed: ClassList, plan: Plan) -> Mapping[str, object]:
    """A row in doubt is among the problems, so that a program which sends `people` on adds nobody by mistake."""
    in_doubt = [
        {**_planned_fields(each), **_unused_fields(each.person.row, each.match.doubt)}
        for each in plan.rows
        if each.match.doubt
    ]
    return {
        "type": "ok",
        "people": [_planned_fields(each) for each in plan.rows if not each.match.doubt],
        "closes": plan.closes,
        "from_names": listed.column is None,
        "columns": _column_fields(listed.columns),
        "id_column": listed.column and listed.column.number,
        "name_columns": [each.number for each in listed.name_columns],
        "group_column": listed.group_column and listed.group_column.number,
        "rating_column": listed.rating_column and listed.rating_column.number,
        "header": listed.header and listed.header.line,
        "possible_header": listed.possible_header and listed.possible_header.line,
        "guessed_encoding": listed.guessed_encoding,
        "encodings": ENCODING_CHOICES,
        "passed_over": [_unused_fields(each.row, each.why) for each in listed.passed_over],
        "problems": [*(_unused_fields(each.row, each.why) for each in (*listed.problems, *plan.too_long)), *in_doubt],
    }


def _column_fields(columns: Sequence[Column]) -> list[Mapping[str, object]]:
    return [{"number": each.number, "heading": each.heading, "examples": each.cells[:3]} for each in columns]


def _unused_fields(row: Row, why: Enum) -> Mapping[str, object]:
    text = ", ".join(filter(None, row.cells))[:100]
    return {"line": row.line, "text": text, "why": why.name.lower().replace("_", "-")}


def routes(core: App, callers: Callers, addresses: Callable[[web.Request], list[str]]) -> OrganiserRoutes:
    return OrganiserRoutes(callers, core.roles, core.enrolment, core.directory, addresses)
