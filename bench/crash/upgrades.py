"""Kills in the middle of migrations. They need a database of their own, since the one in play has been migrated."""

import shutil
import signal
import subprocess
import sys
from asyncio import to_thread
from collections import Counter
from random import Random
from typing import Any

from bench.crash.ledger import Breach, Ledger
from bench.crash.link import logged_in
from bench.crash.records import damage, reading, tables_in
from bench.crash.site import Server, Site
from bench.load import PATIENCE_S
from harness.ports import free_port
from harness.processes import ROOT, clean_environment
from harness.programs import from_the_shell
from harness.released import Release
from infra.clock import calendar_ms
from server.store.migrations import MIGRATIONS

_SCHEMA = "migrating"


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

    async def of(self, release: Release) -> None:
        """One server after another dies, in each later migration. The outcome must be that of a quiet upgrade."""
        now_ms = calendar_ms()
        await release.load(db := await to_thread(self._empty_database), now_ms)
        expected = await to_thread(_upgraded, db)
        await release.load(await to_thread(self._empty_database), now_ms)
        for version in range(release.version + 1, len(MIGRATIONS) + 1):
            await to_thread(self.kill_in, db, version)
        found = await to_thread(_upgraded, db)
        for table in sorted(expected.keys() | found.keys()):
            if found.get(table) != expected.get(table):
                self._report(Breach.LOST, f"the table `{table}` is not as after an upgrade with no kill")
        with await to_thread(Server, self._site.folder, db) as server:
            for difference in await release.differences(server.port):
                self._report(Breach.LOST, f"{release} answered otherwise: {difference}")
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
        shutil.rmtree(self._site.folder / f"{_SCHEMA}.db-backups", ignore_errors=True)
        for each in self._site.folder.glob(f"{_SCHEMA}.db*"):
            each.unlink()
        return str(self._site.folder / f"{_SCHEMA}.db")

    async def _check_play(self, server: Server, db: str) -> None:
        ledger = Ledger()
        _, password = (await to_thread(from_the_shell, db, "user", "add", "newcomer")).split()
        ledger.give_password("newcomer", password)
        async with logged_in(server.port, "newcomer", ledger) as link:
            for line in ("start", "e2e4", "top", "packs"):
                if (reply := await link.insist(line))["type"] != "ok":
                    self._report(Breach.SERVER, f"`{line}` is answered with {reply}")
        for flaw in await to_thread(damage, db):
            self._report(Breach.LOST, f"the database is damaged: {flaw}")

    def _report(self, breach: Breach, detail: str) -> None:
        self._ledger.report(breach, f"after a kill in a migration, {detail}")


def _upgraded(db: str) -> dict[str, Counter[Any]]:
    """Every row, after a command has migrated it. A server would go on to change its tournaments."""
    from_the_shell(db, "user", "list")
    with reading(db) as query:
        return {table: Counter(query(f"SELECT * FROM {table}")) for table in tables_in(db, query)}
