"""Which kind of CSV file a browser's computer opens."""

import re

from aiohttp import web

from server.console.spreadsheet import Spreadsheet
from server.web.readers import language_of

_FIRST_COUNTRY = re.compile(r"[a-z]+(?:-[a-z]{4})?-(\w+)", re.IGNORECASE)  # as in `es-MX,es;q=0.9`


def spreadsheet_of(request: web.Request) -> Spreadsheet:
    """Excel follows the computer's country, of which the browser's first language is the only sign."""
    first = _FIRST_COUNTRY.match(request.headers.get("Accept-Language", ""))
    return Spreadsheet.in_country(language_of(request), first[1].upper() if first else "")
