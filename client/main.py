"""`adjourn play`."""

import asyncio
import os
import sys

from client.link import ClientError

__all__ = ["ClientError", "run"]


def run(host: str, port: int, user_id: str | None) -> None:
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown"):
        from client.terminal import Console  # a script need not wait for prompt_toolkit to load

        asyncio.run(Console(host, port).run(user_id))
    else:
        from client.pipe import run_script

        asyncio.run(run_script(host, port, user_id))
