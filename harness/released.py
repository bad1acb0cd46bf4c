"""A database in each stored format that was released, and that release's answers. The tests and the rig upgrade them.

What tests/released/format_N holds never changes. It was made by playing against that commit's `adjourn serve` on
SQLite, with its subcommands beside it, and then killing it. `rows.json` is every row that it left, under each table's
column names. After a restart, `answers.json` took its JSON replies, less the prose and the running time: some lists
for each of a few ids, and `board`, `status` and `history` of each game, merged. `export.pgn` is what `adjourn pgn
export` wrote. The passwords, cookies and tokens were made for this data alone.
"""

import contextlib
import json
from collections.abc import AsyncIterator, Iterator
from typing import Any

from harness.processes import ROOT
from harness.programs import Program
from harness.stores import driver_for
from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.sql import Sql, Transaction, insert
from server.store.migrations import statements_between

# The columns by which a row expires.
_AGES = {"challenges": "expires_ms", "cookies": "expires_ms", "talk": "at_ms"}


class Release:
    def __init__(self, commit: str, version: int, export_flags: str) -> None:
        folder = ROOT / "tests" / "released" / f"format_{version}"
        self.commit = commit
        self.version = version
        self.export_flags = export_flags.split()
        self.export = (folder / "export.pgn").read_text("utf-8")
        self.rows = json.loads((folder / "rows.json").read_bytes())
        self.answers = json.loads((folder / "answers.json").read_bytes())

    def __str__(self) -> str:
        return f"format {self.version}"

    async def load(self, db: str, now_ms: int | None = None) -> None:
        """Fill an empty database, unmigrated. What expires gets as long to live as it had then."""
        later_ms = (now_ms or calendar_ms()) - self.answers["made_ms"]

        def fill(dialect: Dialect) -> Transaction[None]:
            for statement in statements_between(dialect, 0, self.version):
                yield Sql(statement)
            yield Sql("DELETE FROM counters")
            for table, (columns, *rows) in self.rows.items():
                yield from insert(f"INSERT INTO {table} ({', '.join(columns)})", rows)
                if age := _AGES.get(table):
                    yield Sql(f"UPDATE {table} SET {age} = {age} + ?", (later_ms,))

        with contextlib.closing(Database(driver_for(db), 1, deadline_s=60)) as database:
            await database.write(lambda: fill(database.dialect))

    def login(self, user: str) -> list[str]:
        """The lines that log that id in."""
        password = self.answers["passwords"].get(user)
        return [user, password] if password else [user]

    async def differences(self, port: int) -> list[str]:
        """Where the server on that port, to which nothing has happened since `load`, answers otherwise."""
        found: list[str] = []
        for user, lists in self.answers["lists"].items():
            async with self._logged_in(port, user) as program:
                for command, then in lists.items():
                    listed = await program.ask(command)
                    if command == "pack list":  # which has gained the course
                        listed["packs"] = [each for each in listed["packs"] if each["pack_kind"] != "learn"]
                    found += differences(then, listed, f"`{command}`")
        for name, then in self.answers["games"].items():
            now = {"id": then["id"]}
            async with self._logged_in(port, then["id"]) as program:
                await program.ask(f"load {then['game']}")
                for command in ("board", "status", "history"):
                    now |= await program.ask(command)
            found += differences(then, now, f"the game `{name}`")
        return found

    @contextlib.asynccontextmanager
    async def _logged_in(self, port: int, user: str) -> AsyncIterator[Program]:
        program = await Program.log_in(port, *self.login(user))
        try:
            yield program
        finally:
            program.leave()


def differences(then: Any, now: Any, place: str) -> Iterator[str]:
    """Where `now` does not say what `then` said. It may have more fields."""
    if isinstance(then, dict) and isinstance(now, dict) and then:
        for field, value in then.items():
            yield from differences(value, now.get(field, "missing"), f"{place}.{field}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif then != now:
        yield f"{place} was {then!r}, and is {now!r}"


FORMAT_1 = Release("b25fe8d", 1, "--id Ann")  # one player with a game of every kind and ending
FORMAT_7 = Release("44e1c24", 7, "--all")  # a school in mid-term
RELEASES = (FORMAT_1, FORMAT_7)
