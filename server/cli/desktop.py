"""How `adjourn open` and `adjourn stop` reach the server of a database: by a file that only its owner can read."""

import contextlib
import http.client
import logging
import os
import ssl
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode, urlsplit

import click
import msgspec
from msgspec import Struct

from infra.database import Driver
from infra.folders import beside, patiently
from infra.one_server import is_served
from infra.sqlite import SqliteFile
from server.languages import Languages, shipped
from server.words import ENGLISH, reading_in

log = logging.getLogger(__name__)

_ANSWER_S = 10


class Contact(Struct):
    url: str  # with no slash at the end
    key: str

    @classmethod
    def of(cls, driver: Driver) -> Self | None:
        """None if no server runs, as far as can be told. A killed one leaves its file behind."""
        if isinstance(driver, SqliteFile) and not is_served(driver.path):
            return None
        with contextlib.suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(beside(driver, "desktop").read_bytes(), type=cls)
        return None

    def post(self, path: str) -> dict[str, Any] | None:
        """None unless the server accepts it. No proxy is asked, and no certificate names a loopback address."""
        place = urlsplit(self.url)
        if place.scheme == "https":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            connection: http.client.HTTPConnection = http.client.HTTPSConnection(
                place.netloc, timeout=_ANSWER_S, context=context
            )
        else:
            connection = http.client.HTTPConnection(place.netloc, timeout=_ANSWER_S)
        failures = (OSError, http.client.HTTPException, msgspec.DecodeError)
        with contextlib.closing(connection), contextlib.suppress(*failures):
            connection.request("POST", path, urlencode({"token": self.key}))
            if (response := connection.getresponse()).status == 200:
                return msgspec.json.decode(response.read(), type=dict[str, Any])
        return None

    @contextlib.contextmanager
    def published(self, driver: Driver) -> Iterator[None]:
        path, content = beside(driver, "desktop"), msgspec.json.encode(self)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            patiently(lambda: path.unlink(missing_ok=True))  # whoever made it may have let others read it
            with open(path, "xb", opener=private) as file:
                file.write(content)
        except OSError as error:
            log.info("`adjourn open` will not find this server, as it cannot write %s: %s", path, error.strerror)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                if path.read_bytes() == content:  # another server on the same MySQL may have replaced it
                    path.unlink()


def _word_in(context: click.Context, _: click.Parameter, code: str | None) -> None:
    if code:
        context.with_resource(reading_in(Languages(shipped()).find(code) or ENGLISH))


# For the Start menu, which shows a teacher the command's output in a window.
window_language = click.option("--window-language", hidden=True, expose_value=False, callback=_word_in)


def private(path: str | Path, flags: int) -> int:
    """An opener, for a file that only its owner can read."""
    return os.open(path, flags, 0o600)
