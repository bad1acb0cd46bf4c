"""Filling, copying and comparing whole databases."""

import asyncio
import contextlib
from collections import Counter

from harness.stores import driver_for
from infra.database import Database
from infra.sql import Sql, insert, query
from server.store.copying import copy_database
from server.store.store import Store
from server.store.tables import stored_tables


class Notes:
    def __init__(self):
        self.warnings, self.progress = [], []

    def warn(self, text):
        self.warnings.append(text)

    def advance(self, copied, total):
        self.progress.append((copied, total))


class Meddled:
    """A driver that awaits `meddle()` before each transaction that writes."""

    def __init__(self, db, meddle):
        self._driver, self._meddle = driver_for(db), meddle
        self.dialect, self.snapshot = self._driver.dialect, self._driver.snapshot

    async def connect(self):
        connection = await self._driver.connect()
        run = connection.run

        async def meddle_and_run(transaction, *, write):
            if write:
                await self._meddle()
            return await run(transaction, write=write)

        connection.run = meddle_and_run
        return connection


async def copy(source, target, meddle=None):
    notes = Notes()
    await copy_database(driver_for(source), Meddled(target, meddle) if meddle else driver_for(target), notes)
    return notes


async def migrate(db):
    (await Store.open(Database(driver_for(db), 1, deadline_s=30))).close()


async def write(db, transaction):
    with contextlib.closing(Database(driver_for(db), 1, deadline_s=60)) as database:
        return await database.write(lambda: transaction)


async def sql(db, text, *values):
    return list(await write(db, query(text, *values)))


async def add_parts(db, parts):
    """Texts of any size, in a table that needs no other."""

    def add():
        for number, part in enumerate(parts):
            yield from insert("INSERT INTO materials (digest, number, part)", [("parts", number, part)])
            yield Sql("SELECT 1")

    await migrate(db)
    await write(db, add())


async def contents(db):
    """Every row of every table that the database itself lists."""
    driver = driver_for(db)
    with contextlib.closing(await driver.snapshot()) as snapshot:
        names = await snapshot.run(stored_tables(driver.dialect), write=False)
        rows = {name: Counter(await snapshot.run(query(f"SELECT * FROM `{name}`"), write=False)) for name in names}
    await asyncio.sleep(0)  # the socket closes on the loop's next turn, and until then MySQL holds the tables
    return rows
