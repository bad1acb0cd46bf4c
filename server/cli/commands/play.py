"""`adjourn play`."""

import ssl
from pathlib import Path

import click

from server.cli.network import EXISTING_FILE
from server.cli.settings import DEFAULT_HOST, DEFAULT_PORT, WholeNumber, setting


@click.command()
@click.argument("host", default=DEFAULT_HOST, envvar="ADJOURN_HOST")
@setting("--port", default=DEFAULT_PORT, type=WholeNumber(1, 65535), metavar="N", help="The server's port.")
@setting("--id", "user_id", metavar="ID", help="Log in with this user id.")
@setting("--tls", is_flag=True, help="Speak TLS, and check the server's certificate.")
@setting("--tls-ca", type=EXISTING_FILE, metavar="FILE", help="As --tls, trusting this PEM file instead of the system.")
def play(host: str, port: int, user_id: str | None, tls: bool, tls_ca: Path | None) -> None:
    """Play on a server, or run a script piped in."""
    from client.main import Address, ClientError, run

    try:
        context = ssl.create_default_context(cafile=tls_ca) if tls or tls_ca else None
    except OSError:
        raise click.UsageError(f"--tls-ca: {tls_ca} holds no PEM certificate") from None
    if context and tls_ca:
        # Python 3.13 sets this flag, which refuses an authority made by a plain `openssl req -x509`.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    try:
        run(Address(host, port, context), user_id)
    except ClientError as error:
        raise click.ClickException(str(error)) from None
