"""Printing passwords, so that none is stored which nobody has seen."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Iterator, Sequence

import click

from infra.sql import StorageError
from server.store.users import User


def print_password(user: User, password: str, real_name: str | None = None) -> None:
    """Call this before storing it: a password that nobody has seen would lock its user out."""
    why = "standard output is closed"
    try:
        if sys.stdout:
            click.echo("\t".join(filter(None, (user.name, password, real_name))))
            return
    except UnicodeEncodeError:
        why = f"the output's encoding, {sys.stdout.encoding}, cannot spell the id; set PYTHONIOENCODING=utf-8"
    except OSError as error:
        why = str(error.strerror)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try the write again at exit
    raise click.ClickException(f"cannot print a password, so nothing is changed from {user.name} on: {why}")


@contextlib.contextmanager
def doubting(printed: Sequence[User]) -> Iterator[None]:
    try:
        yield
    except (StorageError, asyncio.CancelledError):
        if printed:
            note(f"the passwords printed from {printed[0].name} on may not have been stored")
        raise


def note(text: str) -> None:
    click.echo(text, err=True)
