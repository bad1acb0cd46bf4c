"""Kills in the middle of migrations. They need a database of their own, since the one in play has been migrated."""

import contextlib
import signal
import subprocess
import sys
from asyncio import to_thread
from collections import Counter
from random import Random
from typing import Any

from bench.crash.ledger import Breach, Ledger
from bench.crash.link import Link, logged_in
from bench.crash.records import damage, reading, tables_in
from bench.crash.site import Server, Site
from bench.format_1 import ANSWERS, driver_for, load_format_1
from bench.load import PATIENCE_S
from bench.ports import free_port
from bench.processes import ROOT, clean_environment
from infra.clock import calendar_ms
from infra.database import Database
from server.store.migrations import MIGRATIONS, migrate

_SCHEMA = "migrating"
_SHOWN_FIELDS = ("kind", "step", "fen", "map", "rounds", "result")


class Upgrades:
    def __init__(self, site: Site, ledger: Ledger, chance: Random) -> None:
        self.cut_short: Counter[int] = Counter()  # by the migration's number
        self._site = site
        self._ledger = ledger
        self._chance = chance

    async def of_an_empty_database(self) -> None:
        db = await to_thread(self._empty_database)
        await to_thread(self.kill_in, db, self._chance.randint(1, len(MIGRATIONS)))
        with await to_thread(Server, self._site.folder, db) as server:
            await self._check_play(server, db)

    async def of_format_1(self) -> None:
        """One server after another dies, each in the next migration. The outcome must be that of a quiet upgrade."""
        now_ms = calendar_ms()
        await load_format_1(db := await to_thread(self._empty_database), now_ms)
        with contextlib.closing(Database(driver_for(db), 1)) as database:
            await migrate(database)
        expected = await to_thread(_contents, db)
        await load_format_1(await to_thread(self._empty_database), now_ms)
        for version in range(2, len(MIGRATIONS) + 1):
            await to_thread(self.kill_in, db, version)
        with await to_thread(Server, self._site.folder, db) as server:
            found = await to_thread(_contents, db)
            for table in expected.keys() | found.keys():
                if found.get(table) != expected.get(table):
                    self._report(Breach.LOST, f"the table `{table}` is not as after an upgrade with no kill")
            async with logged_in(server.port, "Ann", Ledger()) as link:
                await self._check_games(link)
            await self._check_play(server, db)

    def kill_in(self, db: str, version: int) -> None:
        statement = self._chance.randint(1, len(MIGRATIONS[version - 1]))
        serve = ["serve", "--db", db, "--port", str(free_port()), "--http-port", str(free_port())]
        command = [sys.executable, "-m", "bench.crash.dying", str(version), str(statement), *serve]
        try:
            run = subprocess.run(command, cwd=ROOT, env=clean_environment(), capture_output=True, timeout=PATIENCE_S)
        except subprocess.TimeoutExpired:
            raise RuntimeError(f"the server never came to migration {version}") from None
        if run.returncode != -signal.SIGKILL:
            raise RuntimeError(
                f"the server stopped before statement {statement} of migration {version}: {run.stderr!r}"
            )
        self.cut_short[version] += 1

    def _empty_database(self) -> str:
        if self._site.database:
            return self._site.database.empty_schema(_SCHEMA)
        for each in self._site.folder.glob(f"{_SCHEMA}.db*"):
            each.unlink()
        return str(self._site.folder / f"{_SCHEMA}.db")

    async def _check_games(self, link: Link) -> None:
        for name, then in ANSWERS["games"].items():
            now = await link.insist(f"load {then['game']}") | await link.insist("status")
            if wrong := [field for field in _SHOWN_FIELDS if field in then and now.get(field) != then[field]]:
                self._report(Breach.LOST, f"the game `{name}` is not as format 1 showed it, in {wrong}: {now}")

    async def _check_play(self, server: Server, db: str) -> None:
        async with logged_in(server.port, "newcomer", Ledger()) as link:
            for line in ("start", "e2e4", "top", "packs"):
                if (reply := await link.insist(line))["type"] != "ok":
                    self._report(Breach.SERVER, f"`{line}` is answered with {reply}")
        for flaw in await to_thread(damage, db):
            self._report(Breach.LOST, f"the database is damaged: {flaw}")

    def _report(self, breach: Breach, detail: str) -> None:
        self._ledger.report(breach, f"after a kill in a migration, {detail}")


def _contents(db: str) -> dict[str, Counter[Any]]:
    with reading(db) as query:
        return {table: Counter(query(f"SELECT * FROM {table}")) for table in tables_in(db, query)}
