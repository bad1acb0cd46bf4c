"""`python -m bench.crash.dying VERSION STATEMENT serve …` runs `adjourn`, which gets a SIGKILL in that migration.

A migration is over in milliseconds, so a kill from outside would seldom meet it.
"""

import os
import random
import signal
import sys
import threading
from collections.abc import Iterator
from unittest.mock import patch

from infra.database import Dialect
from server.cli.main import main
from server.store import migrations

_LATEST_S = 0.002

_statements = migrations._statements


def _die() -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def _run(version: int, statement: int, arguments: list[str]) -> None:
    def up_to_the_kill(dialect: Dialect, after: int) -> Iterator[str]:
        """The kill comes while that statement runs, or else just after it."""
        yield from _statements(dialect, after, version - 1)
        *before, last = _statements(dialect, version - 1, version)[:statement]
        yield from before
        threading.Timer(random.uniform(0, _LATEST_S), _die).start()
        yield last
        _die()

    sys.argv[1:] = arguments
    with patch.object(migrations, "_statements", up_to_the_kill):
        main()


if __name__ == "__main__":
    _run(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
