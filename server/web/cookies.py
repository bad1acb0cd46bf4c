"""The cookies, and the login that a request's cookie stands for."""

import contextlib

from aiohttp import web

from server.play.people.browsers import BrowserLogin, Browsers, mark_in
from server.protocol.failures import FAILURES
from server.web.answers import NotLoggedIn
from server.web.readers import IDS_LANGUAGE

COOKIE = "adjourn"
MARK_COOKIE = "adjourn-browser"  # keeps the mark, with which a token begins, past a logout
KEY_COOKIE = "adjourn-class"  # the key of the last class code that the browser got right
# The server forgets a cookie much sooner unless it is used.
_COOKIE_KEPT_S = 365 * 24 * 3600


def token_of(request: web.Request) -> str:
    return request.cookies.get(COOKIE, "")


def mark_of(request: web.Request) -> str:
    return mark_in(token_of(request)) or mark_in(request.cookies.get(MARK_COOKIE, ""))


async def require_login(browsers: Browsers, request: web.Request) -> BrowserLogin:
    if (login := await browsers.check(token_of(request))) is None:
        raise NotLoggedIn
    request[IDS_LANGUAGE] = login.account.language or ""
    return login


async def login_for_a_page(browsers: Browsers, request: web.Request) -> BrowserLogin | None:
    """Without the cookie or the database the page is a guess, which it corrects once it has been greeted."""
    with contextlib.suppress(*FAILURES):
        return await require_login(browsers, request)
    return None


def set_cookie(
    request: web.Request, response: web.Response, name: str, value: str, *, outlives_browser: bool = True
) -> None:
    secure = request.secure or request.headers.get("Origin", "").startswith("https:")
    max_age = _COOKIE_KEPT_S if outlives_browser else None
    response.set_cookie(name, value, max_age=max_age, httponly=True, samesite="Strict", secure=secure)
