"""`adjourn play`."""

import asyncio
import os
import sys

from client.link import Address, ClientError

__all__ = ["Address", "ClientError", "run"]


def run(address: Address, user_id: str | None) -> None:
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown"):
        from client.terminal import Console  # a script need not wait for prompt_toolkit to load

        asyncio.run(Console(address).run(user_id))
    else:
        from client.pipe import run_script

        asyncio.run(run_script(address, user_id))
