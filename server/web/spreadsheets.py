"""Which kind of CSV file a browser's computer opens."""

from aiohttp import web

from server.console.spreadsheet import Spreadsheet
from server.web.readers import accepted_codes, language_of


def spreadsheet_of(request: web.Request) -> Spreadsheet:
    """Excel follows the computer's country, which its time zone tells, or else a browser's language such as `es-MX`."""
    first = next(iter(accepted_codes(request)), "")
    zone = request.cookies.get("adjourn-zone", "")  # the pages set it
    return Spreadsheet.in_country(language_of(request), zone, first.partition("-")[2].upper())
