"""The progress bar of a long command."""

import contextlib
import itertools
import sys
from collections.abc import Callable

import click

_ERASE_LINE = "\r\x1b[K"


class Meter(contextlib.ExitStack):
    """Drawn on standard error, if that is a terminal. The bar appears with the first `show`."""

    def __init__(self) -> None:
        super().__init__()
        self.visible = sys.stderr.isatty()
        self._update: Callable[[int, str], None] | None = None
        self._done = 0

    def show(self, done: int, total: int | None, detail: str) -> None:
        """`total` is None where it cannot be known, as for a pipe."""
        if not self.visible:
            return
        if self._update is None:
            bar = click.progressbar(
                itertools.repeat(""),  # without a length click asks for something to go through
                length=total,
                item_show_func=lambda detail: detail,
                bar_template="[%(bar)s]  %(info)s",
                width=12,
                file=sys.stderr,
                update_min_steps=0,
            )
            self._update = self.enter_context(bar).update
        self._update(done - self._done, detail)
        self._done = done

    def say(self, text: str) -> None:
        """Print it where the bar stands. The next `show` draws the bar below it."""
        click.echo(f"{_ERASE_LINE if self._update else ''}{text}", err=True)
