"""Which kind of CSV file a browser's computer opens."""

from aiohttp import web

from server.console.spreadsheet import Spreadsheet
from server.web.readers import accepted_codes, language_of


def spreadsheet_of(request: web.Request) -> Spreadsheet:
    """Excel follows the computer's country, of which the browser's first language, as in `es-MX`, is the only sign."""
    first = next(iter(accepted_codes(request)), "")
    return Spreadsheet.in_country(language_of(request), first.partition("-")[2].upper())
