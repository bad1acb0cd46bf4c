"""`adjourn serve`."""

import dataclasses
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from server.cli.bus_setting import bus_setting
from server.cli.files import encoding_setting
from server.cli.network import EXISTING_FILE, tls_context
from server.cli.settings import DEFAULT_HOST, DEFAULT_PORT, F, WholeNumber, backup_folder, database_setting, setting
from server.languages import Languages, shipped
from server.play.people.limits import Limits

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _to_names(context: click.Context, parameter: click.Parameter, values: Sequence[str]) -> list[str]:
    """Several may share a value, and each may come as a whole address."""
    names = []
    for text in " ".join(values).replace(",", " ").split():
        try:
            name = urlsplit(text if "://" in text else f"//{text}").hostname or ""
            names.append(name.encode("idna").decode())
        except ValueError:
            name = ""
        if not name or ("*" in name and name != "*"):
            raise click.BadParameter(f"{text!r} is no host name")
    return names


def _to_url(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    if text is not None and not re.fullmatch(r"https?://[^\s/?#@]+/?", text):
        raise click.BadParameter("give an address such as https://chess.example.org/, with no path")
    return text and f"{text.rstrip('/')}/"


def _to_languages(context: click.Context, parameter: click.Parameter, code: str) -> Languages:
    if default := (languages := Languages(shipped())).named(code):
        return Languages(languages.all, default)
    raise click.BadParameter(f"there is no language {code!r}; these exist: {languages}")


def _limit(flag: str, least: int, meaning: str) -> Callable[[F], F]:
    default = getattr(Limits, flag.removeprefix("--").replace("-", "_"))
    return setting(flag, default=default, type=WholeNumber(least, 10**9), metavar="N", help=meaning)


@click.command()
@setting(
    "--host",
    show_default=f"{DEFAULT_HOST}, until an organiser lets other devices in",
    help="Address to listen on; 0.0.0.0 lets other machines in.",
)
@setting("--port", default=DEFAULT_PORT, type=WholeNumber(0, 65535), metavar="N", help="Port for lines.")
@setting("--http-port", default=8064, type=WholeNumber(0, 65535), metavar="N", help="Port for the web.")
@setting(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    callback=_to_names,
    help="A name that browsers may use for this server, besides its addresses and the machine's own; * for any.",
)
@setting(
    "--public-url",
    metavar="URL",
    callback=_to_url,
    help="The address on login cards, if browsers reach this server through a proxy or by a name.",
)
@setting(
    "--tls-cert", type=EXISTING_FILE, metavar="FILE", help="A PEM certificate. With it, both ports speak only TLS."
)
@setting("--tls-key", type=EXISTING_FILE, metavar="FILE", help="Its key, unless that is in the same file.")
@database_setting
@bus_setting
@setting("--levels", type=_FOLDER, metavar="FOLDER", help="Sokoban files; each is a pack named by its stem.")
@encoding_setting("the files in --levels that are not Unicode")
@setting(
    "--language",
    "languages",
    default="en",
    metavar="CODE",
    callback=_to_languages,
    help="The language of the greeting, and of whoever has no other by their id, class or browser.",
)
@setting("--members-only", is_flag=True, help="Let in only the ids that `adjourn user add` has added.")
@setting(
    "--talk",
    show_default="on, or as an organiser chose",
    type=click.BOOL,
    metavar="on|off",
    help="With off, only organisers may talk.",
)
@setting(
    "--public-names",
    is_flag=True,
    default=None,
    help="Show members' real names to everyone, and not only to organisers.",
)
@setting(
    "--engine",
    metavar="PROGRAM",
    show_default="stockfish, or else builtin",
    help="The UCI engine for `start computer` and `analyse`. With `builtin`, Adjourn's own search plays.",
)
@setting("--workers", default=5, type=WholeNumber(1, 1000), metavar="N", help="Fixed worker threads.")
@setting("--max-workers", default=16, type=WholeNumber(0), metavar="N", help="All worker threads; 0 for no cap.")
@setting("--connections", default=5, type=WholeNumber(1, 1000), metavar="N", help="Database connections.")
@_limit("--rate-limit", 0, "Commands a second on one connection; 0 for any number.")
@_limit("--max-clients", 1, "Connections of players and spectators.")
@_limit("--max-new-ids", 1, "New user ids an hour from one address.")
@_limit("--max-games", 1, "Unfinished games of one user id.")
@_limit("--max-storage", 1, "MiB that the games of one user id may take.")
def serve(tls_cert: Path | None, tls_key: Path | None, **options: Any) -> None:
    """Run the server."""
    from server.cli.wiring import ServerSettings, run
    from server.play.engines import BUILT_IN, SEARCH_PATH

    limits = Limits(**{field.name: options.pop(field.name) for field in dataclasses.fields(Limits)})
    tls, backups = tls_context(tls_cert, tls_key), backup_folder(options["driver"])
    settings = ServerSettings(tls=tls, backups=backups, limits=limits, **options)
    if settings.bus and settings.driver.dialect != "mysql":
        raise click.UsageError("--bus needs a database that servers can share: add --db mysql://USER@HOST:PORT/SCHEMA")
    if 0 < settings.max_workers < settings.workers:
        raise click.UsageError(f"--max-workers ({settings.max_workers}) is less than --workers ({settings.workers})")
    if settings.engine and settings.engine != BUILT_IN and not shutil.which(settings.engine, path=SEARCH_PATH):
        raise click.UsageError(f"--engine: there is no program {settings.engine} that can be run")
    run(settings)
