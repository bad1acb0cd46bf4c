"""Letting a page on another site use the API with a token.

The API never reads a cookie, and a browser shows no page an answer to cookies that says `Allow-Origin: *`.
"""

from collections.abc import Sequence

from aiohttp import web

_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "7200",
}
TOKEN_TEST = "/api/token/test"  # which has its tokens in its body


def with_preflights(routes: Sequence[web.RouteDef]) -> list[web.RouteDef]:
    return [*routes, *(web.options(path, _preflight) for path in dict.fromkeys(each.path for each in routes))]


def allow_other_sites(request: web.Request, response: web.StreamResponse) -> None:
    if "Origin" in request.headers and (
        "Authorization" in request.headers or request.method == "OPTIONS" or request.path == TOKEN_TEST
    ):
        response.headers["Access-Control-Allow-Origin"] = "*"


async def _preflight(request: web.Request) -> web.Response:
    return web.Response(status=204, headers=_PREFLIGHT)
