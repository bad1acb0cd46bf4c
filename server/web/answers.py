"""Replies and refusals as HTTP responses: JSON for programs, and pages for people."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from aiohttp import web

from server.console import output
from server.console.messages import Reply
from server.games.refusal import Code, Refusal
from server.games.views import Style
from server.play.events import GameRef
from server.web.assets import Assets
from server.web.readers import language_of
from server.words import reading_in, tr

_FILE_TYPES = {"csv": "text/csv", "pgn": "application/x-chess-pgn"}
_STATUSES = {
    Code.BAD_PASSWORD: 401,
    Code.NOT_ALLOWED: 403,
    Code.NO_GAME: 404,
    Code.GAME_RUNNING: 409,
    Code.NOT_YOUR_TURN: 409,
    Code.STALE: 409,
    Code.TOO_LONG: 413,
    Code.ILLEGAL_MOVE: 422,
    Code.TOO_FAST: 429,
    Code.BUSY: 503,
    Code.STORAGE: 503,
}


class NotLoggedIn(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.NOT_ALLOWED, tr("Log in first."), "not-logged-in")


def wants_json(request: web.Request) -> bool:
    accepted = request.headers.get("Accept", "")
    return "application/json" in accepted or ("text/html" not in accepted and request.content_type.endswith("json"))


def as_json(request: web.Request, *parts: Reply | Mapping[str, object], status: int = 200) -> web.Response:
    """One object, in which a later part's fields replace an earlier one's."""
    message: dict[str, object] = {}
    with reading_in(language_of(request)):
        for part in parts:
            message |= output.reply_object(part, Style.PLAIN) if isinstance(part, Reply) else part
        body = output.json_bytes(message)
    return web.Response(body=body, status=status, content_type="application/json", charset="utf-8")


def as_download(body: bytes, name: str) -> web.Response:
    content_type = _FILE_TYPES.get(name.rpartition(".")[2], "text/plain")
    return web.Response(body=body, headers=download_headers(name), content_type=content_type, charset="utf-8")


def download_headers(name: str) -> dict[str, str]:
    """`name` may hold a user's text."""
    name = re.sub(r"[^\w.-]+", "_", name)
    disposition = f'filename="{name}"' if name.isascii() else f"filename*=UTF-8''{quote(name)}"
    return {"Content-Disposition": f"attachment; {disposition}"}


def see_other(address: str) -> web.Response:
    return web.Response(status=303, headers={"Location": address})


def address_of(game: GameRef | None) -> str:
    return f"/{game.kind}?game={game.number}" if game else "/"


def respond(request: web.Request, assets: Assets, reply: Reply, status: int | None = None) -> web.Response:
    refusal = reply.refusal
    if status is None:
        status = 401 if isinstance(refusal, NotLoggedIn) else _STATUSES.get(refusal.code, 400) if refusal else 200
    if wants_json(request):
        return as_json(request, reply, status=status)
    with reading_in(language := language_of(request)):
        if refusal:
            heading, lines = tr("That did not work"), [f"{refusal.message} ({refusal.code})"]
        else:
            heading = tr("Game {game}", game=reply.front.number) if reply.front else tr("Done")
            lines = [line for view in reply.views for line in view.lines(Style.UNICODE)]
        page = assets.notice(language, str(heading), lines, address_of(reply.front))
    return web.Response(text=page, status=status, content_type="text/html")
