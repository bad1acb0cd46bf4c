"""`--bus`. No error here repeats its text, which may hold a password."""

import os
import sys
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

import click

from server.cli.settings import setting

if TYPE_CHECKING:
    from infra.bus import RedisAddress

_URL_FORM = "redis://HOST:PORT"


def _to_address(context: click.Context, parameter: click.Parameter, text: str | None) -> "RedisAddress | None":
    if text is None:
        return None
    try:
        url = urlsplit(text)
        port = url.port
    except ValueError:
        raise click.BadParameter(f"cannot read the host and port in {_URL_FORM}") from None
    # A database number is let through: it makes no difference to pub/sub.
    if url.scheme not in ("redis", "rediss") or not url.hostname or url.query or url.path.strip("/0123456789"):
        raise click.BadParameter(f"give {_URL_FORM}, or rediss://HOST:PORT for TLS")
    try:
        from infra.bus import RedisAddress
    except ImportError:
        how = f"{sys.executable} -m pip install '.[redis]' in Adjourn's folder"
        raise click.BadParameter(f"it needs the extra `redis`: {how}") from None
    password = unquote(url.password or "") or os.environ.get("ADJOURN_BUS_PASSWORD")
    return RedisAddress(
        url.hostname, port or 6379, unquote(url.username or "") or None, password, url.scheme == "rediss"
    )


bus_setting = setting(
    "--bus",
    metavar="URL",
    callback=_to_address,
    help=f"{_URL_FORM}, to run several servers on one MySQL database. Its password goes in ADJOURN_BUS_PASSWORD.",
)
