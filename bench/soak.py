"""`python -m bench.soak`: players come and go on every game, and the server's use of resources is printed."""

import asyncio
import contextlib
import itertools
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import click

from bench.crash.bot import Ports
from bench.crash.cast import PLAIN_TABLES, lay_table
from bench.crash.ledger import Ledger
from bench.crash.site import STORES, Server, open_site

_SAMPLES = 20
_VISIT_S = (2, 20)
_SLOWNESS = 8
_SHARE_OF_REGULARS = 0.5


class Sample(NamedTuple):
    resident_mb: float
    threads: int
    descriptors: int


def sample(server: Server) -> Sample:
    process = Path(f"/proc/{server.process.pid}")
    threads, descriptors = (len(list((process / name).iterdir())) for name in ("task", "fd"))
    return Sample(server.resident_kb() / 1024, threads, descriptors)


async def _host_visits(kind: str, names: Iterator[int], ports: Ports, chance: Random, totals: Counter[str]) -> None:
    """One party after another. Each leaves in mid-game, and the next has new ids or those of the last."""
    name = f"{kind}{next(names)}"
    while True:
        table = lay_table(kind, name, Ledger(), chance, _SLOWNESS)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(chance.uniform(*_VISIT_S)), asyncio.TaskGroup() as party:
                for bot in table.bots:
                    party.create_task(bot.run(ports))
        totals.update(visits=len(table.bots), changes=table.progress)
        if chance.random() > _SHARE_OF_REGULARS:
            name = f"{kind}{next(names)}"


async def soak(folder: Path, store: str, minutes: float, tables: int, seed: int) -> None:
    chance, names, totals, samples = Random(seed), itertools.count(), Counter[str](), []
    async with open_site(folder, store) as site, asyncio.TaskGroup() as group:
        server, began = site.servers[0], time.monotonic()
        kinds = itertools.islice(itertools.cycle(PLAIN_TABLES), tables)
        hosts = [group.create_task(_host_visits(kind, names, site.ports, chance, totals)) for kind in kinds]
        print("minute    visits   changes  resident MB  threads  descriptors")
        for number in range(1, _SAMPLES + 1):
            await asyncio.sleep(began + 60 * minutes * number / _SAMPLES - time.monotonic())
            if server.process.poll() is not None:
                raise RuntimeError(f"the server has exited:\n{server.output()[-2000:]}")
            samples.append(now := sample(server))
            so_far = f"{minutes * number / _SAMPLES:6.1f}{totals['visits']:10,}{totals['changes']:10,}"
            print(f"{so_far}{now.resident_mb:13.1f}{now.threads:9}{now.descriptors:13}", flush=True)
        for host in hosts:
            host.cancel()
    quarter = _SAMPLES // 4
    print("\nMedians of the second quarter and of the last; caches fill in the first.")
    for name, values in zip(("resident MB", "threads", "descriptors"), zip(*samples, strict=True), strict=True):
        early, late = statistics.median(values[quarter : 2 * quarter]), statistics.median(values[-quarter:])
        print(f"{name:12}{early:8.1f}{late:8.1f}")


@click.command(context_settings={"show_default": True})
@click.option("--store", type=click.Choice(STORES), default="sqlite")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), default=20.0)
@click.option("--tables", type=click.IntRange(1), default=24, help="Games in play at any time.")
@click.option("--seed", default=1)
def main(store: str, minutes: float, tables: int, seed: int) -> None:
    """Let players come and go on a throwaway server, and watch its memory, threads and descriptors."""
    with tempfile.TemporaryDirectory(dir="/var/tmp", prefix="adjourn-soak-") as folder:
        asyncio.run(soak(Path(folder), store, minutes, tables, seed))


if __name__ == "__main__":
    main()
