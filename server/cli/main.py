"""The entry point. Each subcommand imports what it needs only when it runs."""

import re
import sys
from typing import Any

import click

from server.cli.settings import DEFAULT_HOST, DEFAULT_PORT, WholeNumber, database_setting, setting
from server.games.text import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="adjourn", message="adjourn %(version)s")
def adjourn() -> None:
    """A game server that never loses an acknowledged move."""


@adjourn.command()
@setting("--host", default=DEFAULT_HOST, help="Address to listen on; 0.0.0.0 lets other machines in.")
@setting("--port", default=DEFAULT_PORT, type=WholeNumber(0, 65535), metavar="N", help="Port for lines.")
@database_setting
@setting("--workers", default=5, type=WholeNumber(1, 1000), metavar="N", help="Fixed worker threads.")
@setting("--max-workers", default=16, type=WholeNumber(0), metavar="N", help="All worker threads; 0 for no cap.")
@setting("--connections", default=5, type=WholeNumber(1, 1000), metavar="N", help="Database connections.")
def serve(**options: Any) -> None:
    """Run the server."""
    from server.cli.serve import ServerSettings, run

    settings = ServerSettings(**options)
    if 0 < settings.max_workers < settings.workers:
        raise click.UsageError(f"--max-workers ({settings.max_workers}) is less than --workers ({settings.workers})")
    run(settings)


@adjourn.command()
@click.argument("host", default=DEFAULT_HOST, envvar="ADJOURN_HOST")
@setting("--port", default=DEFAULT_PORT, type=WholeNumber(1, 65535), metavar="N", help="The server's port.")
@setting("--id", "user_id", metavar="ID", help="Log in with this user id.")
def play(host: str, port: int, user_id: str | None) -> None:
    """Play on a server, or run a script piped in."""
    from client.main import ClientError, run

    try:
        run(host, port, user_id)
    except ClientError as error:
        raise click.ClickException(str(error)) from None


def main() -> None:
    """Whatever goes wrong for a known reason is one line on standard error."""
    try:
        sys.exit(adjourn(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as request:
        request.show()
        sys.exit(request.exit_code)
    except click.ClickException as error:
        click.echo(f"adjourn: {_without_passwords(printable(error.format_message()))}", err=True)
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(130)


def _without_passwords(message: str) -> str:
    """click repeats a misplaced argument, which may be a database URL."""
    return re.sub(r"(://[^:/@ ]*):.*@", r"\1:...@", message)
