"""The language in which a web request is answered."""

import re

from aiohttp import web

from server.languages import Languages
from server.words import Language

LANGUAGES = web.AppKey("languages", Languages)
IDS_LANGUAGE = web.RequestKey("the id's language", str)  # once a login is known, if it has one

_COOKIE = "adjourn-language"  # a page sets it, for a choice that is made before anyone has logged in
_WANTED = re.compile(r"([A-Za-z]{2,3}(?:-\w+)*)\s*(?:;\s*q=([01](?:\.\d*)?))?\s*(?:,|$)")
_LONGEST_HEADER = 400


def language_of(request: web.Request) -> Language:
    """The id's, or else the browser's, or else the server's."""
    # A page names its own in its WebSocket's address, where some browsers send no Accept-Language.
    return browsers_language(request, request.get(IDS_LANGUAGE), request.query.get("language"))


def browsers_language(request: web.Request, *before: str | None) -> Language:
    codes = [*before, request.cookies.get(_COOKIE), *accepted_codes(request)]
    languages = request.app[LANGUAGES]
    return next(filter(None, map(languages.find, codes)), languages.default)


def accepted_codes(request: web.Request) -> list[str]:
    """From Accept-Language, the most wanted first."""
    header = request.headers.get("Accept-Language", "")[:_LONGEST_HEADER]
    wanted = [(code, float(quality or 1)) for code, quality in _WANTED.findall(header)]
    return [code for code, quality in sorted(wanted, key=lambda each: -each[1]) if quality]
