"""Runs the benchmarks against throwaway servers on loopback."""

import platform
import resource
import tempfile
from pathlib import Path

import click

from bench import idle, moves

_NAMES = ("moves", "idle")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(_NAMES))
@click.option("--connections", default=200, show_default=True)
@click.option("--rounds", default=15, show_default=True)
@click.option("--seconds", default=2.0, show_default=True, help="The length of one round.")
@click.option("--idle-users", default=10_000, show_default=True)
def main(names: tuple[str, ...], connections: int, rounds: int, seconds: float, idle_users: int) -> None:
    """Run the named benchmarks, or all of them."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    for name in names or _NAMES:
        # Not in /tmp, which may be a RAM disk where a sync is free.
        with tempfile.TemporaryDirectory(dir="/var/tmp", prefix="adjourn-bench-") as temporary:
            folder = Path(temporary)
            match name:
                case "moves":
                    moves.run(folder, connections, rounds, seconds)
                case "idle":
                    idle.run(folder, idle_users)


main()
