"""Finding an older Adjourn on a database, so that its schema is not migrated under it.

A program migrates before it serves, so whoever serves a database has the version that is stored there.

On SQLite a server holds the lock of `infra.one_server`. It takes that lock only after migrating, so the holder of an
unmigrated file is an older server, and never one that is starting together with us.

On MySQL each connection holds a named lock that spells its schema, its program's version and a slot. It takes that
lock before its program reads the stored version. So an older program that starts during a migration is either seen
in time, or finds the newer schema and stops. Any MySQL user can test a named lock, but none can list them: hence the
fixed number of slots. Two connections may want the same slot, and then one stands for both.
"""

from infra.database import Dialect, Driver
from infra.one_server import is_served
from infra.sql import Sql, Transaction
from infra.sqlite import SqliteFile

# Other releases look for these locks, so neither the names nor their number may change.
_SLOTS = 256
_SLOT_NAME = "CONCAT('adjourn ', LEFT(SHA2(DATABASE(), 256), 32), ' {version} ', {slot})"


def announcement(dialect: Dialect, version: int) -> Sql | None:
    """What each new connection of a program with that schema version must run."""
    if dialect == "sqlite":
        return None
    return Sql(f"DO GET_LOCK({_SLOT_NAME.format(version=version, slot=f'CONNECTION_ID() % {_SLOTS}')}, 0)")


def is_in_use(driver: Driver, version: int) -> Transaction[bool]:
    """By a program of that schema version. Ask while no other program can migrate."""
    if isinstance(driver, SqliteFile):
        return is_served(driver.path)
    holders = ", ".join(f"IS_USED_LOCK({_SLOT_NAME.format(version=version, slot=slot)})" for slot in range(_SLOTS))
    [(holder,)] = yield Sql(f"SELECT COALESCE({holders})")
    return holder is not None
