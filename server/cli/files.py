"""What the commands that read a file share: its name, and its encoding."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

import click

from server.cli.settings import F, setting
from server.decoding import DecodingError, decode, text_encoding
from server.games.text import printable


def encoding_setting(of_what: str) -> Callable[[F], F]:
    meaning = f"The encoding of {of_what}, such as cp1251."
    return setting("--encoding", metavar="NAME", callback=_to_encoding, show_default="guessed", help=meaning)


def encoding_note(guessed: str) -> str:
    return f"it is not Unicode, and is read as {guessed}; if its letters look wrong, name its encoding with --encoding"


def legible(name: Path | str) -> str:
    """A file's name, or any argument, may hold any bytes."""
    text = str(name)
    if not text.isascii():
        with contextlib.suppress(DecodingError):
            return printable(decode(os.fsencode(text) + b"\n").text)
    return printable(text.encode(errors="replace").decode())


def _to_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    try:
        return None if name is None else text_encoding(name)
    except DecodingError as error:
        raise click.BadParameter(str(error)) from None
