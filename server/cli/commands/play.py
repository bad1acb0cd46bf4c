"""`adjourn play`."""

import click

from server.cli.settings import DEFAULT_HOST, DEFAULT_PORT, WholeNumber, setting


@click.command()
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
